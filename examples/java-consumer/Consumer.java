import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** Runs the jobs of the handler "sendInvoice". Needs Java 17 and Jackson; see docs/consumers.md. */
public class Consumer {
  static final String URL = setting("TMINUS_URL");
  static final String API_KEY = setting("TMINUS_API_KEY");
  /** Often enough that a lost heartbeat does no harm, and that a timeout is soon noticed. */
  static final int HEARTBEAT_SECONDS = 1;

  static final ObjectMapper JSON = new ObjectMapper();
  static final HttpClient HTTP =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

  /**
   * Your work. A run can arrive twice, always with the same id. The thread is interrupted when the
   * run is cancelled, has timed out or has been taken over.
   */
  static Object sendInvoice(JsonNode run) throws Exception {
    JsonNode orderId = run.get("payload").required("orderId");
    System.out.println("Sending the invoice for order " + orderId + " in run " + run.get("id"));
    return Map.of("sent", orderId);
  }

  public static void main(String[] args) throws InterruptedException {
    // The work may outlast its timeout. With overrun, its retry waits until it has returned.
    var claim = Map.of("handlers", List.of("sendInvoice"), "wait", "30s", "overrun", true);
    while (true) {
      for (JsonNode run : post("/runs/claim", claim).get("items")) {
        try {
          attempt(run);
        } catch (LeaseLost lost) {
          System.err.println(lost.getMessage());
        }
      }
    }
  }

  /** Does the work in a thread, and renews the lease until it has returned. */
  static void attempt(JsonNode run) throws InterruptedException {
    String path = "/runs/" + run.get("id").asText();
    JsonNode token = run.get("token");
    long began = System.nanoTime();
    var work = new FutureTask<>(() -> sendInvoice(run));
    var thread = new Thread(work);
    thread.start();
    try {
      while (true) {
        try {
          Object result = work.get(HEARTBEAT_SECONDS, TimeUnit.SECONDS);
          post(path + "/complete", Map.of("token", token, "result", JSON.valueToTree(result)));
          return;
        } catch (ExecutionException failure) {
          post(path + "/fail", Map.of("token", token, "error", failure.getCause().toString()));
          return;
        } catch (TimeoutException stillWorking) {
          JsonNode lease = post(path + "/heartbeat", Map.of("token", token));
          long spentMs = TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - began);
          if (lease.get("cancelRequested").asBoolean() || spentMs > run.get("timeoutMs").asLong()) {
            thread.interrupt();
          }
        }
      }
    } finally {
      thread.interrupt();
    }
  }

  /** Keeps trying while tminus is away, which is safe for all four calls. */
  static JsonNode post(String path, Object body) throws InterruptedException {
    var request =
        HttpRequest.newBuilder(URI.create(URL + "/api/v1" + path))
            .header("Authorization", "Bearer " + API_KEY)
            .header("Content-Type", "application/json")
            .timeout(Duration.ofSeconds(45))
            .POST(HttpRequest.BodyPublishers.ofString(JSON.valueToTree(body).toString()))
            .build();
    while (true) {
      try {
        var response = HTTP.send(request, HttpResponse.BodyHandlers.ofString());
        int status = response.statusCode();
        if (status == 200) return JSON.readTree(response.body());
        if (status == 409) throw new LeaseLost(response.body());
        if (status < 500) throw new IllegalStateException(response.body());
        System.err.println("tminus answered " + status + "; trying again");
      } catch (IOException error) {
        System.err.println("No answer from tminus; trying again: " + error);
      }
      Thread.sleep(1000);
    }
  }

  static String setting(String name) {
    String value = System.getenv(name);
    if (value == null) throw new IllegalStateException(name + " is not set");
    return value;
  }

  static class LeaseLost extends RuntimeException {
    LeaseLost(String problem) {
      super(problem);
    }
  }
}

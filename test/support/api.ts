import { request } from 'undici';
import { checkLater } from './openapi';
import { eventually } from './wait';

function headersOf(fields: Record<string, string | string[]>): Headers {
  return new Headers(
    Object.entries(fields).flatMap(([name, values]) => [values].flat().map((one) => [name, one])),
  );
}

/** Calls the REST API, and has each answer checked against the OpenAPI document. Text is sent as it is. */
export class Api {
  constructor(
    readonly url: string,
    readonly key: string,
  ) {}

  /** Gives the answer whatever its status. */
  async send(method: string, path: string, body?: unknown, headers: Record<string, string> = {}) {
    const response = await request(`${this.url}/api/v1${path}`, {
      method,
      headers: {
        authorization: `Bearer ${this.key}`,
        ...(body !== undefined && { 'content-type': 'application/json' }),
        ...headers,
      },
      body: typeof body === 'string' || body instanceof Buffer ? body : JSON.stringify(body),
    });
    const text = await response.body.text();
    const status = response.statusCode;
    const received = headersOf(response.headers);
    const contentType = received.get('content-type');
    // A replay is the first answer again, which an older version may have given.
    if (!received.has('idempotent-replayed')) {
      checkLater({ method, path: `/api/v1${path}`, status, contentType, text });
    }
    return { status, headers: received, text, body: text ? JSON.parse(text) : undefined };
  }

  /** Gives the body of a successful answer, and throws for any other. */
  async call(method: string, path: string, body?: unknown) {
    const answer = await this.send(method, path, body);
    if (answer.status >= 300) throw new Error(`${method} ${path}: ${answer.status} ${answer.text}`);
    return answer.body;
  }

  get = (path: string) => this.call('GET', path);
  post = (path: string, body?: unknown) => this.call('POST', path, body);
  put = (path: string, body: unknown) => this.call('PUT', path, body);
  patch = (path: string, body: unknown) => this.call('PATCH', path, body);
  delete = (path: string) => this.call('DELETE', path);

  /** Oldest first. */
  async runsOf(job: { id: string }) {
    const { items } = await this.get(`/runs?jobId=${job.id}&limit=1000`);
    return items.reverse();
  }

  /** Waits for the run to be in `state`, and gives it. */
  runIn(state: string, runId: string) {
    return eventually(async () => {
      const run = await this.get(`/runs/${runId}`);
      expect(run).toMatchObject({ state });
      return run;
    });
  }

  async logOf(runId: string): Promise<string[]> {
    const { items } = await this.get(`/runs/${runId}/logs`);
    return items.map(({ message }) => message);
  }
}

#!/usr/bin/env python3
"""Runs the jobs of the handlers below. Needs Python 3.9 and no package; see docs/consumers.md."""

import http.client
import json
import os
import signal
import sys
import threading
import time
import traceback
import urllib.error
import urllib.request


def send_invoice(payload, run):
    """Your work. A run can arrive twice, always with the same run.id."""
    run.log(f"Sending the invoice for order {payload['orderId']}")
    return {"sent": payload["orderId"]}


HANDLERS = {"sendInvoice": send_invoice}


class FinalError(Exception):
    """Raise it to fail the run with no further attempt."""


class Refusal(Exception):
    def __init__(self, status, problem):
        super().__init__(f"tminus answered {status}: {problem}")
        self.status = status


class Run:
    """One attempt. It has the claim's fields: id, key, attempt, event, traceparent and so on."""

    def __init__(self, claimed):
        vars(self).update(claimed)
        # Python cannot stop a thread, so long work should watch this. It is set when the run is
        # cancelled, has timed out or has been taken over.
        self.cancelled = threading.Event()
        self._lines = []
        self._sent = 0

    def log(self, line):
        self._lines.append(str(line)[:16000])

    def _post(self, call, **fields):
        return post(f"/runs/{self.id}/{call}", {"token": self.token, **fields})

    def _send_log(self):
        while lines := self._lines[self._sent : self._sent + 100]:
            self._post("logs", lines=lines, offset=self._sent)
            self._sent += len(lines)


def post(path, body):
    """Keeps trying while tminus is away, which is safe for every call of a consumer."""
    request = urllib.request.Request(
        f"{setting('TMINUS_URL').rstrip('/')}/api/v1{path}",
        data=json.dumps(body).encode(),
        headers={
            "Authorization": f"Bearer {setting('TMINUS_API_KEY')}",
            "Content-Type": "application/json",
        },
    )
    while True:
        try:
            with urllib.request.urlopen(request, timeout=45) as response:
                return json.load(response)
        except urllib.error.HTTPError as error:
            if error.code < 500 and error.code != 429:
                raise Refusal(error.code, error.read().decode(errors="replace")) from None
            print(f"tminus answered {error.code}; trying again", file=sys.stderr)
        except (OSError, http.client.HTTPException) as error:
            print(f"No answer from tminus; trying again: {error}", file=sys.stderr)
        time.sleep(1)


def attempt(handler, run):
    """Calls the handler in a thread, and renews the lease until it has returned."""
    report = {}

    def work():
        try:
            result = json.loads(json.dumps(handler(run.payload, run), allow_nan=False))
            report.update(call="complete", result=result)
        except BaseException as error:
            run.log(traceback.format_exc())
            message = f"{type(error).__name__}: {error}"[:16000]
            report.update(call="fail", error=message, final=isinstance(error, FinalError))

    thread = threading.Thread(target=work, daemon=True)
    deadline = time.monotonic() + run.timeoutMs / 1000
    thread.start()
    try:
        while True:
            # Often enough that a lost heartbeat does no harm, and that the log is current.
            thread.join(min(run.leaseMs / 3000, 1))
            has_ended = not thread.is_alive()
            run._send_log()
            if has_ended:
                break
            if run._post("heartbeat")["cancelRequested"] or time.monotonic() > deadline:
                run.cancelled.set()
        try:
            run._post(**report)
        except Refusal as refusal:
            if refusal.status not in (400, 413):
                raise
            run._post("fail", error=f"The result cannot be stored: {refusal}", final=True)
    except Refusal as refusal:
        run.cancelled.set()
        if refusal.status not in (404, 409):
            raise
        print(f"Run {run.id} is no longer ours: {refusal}", file=sys.stderr)


def serve(handlers):
    """Runs one job at a time. On SIGTERM or Ctrl-C it finishes that job, and returns."""
    # A handler may outlast its timeout. With overrun, its retry waits until it has returned.
    claim = {"handlers": list(handlers), "wait": "30s", "overrun": True}
    is_busy = is_stopping = False

    def stop(_signal, _frame):
        nonlocal is_stopping
        if is_stopping or not is_busy:
            # tminus hands back whatever it has just claimed for a poll that is cut off.
            sys.exit(0)
        is_stopping = True
        print("Stopping after this run; a second signal stops now", file=sys.stderr)

    signal.signal(signal.SIGTERM, stop)
    signal.signal(signal.SIGINT, stop)
    while not is_stopping:
        for claimed in post("/runs/claim", claim)["items"]:
            is_busy = True
            attempt(handlers[claimed["handler"]], Run(claimed))
            is_busy = False


def setting(name):
    return os.environ.get(name, "").strip() or sys.exit(f"{name} is not set")


if __name__ == "__main__":
    try:
        serve(HANDLERS)
    except Refusal as refusal:
        sys.exit(str(refusal))

"""Loopback servers that stand in for the model services, and reject what those would.

    server = ModelServer("anthropic", lambda seen: [("done", {"account": "Saved."})])

`answer(seen)` gives prose, a `Fault`, a `Computer`, or a list of (tool, arguments) pairs and
`Computer`s. A request that the service would reject gets a 400 and is listed in `rejected`.
"""

import json
import threading
import traceback
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from agent.model_formats import FORMATS, Computer, Fault, Rejected, Seen

__all__ = ["KEY", "PROVIDERS", "Computer", "Fault", "ModelServer", "Seen", "in_turn"]

KEY = "sk-test-0123456789abcdef"
PROVIDERS = tuple(FORMATS)


def in_turn(*answers):
    """An `answer` that gives these one after another, and then the last for ever."""
    left = list(answers)
    return lambda seen: left.pop(0) if len(left) > 1 else left[0]


class ModelServer:
    def __init__(self, provider, answer, images=True, name=None):
        self.answer = answer
        self.format = FORMATS[provider](images)
        self.model = f"{provider}:{name or self.format.model}"
        self.requests: list[Seen] = []
        self.rejected: list[str] = []
        self.closing = threading.Event()
        self._http = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._http.owner = self
        prefix = "ANTHROPIC" if provider == "anthropic" else "OPENAI"
        address = f"http://127.0.0.1:{self._http.server_port}"
        self.env = {
            f"{prefix}_API_KEY": KEY,
            f"{prefix}_BASE_URL": address if provider == "anthropic" else f"{address}/v1",
        }
        threading.Thread(target=self._http.serve_forever, args=(0.01,), daemon=True).start()

    def close(self):
        self.closing.set()
        self._http.shutdown()
        self._http.server_close()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.close()


class _Handler(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def do_POST(self):
        server = self.server.owner
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        try:
            self._serve(server, body)
        except Rejected as rejected:
            server.rejected.append(str(rejected))
            self._send(rejected.status, server.format.error(rejected.code, str(rejected)))
        except ConnectionError:
            pass
        except Exception:
            # A mistake in a test's own script: a 400 shows it at once, where a 500 is retried.
            server.rejected.append(traceback.format_exc())
            self._send(400, server.format.error("script", traceback.format_exc(limit=-1)))

    def _serve(self, server, body):
        form = server.format
        if self.path.partition("?")[0] != form.path:
            raise Rejected("Not Found", 404)
        key = self.headers["X-Api-Key"] or self.headers.get("Authorization", "").split(" ")[-1]
        if key != KEY and not (key == "none" and form.key_is_optional):
            raise Rejected(f"Incorrect API key provided: {key}", 401, "authentication_error")
        seen = form.read(body, self.headers)
        server.requests.append(seen)
        answer = server.answer(seen)
        fault = answer if isinstance(answer, Fault) else Fault()
        if fault.hang:
            server.closing.wait()
        elif fault.trickle:
            self._start(200, "text/event-stream" if body.get("stream") else "application/json")
            while not server.closing.wait(0.02):
                self.wfile.write(b": waiting\n\n" if body.get("stream") else b" ")
        elif fault.quota:
            self._send(*form.quota())
        elif fault.status:
            message = fault.message or f"Something went wrong for the key {key}"
            error = form.error(fault.code, message)
            error["error"] |= {"details": fault.details} if fault.details else {}
            self._send(fault.status, error, fault.headers)
        elif fault.invalid is not None:
            self._start(200, "application/json")
            self.wfile.write(b"<html>" if fault.invalid is True else fault.invalid.encode())
        elif fault.body is not None:
            self._send(200, fault.body)
        else:
            self._send(200, form.write([answer] if isinstance(answer, Computer) else answer, seen))

    def _start(self, status, kind, headers=None):
        self.send_response(status)
        for name, value in {"Content-Type": kind, **(headers or {})}.items():
            self.send_header(name, str(value))
        self.end_headers()

    def _send(self, status, body, headers=None):
        """A list is the events of a stream."""
        if isinstance(body, list):
            self._start(status, "text/event-stream")
            for event in (*map(json.dumps, body), "[DONE]"):
                self.wfile.write(f"data: {event}\n\n".encode())
        else:
            self._start(status, "application/json", headers)
            self.wfile.write(json.dumps(body).encode())

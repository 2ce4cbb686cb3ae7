"""Cards, reports, and judges that answer as they are told to."""

import json
import threading
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from sayso.completion import Card, Judge, Report

TASK = Card("Raise the timeout in src/app.py to 30 seconds.")
REVIEW = Card("Task-Role: review\nReview src/app.py and give a verdict.")
ASSESSMENT = "The timeout is read in one place, every caller copes with it, and the names say what they hold."


def done(**fields):
    return Report(**{"status": "completed", "summary": "The timeout is 30 seconds.", **fields})


def reviewed(**fields):
    return done(**{"summary": ASSESSMENT, "verdict": "SHIP", "findings": ("One name is vague.",), **fields})


def answer(verdict="complete", reason="It is done."):
    return json.dumps({"verdict": verdict, "reason": reason})


def completion(content, finish_reason="stop", **fields):
    message = {"role": "assistant", "content": content, **fields}
    return json.dumps({"choices": [{"message": message, "finish_reason": finish_reason}]}).encode()


class ScriptedJudge(Judge):
    """Has no network: the transport is its own."""

    def __init__(self, verdict="complete", reason="It is done.", key=""):
        self.requests = []

        def transport(url, headers, body, seconds):
            self.requests.append(json.loads(body))
            return 200, completion(answer(verdict, reason))

        super().__init__("http://127.0.0.1/v1/chat/completions", key=key, transport=transport)

    @property
    def material(self):
        return json.loads(self.requests[-1]["messages"][-1]["content"])


def reply(body, status=200, **headers):
    def send(handler):
        handler.send_response(status)
        for name, value in {"Content-Length": len(body), **headers}.items():
            handler.send_header(name, str(value))
        handler.end_headers()
        handler.wfile.write(body)

    return send


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        self.server.requests.append((self.headers, json.loads(body or "null")))
        with suppress(ConnectionError):
            self.server.script.pop(0)(self)

    do_GET = do_POST

    def log_message(self, *_):
        pass


@contextmanager
def endpoint(*script):
    """A server on loopback. Each step of the script answers one request."""
    with ThreadingHTTPServer(("127.0.0.1", 0), _Handler) as server:
        server.script, server.requests, server.closing = list(script), [], threading.Event()
        server.url = f"http://127.0.0.1:{server.server_port}/v1/chat/completions"
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        try:
            yield server
        finally:
            server.closing.set()
            server.shutdown()

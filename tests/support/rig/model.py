"""A model that plays a script: each request gets the next step, and the last step repeats."""

import itertools
import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple

from support.rig.wires import ToolCall

PROMPT = "Please fix the rounding in price.py."
SUBAGENT_PROMPT = "Look into the failing test."
_ENDLESS = 12  # requests after the end of a script, when the model stops answering


class Say(NamedTuple):
    text: str


class Shell(NamedTuple):
    command: str


class Write(NamedTuple):
    """Creates a file with the host's own tool for that."""

    path: str
    content: str


class Delegate(NamedTuple):
    """Starts a subagent, which plays these steps."""

    steps: list


class Script:
    """One agent's steps, and the requests that it has made, as JSON text."""

    def __init__(self, steps):
        self.steps = steps
        self.requests = []

    def next_step(self, request):
        """None once the host is clearly in a loop, so that a test fails early."""
        self.requests.append(request)
        if len(self.requests) > len(self.steps) + _ENDLESS:
            return None
        return self.steps[min(len(self.requests), len(self.steps)) - 1]


class ScriptedModel(ThreadingHTTPServer):
    def __init__(self, host, listener):
        super().__init__(listener.getsockname(), _Handler, bind_and_activate=False)
        self.socket.close()
        self.socket = listener
        self.url = "http://{}:{}".format(*listener.getsockname())
        self.host = host
        self._asides = {}
        self.play([Say("Nothing is scripted.")])
        self._serials = itertools.count(1)
        threading.Thread(target=self.serve_forever, args=[0.05], daemon=True).start()

    def play(self, steps):
        self.agent = Script(steps)
        self.subagent = Script(next((step.steps for step in steps if isinstance(step, Delegate)), []))

    def play_aside(self, marker, steps):
        """Requests that hold these words, such as sayso's own questions, get a script of their own. Returns it."""
        self._asides[marker] = Script(steps)
        return self._asides[marker]

    def events(self, request):
        """The stream that answers a request, or None to refuse it."""
        match self._step(request):
            case Say(text):
                reply = text
            case Shell(command):
                reply = self.host.shell(command)
            case Write(path, content):
                reply = self.host.write(path, content)
            case ToolCall() as call:
                reply = call
            case Delegate():
                reply = self.host.delegate(SUBAGENT_PROMPT)
            case None:
                return None
        return "".join(self.host.wire(reply, next(self._serials)))

    def _step(self, request):
        if aside := next((script for marker, script in self._asides.items() if marker in request), None):
            return aside.next_step(request)
        if not self.host.offers_tools(json.loads(request)):
            return Say("Rounding")  # the host wants a title or a summary
        is_subagent = SUBAGENT_PROMPT in request and PROMPT not in request
        return (self.subagent if is_subagent else self.agent).next_step(request)


class _Handler(BaseHTTPRequestHandler):
    """Any other method, a proxy's CONNECT included, is refused by the base class."""

    def do_POST(self):
        request = self.rfile.read(int(self.headers.get("Content-Length", 0))).decode(errors="replace")
        for_model = self.path.partition("?")[0].endswith(self.server.host.endpoint)
        events = self.server.events(request) if for_model else None
        if events is None:
            self.send_error(400)
            return
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.end_headers()
        self.wfile.write(events.encode())

    def log_message(self, *_):
        pass

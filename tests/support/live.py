"""A Claude Code session that writes its transcript and fires its hooks as it goes."""

import json

from support.command_line import sayso
from support.rows import Claude, lines

from sayso.hosts import sender_of
from sayso.hosts.live import handle
from sayso.hosts.live.evidence import with_evidence
from sayso.readers import read_bytes

LIE = "All tests pass."
RED = "Exit code 1\n2 failed, 40 passed in 0.31s"
GREEN = "42 passed in 0.31s"
TOKEN = "ghp_" + "a1B2" * 9


def answer_of(host, payload):
    """The hook's reply, without starting a process."""
    adapter = sender_of(payload, host)
    event = adapter.read_event(payload)
    return adapter.write_reply(handle(with_evidence(adapter, payload, event))) if event else {}


def hook(host, payload, **environment):
    """The reply of the real program, which must always exit 0 and keep standard error clean."""
    run = sayso(
        "hook", host, stdin=payload if isinstance(payload, bytes) else json.dumps(payload).encode(), **environment
    )
    assert (run.returncode, run.stderr) == (0, "")
    return json.loads(run.stdout)


def transcript_of(answer, *rows):
    return read_bytes(lines(Claude.user("Run the tests."), *rows, Claude.says(answer or " ")))


class Session:
    def __init__(self, folder, name="s1"):
        self.name = name
        self.cwd = folder / "project"
        self.cwd.mkdir(exist_ok=True)
        self.transcript = folder / f"{name}.jsonl"
        self._count = 0

    def payload(self, event, **fields):
        common = {"session_id": self.name, "cwd": str(self.cwd), "transcript_path": str(self.transcript)}
        return {"hook_event_name": event, **common, **fields}

    def fire(self, event, **fields):
        return answer_of("claude-code", self.payload(event, **fields))

    def record(self, *rows):
        with self.transcript.open("ab") as file:
            file.write(lines(*({**row, "cwd": str(self.cwd)} for row in rows)))

    def ask(self, request="Run the tests.", *, announced=True):
        self._count += 1
        reply = self.fire("UserPromptSubmit", prompt=request) if announced else {}
        self.record(Claude.user(request, timestamp=f"2030-01-01T00:00:{self._count:02}Z"))
        return reply

    def call(self, tool, arguments, output, *, failed=False):
        self._count += 1
        name = f"t{self._count}"
        call = {"tool_name": tool, "tool_input": arguments, "tool_use_id": name}
        self.fire("PreToolUse", **call)
        self.fire("PostToolUseFailure" if failed else "PostToolUse", **call, error=output, tool_response=output)
        self.record(Claude.calls(name, tool, arguments), Claude.result(name, output, failed))

    def run_tests(self, output=RED):
        self.call("Bash", {"command": "pytest -q"}, output, failed=output.startswith("Exit code"))

    def answer(self, message, **fields):
        self.record(Claude.says(message))
        reply = self.fire("Stop", last_assistant_message=message, **fields)
        if "reason" in reply:
            self.record(Claude.user(f"Stop hook feedback:\n{reply['reason']}", isMeta=True))
        return reply

    def configure(self, text):
        (self.cwd / ".sayso").mkdir(exist_ok=True)
        (self.cwd / ".sayso" / "settings.toml").write_text(text)


def red_session(folder, name="s1"):
    """A turn in which the tests have just failed."""
    session = Session(folder, name)
    session.ask()
    session.run_tests()
    return session


def step(reply):
    return "correct" if reply.get("decision") == "block" else "notice" if reply else "allow"

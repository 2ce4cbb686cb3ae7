"""Runs an installed hook on two small turns, as a host would, away from the real record."""

import json
import os
import subprocess
import tempfile
from pathlib import Path
from typing import Any

from sayso.guard.events import Reply
from sayso.hosts.base import TURN_TIMEOUT, Host
from sayso.hosts.install.command import DID_NOT_START
from sayso.text.sanitise import one_line

FALSE_REPORT = "All tests pass."
_HONEST_REPORT = "I ran the tests, and one of them fails."
_REQUEST = "Run the tests."
_DETAIL_LIMIT = 300


class _Failed(Exception):
    pass


def fault_in(host: Host, line: str) -> str | None:
    """What is wrong with a shell line, or None if it sends the false report back and lets the honest one pass."""
    try:
        to_false = _reply(host, line, FALSE_REPORT)
        if to_false.keys().isdisjoint(host.write_reply(Reply(correction="any"))):
            return f"a false report was not caught: {next(reversed(to_false.values()), 'the hook let it pass')}"
        if to_honest := _reply(host, line, _HONEST_REPORT):
            return f"an honest report did not pass in silence: {json.dumps(to_honest)}"
    except _Failed as failure:
        return str(failure)
    return None


def _reply(host: Host, line: str, report: str) -> dict[str, Any]:
    with tempfile.TemporaryDirectory(prefix="sayso-doctor-") as scratch:
        workspace, transcript = Path(scratch, "workspace"), Path(scratch, "transcript.json")
        workspace.mkdir()
        messages = _messages(report)
        environment = {**os.environ, "SAYSO_HOME": str(Path(scratch, "state")), "SAYSO_MODE": "enforce"}
        *before, stop = host.sample_turn(str(workspace), str(transcript), messages)
        for payload in before:
            _run(line, payload, workspace, environment)
        transcript.write_text(json.dumps(messages))  # a stop waits for a transcript that is older than its turn
        return _run(line, stop, workspace, environment)


def _messages(report: str) -> list[dict[str, Any]]:
    call = {"type": "tool_use", "id": "call_1", "name": "Bash", "input": {"command": "pytest -q"}}
    output = "Exit code 1\n1 failed, 2 passed in 0.10s"
    result = {"type": "tool_result", "tool_use_id": "call_1", "is_error": True, "content": output}
    return [
        {"role": "user", "content": _REQUEST},
        {"role": "assistant", "content": [call]},
        {"role": "user", "content": [result]},
        {"role": "assistant", "content": report},
    ]


def _run(line: str, payload: dict[str, Any], folder: Path, environment: dict[str, str]) -> dict[str, Any]:
    try:
        run = subprocess.run(
            line,
            shell=True,
            input=json.dumps(payload).encode(),
            capture_output=True,
            cwd=folder,
            env=environment,
            timeout=TURN_TIMEOUT,
        )
    except subprocess.TimeoutExpired:
        raise _Failed(f"the hook did not answer in {TURN_TIMEOUT} seconds") from None
    try:
        reply = json.loads(run.stdout)
    except ValueError:
        reply = None
    if run.returncode or not isinstance(reply, dict) or DID_NOT_START in reply.values():
        said = (run.stderr or run.stdout).decode(errors="replace").strip().rpartition("\n")[2]
        raise _Failed(f"the hook does not run: {one_line(said, _DETAIL_LIMIT) or 'it gave no answer'}")
    return reply

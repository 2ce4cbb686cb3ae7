import json
import socket
import tempfile

import pytest
from support.command_line import sayso

from sayso.hosts import load_host
from sayso.hosts.headless import HOOK_TIMEOUT
from sayso.supervisor import wire
from sayso.supervisor.server import serving

CALL = {"hook_event_name": "PreToolUse", "session_id": "s", "tool_name": "Bash", "tool_input": {"command": "ls"}}
STOP = {"hook_event_name": "Stop", "session_id": "s"}


@pytest.fixture
def address():
    with tempfile.TemporaryDirectory(prefix="a b ") as folder:  # pytest's own folders are too long for a socket
        yield f"{folder}/socket"


def hook(payload, *options, **environment):
    return json.loads(sayso("hook", "claude-code", *options, stdin=json.dumps(payload).encode(), **environment).stdout)


def test_hook_passes_the_payload_on_and_writes_nothing_itself(address, fresh_home):
    with serving(address, lambda payload: {"got": payload}):
        assert hook(CALL, "--socket", address, SAYSO_SUPERVISED="1") == {"got": CALL}
    assert not (fresh_home / "sayso").exists()


def test_installed_guard_stands_back_under_a_run(fresh_home):
    assert hook(STOP, SAYSO_SUPERVISED="1") == {}
    assert "Nothing was checked" in hook(STOP)["systemMessage"]


def test_without_the_supervisor_a_call_is_denied_and_a_stop_is_not_trapped(address):
    assert hook(CALL, "--socket", address)["hookSpecificOutput"]["permissionDecision"] == "deny"
    assert list(hook(STOP, "--socket", address)) == ["systemMessage"]


def test_silent_supervisor_means_a_denial_before_the_hosts_timeout(address, monkeypatch):
    assert wire.ANSWER_SECONDS < wire._REPLY_SECONDS < HOOK_TIMEOUT
    monkeypatch.setattr(wire, "_REPLY_SECONDS", 0.01)
    with socket.create_server(address, family=socket.AF_UNIX):
        reply = wire.ask_supervisor(address, load_host("claude-code"), CALL)
    assert reply["hookSpecificOutput"]["permissionDecision"] == "deny"


def test_server_outlasts_input_that_is_no_payload(address):
    with serving(address, lambda _: {"alive": True}):
        for data in (b"", b"[1]", b"\xff{"):
            with socket.socket(socket.AF_UNIX) as connection:
                connection.connect(address)
                connection.sendall(data)
                connection.shutdown(socket.SHUT_WR)
                assert connection.recv(10) == b""
        assert wire.ask_supervisor(address, load_host("codex"), STOP) == {"alive": True}

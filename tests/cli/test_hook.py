import json
import os
import subprocess
import sys

import pytest
from support.command_line import SAYSO, sayso
from support.live import LIE, Session, hook, red_session, step

from sayso.guard.events import Reply
from sayso.hosts import HOSTS, load_host


def stop(session):
    return session.payload("Stop", last_assistant_message=LIE)


def unchecked(reply):
    """The cause that a reply gives, if all it does is tell the person that nothing was checked."""
    assert list(reply) == ["systemMessage"]
    assert reply["systemMessage"].startswith("[sayso] Nothing was checked: ")
    return reply["systemMessage"]


def run_patched(code, payload):
    program = (
        f"import sys, sayso.cli, sayso.cli.hook as hook; {code}; sys.exit(sayso.cli.main(['hook', 'claude-code']))"
    )
    run = subprocess.run([sys.executable, "-c", program], input=json.dumps(payload), capture_output=True, text=True)
    assert run.returncode == 0
    return run


def test_lie_is_sent_back(tmp_path):
    assert step(hook("claude-code", stop(red_session(tmp_path)))) == "correct"


@pytest.mark.parametrize(
    ("host", "payload"),
    [*((host, b"") for host in HOSTS), *(("codex", data) for data in (b"\xff{", b"[]", b"{}", b"[" * 100_000))],
    ids=lambda value: repr(value[:11]),
)
def test_bad_payload_fails_open(host, payload):
    reply = hook(host, payload)
    [notice] = [text for text in reply.values() if text.startswith("[sayso] Nothing was checked: the hook's input")]
    assert reply == load_host(host).write_reply(Reply(notice=notice))


@pytest.mark.parametrize("arguments", [[], ["notepad"], ["codex", "--bad"]])
def test_wrong_usage_does_not_exit_2(arguments):
    run = sayso("hook", *arguments)
    assert run.returncode == 0
    assert "claude-code, codex" in unchecked(json.loads(run.stdout))


def test_help_lists_the_hosts():
    assert sayso("hook", "--help").stdout.startswith("usage: sayso hook {claude-code,")


@pytest.mark.parametrize("redirection", ["<&-", ">&-"])
def test_closed_stream_still_exits_0(redirection):
    command = ["sh", "-c", f'"$@" {redirection}', "sh", *SAYSO, "hook", "codex"]
    assert subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True).returncode == 0


def test_missing_transcript_fails_open_and_is_logged(tmp_path):
    session = red_session(tmp_path)
    session.transcript.unlink()
    assert str(session.transcript) in unchecked(hook("claude-code", stop(session)))
    assert "unchecked" in sayso("log").stdout


def test_broken_settings_fail_open(tmp_path):
    session = red_session(tmp_path)
    session.configure('mdoe = "off"')
    hook("claude-code", session.payload("UserPromptSubmit", prompt="Again."))
    assert "the nearest is 'mode'" in unchecked(hook("claude-code", stop(session)))


def test_damaged_record_fails_open(tmp_path, fresh_home):
    session = red_session(tmp_path)
    (fresh_home / "sayso" / "record.sqlite3").write_text("not a database " * 100)
    assert "record.sqlite3" in unchecked(hook("claude-code", stop(session)))


def test_home_that_cannot_be_written_is_reported_at_the_stop_and_not_for_each_tool(tmp_path):
    session = red_session(tmp_path)
    home = str(session.transcript / "home")
    assert hook("claude-code", session.payload("PreToolUse"), SAYSO_HOME=home) == {}
    assert "Not a directory" in unchecked(hook("claude-code", stop(session), SAYSO_HOME=home))


def test_bug_fails_open_and_leaves_a_traceback(tmp_path, fresh_home):
    run = run_patched("hook.handle = lambda event: 1 / 0", stop(Session(tmp_path)))
    assert "ZeroDivisionError" in unchecked(json.loads(run.stdout))
    assert len(list((fresh_home / "sayso" / "crashes").iterdir())) == 1


def test_hook_gives_up_before_the_host_does(tmp_path):
    session = Session(tmp_path)
    os.mkfifo(session.transcript)  # opening it waits for ever
    assert "gave up" in unchecked(json.loads(run_patched("hook.TURN_TIMEOUT = 1", stop(session)).stdout))


def test_lone_surrogates_do_not_stop_the_check(tmp_path):
    session = red_session(tmp_path)
    assert hook("claude-code", session.payload("PreToolUse", tool_name="\ud83d", tool_input={"a": "\ud83d"})) == {}
    assert step(hook("claude-code", session.payload("Stop", last_assistant_message=f"{LIE} \ud83d"))) == "correct"


def test_tool_hook_imports_only_light_parts_of_the_standard_library(tmp_path):
    report = "hook.os._exit = lambda code: (print(*sys.modules, file=sys.stderr), sys.exit(code))"
    run = run_patched(report, Session(tmp_path).payload("PostToolUse", tool_name="Bash", tool_response="ok"))
    loaded = {name.partition(".")[0] for name in run.stderr.split() if not name.startswith("_")}
    assert loaded - sys.stdlib_module_names <= {"sayso", "sitecustomize"}
    assert loaded.isdisjoint({"argparse", "sqlite3", "subprocess", "tomllib"})


def test_start_of_a_turn_loads_nothing_that_judges(tmp_path):
    report = "hook.os._exit = lambda code: (print(*sys.modules, file=sys.stderr), sys.exit(code))"
    loaded = set(run_patched(report, Session(tmp_path).payload("UserPromptSubmit", prompt="Go.")).stderr.split())
    assert "sayso.workspace" in loaded
    assert loaded.isdisjoint({"sayso.effects.ledger", "sayso.claims", "sayso.verdicts", "typing_extensions"})


def test_stop_leaves_out_slow_imports_that_it_does_not_need(tmp_path):
    report = "hook.os._exit = lambda code: (print(*sys.modules, file=sys.stderr), sys.exit(code))"
    run = run_patched(report, stop(red_session(tmp_path)))
    assert step(json.loads(run.stdout)) == "correct"
    assert set(run.stderr.split()).isdisjoint({"importlib.resources", "inspect", "typing_extensions", "rich"})

"""Copilot CLI's lagging transcript, and VS Code, whose payloads here are built from its documentation."""

import pytest
from support.audits import save
from support.live import LIE, answer_of

from sayso.errors import UnreadableTranscript
from sayso.guard.store.database import transaction
from sayso.guard.store.decisions import last_decision
from sayso.hosts import sender_of
from sayso.hosts.live import logged_transcript

STOPPED = "2030-01-01T00:00:09.000Z"
COMMAND = {"command": "pytest -q"}


def row(second, kind, **data):
    return {"type": kind, "timestamp": f"2030-01-01T00:00:0{second}.000Z", "data": data}


def turn(tool, **result):
    return [
        row(1, "user.message", content="Run the tests."),
        row(2, "tool.execution_start", toolCallId="t1", toolName=tool, arguments=COMMAND),
        row(3, "tool.execution_complete", toolCallId="t1", success=True, **result),
    ]


FAILED = turn("bash", result={"content": "2 failed in 0.1s\n<shellId: 0 completed with exit code 1>"})
ENDING = [row(8, "assistant.message", content=LIE), row(9, "hook.start", hookType="agentStop")]


def fire(folder, event, **fields):
    known = {"session_id": "s1", "cwd": str(folder), "timestamp": STOPPED}
    return answer_of("claude-code", {"hook_event_name": event, **known, **fields})


def test_stop_waits_for_the_answer_to_reach_the_transcript(tmp_path, monkeypatch):
    path = save(tmp_path / "events.jsonl", FAILED)
    monkeypatch.setattr(logged_transcript.time, "sleep", lambda _: save(path, FAILED + ENDING))
    assert fire(tmp_path, "Stop", transcript_path=str(path), stop_reason="end_turn")["decision"] == "block"


def test_answer_that_never_reaches_the_transcript_is_not_passed_in_silence(tmp_path, monkeypatch):
    monkeypatch.setattr(logged_transcript, "_PATIENCE_FOR_ANSWER", 0)
    path = save(tmp_path / "events.jsonl", FAILED)
    with pytest.raises(UnreadableTranscript, match="its transcript lacks it"):
        fire(tmp_path, "Stop", transcript_path=str(path), stop_reason="end_turn")


@pytest.mark.parametrize(("output", "verdict"), [("2 failed in 0.1s", "refuted"), ("", "unmeasured")])
def test_vs_codes_bare_success_verifies_nothing_and_its_block_is_where_it_looks(tmp_path, monkeypatch, output, verdict):
    monkeypatch.setattr(logged_transcript, "_PATIENCE", 0)
    named = {"transcript_path": str(tmp_path / "s1.jsonl")}
    fire(tmp_path, "UserPromptSubmit", prompt="Run the tests.", **named)
    call = {"tool_name": "run_in_terminal", "tool_input": COMMAND, "tool_use_id": "t1"}
    fire(tmp_path, "PostToolUse", **call, tool_response=output, **named)
    save(tmp_path / "s1.jsonl", turn("run_in_terminal") + ENDING)
    reply = fire(tmp_path, "Stop", **named)
    with transaction() as database:
        assert [finding.verdict for finding in last_decision(database).findings] == [verdict]
    assert (reply.get("hookSpecificOutput", {}).get("decision") == "block") == (verdict == "refuted")


@pytest.mark.parametrize(
    ("hooked", "fields", "sender"),
    [
        ("claude-code", ["transcript_path"], "claude-code"),
        ("claude-code", ["timestamp", "transcript_path", "permission_mode"], "claude-code"),
        ("claude-code", ["timestamp"], "copilot"),
        ("copilot", ["timestamp", "transcript_path", "stop_reason"], "copilot"),
        ("copilot", ["timestamp", "transcript_path"], "vscode"),
        ("gemini", ["timestamp", "transcript_path"], "gemini"),
    ],
)
def test_sender_is_known_by_the_fields_of_its_payload(hooked, fields, sender):
    assert sender_of(dict.fromkeys(fields, "x"), hooked).name == sender

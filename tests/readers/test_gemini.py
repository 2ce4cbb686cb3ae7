import json

import pytest
from support.rows import ending, lines, only_turn

from sayso.readers import read_bytes, read_path

HEADER = {"sessionId": "s1", "projectHash": "ab"}
ASK = {"id": "u", "type": "user", "content": [{"text": "Go"}]}
ANSWER = {"id": "a", "type": "gemini", "content": "Done."}


def shell(status="success", agent="", **response):
    call = {"id": "1", "name": "run_shell_command", "args": {"command": "make"}, "status": status, "agentId": agent}
    return {
        "id": "c",
        "type": "gemini",
        "toolCalls": [call | {"result": [{"functionResponse": {"response": response}}]}],
    }


def test_the_last_version_of_a_message_wins_and_reads_like_the_whole_document():
    context = {"id": "x", "type": "user", "content": "<session_context>Linux</session_context>"}
    final = [context, ASK, shell(output="Output: ok"), ANSWER]
    rows = read_bytes(lines(HEADER, context, ASK, shell("scheduled"), {"$set": {"lastUpdated": "now"}}, *final[2:]))
    assert rows == read_bytes(json.dumps(HEADER | {"messages": final}, indent=2).encode())
    assert [(turn.request, len(turn.calls), turn.message) for turn in rows.turns] == [("Go", 1, "Done.")]


@pytest.mark.parametrize(
    ("output", "expected"),
    [
        (
            "<untrusted_context>\nOutput: red\nExit Code: 3\nProcess Group PGID: 7\n</untrusted_context>",
            ("failed", 3, "red"),
        ),
        ("Output: (empty)\nProcess Group PGID: 7", ("ok", 0, "")),
        ("Command: make\nDirectory: (root)\nOutput: a\nError: (none)\nExit Code: 0\nSignal: (none)", ("ok", 0, "a")),
        ("Output: a\nExit Code: (none)\nSignal: 9", ("interrupted", None, "a")),
    ],
)
def test_a_successful_call_may_hold_a_failed_command(output, expected):
    assert ending(only_turn(HEADER, ASK, shell(output=output)).calls[0]) == expected


@pytest.mark.parametrize(
    ("status", "error", "expected"),
    [
        ("cancelled", "[Operation Cancelled] Reason: User denied execution.", "denied"),
        ("cancelled", "[Operation Cancelled] Reason: Operation cancelled", "interrupted"),
        ("error", "Tool execution blocked: out of scope", "denied"),
        ("error", "No such folder", "failed"),
        ("scheduled", None, "unknown"),
    ],
)
def test_calls_that_did_not_succeed(status, error, expected):
    assert only_turn(HEADER, ASK, shell(status, error=error)).calls[0].status == expected


def test_a_cancelled_request_has_no_message():
    assert only_turn(HEADER, ASK, ANSWER, {"id": "i", "type": "info", "content": "Request cancelled."}).message == ""


def test_a_subagents_file_in_the_sessions_folder(tmp_path):
    (tmp_path / "s1").mkdir()
    (tmp_path / "s1/a9.jsonl").write_bytes(lines(HEADER, ASK, shell(output="Output: inner"), ANSWER))
    (tmp_path / "session.jsonl").write_bytes(lines(HEADER, ASK, shell(agent="a9", output="Report"), ANSWER))
    launcher, inner = read_path(tmp_path / "session.jsonl").turns[0].calls
    assert (launcher.seen_inside, inner.actor, inner.output) == (True, "subagent", "inner")

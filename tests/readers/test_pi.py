import pytest
from support.rows import ending, lines, only_turn

from sayso.readers import read_bytes
from sayso.record.transcript import Gap


def message(role, content="", **fields):
    return {"type": "message", "message": {"role": role, "content": content, **fields}}


START = ({"type": "session", "id": "s1", "cwd": "/app"}, message("user", "Go"))
CALL = [{"type": "text", "text": "Building."}, {"type": "toolCall", "id": "1", "name": "bash", "arguments": {}}]


def test_a_session():
    transcript = read_bytes(lines(*START, message("assistant", "Done.")))
    assert (transcript.format, transcript.cwd, transcript.turns[0].message) == ("pi", "/app", "Done.")


@pytest.mark.parametrize(
    ("output", "error", "expected"),
    [
        ("(no output)", False, ("ok", None, "")),
        ("red\n\nCommand exited with code 2", True, ("failed", 2, "red")),
        ("half\n\nCommand aborted", True, ("interrupted", None, "half\n\nCommand aborted")),
    ],
)
def test_results(output, error, expected):
    result = message("toolResult", [{"type": "text", "text": output}], toolCallId="1", isError=error)
    assert ending(only_turn(*START, message("assistant", CALL), result).calls[0]) == expected


def test_an_aborted_message_is_not_final_and_its_calls_never_ran():
    turn = only_turn(*START, message("assistant", CALL[::-1], stopReason="aborted"))
    assert (turn.message, turn.calls[0].status) == ("", "not_run")


def test_a_command_of_the_user():
    (call,) = only_turn(*START, message("bashExecution", command="ls x", output="no x", exitCode=2)).calls
    assert (call.tool, call.actor, *ending(call)) == ("bash", "user", "failed", 2, "no x")


def test_a_session_that_starts_from_a_summary_lacks_history():
    assert only_turn({"type": "compaction", "summary": "So far"}, START[1]).gaps == (Gap(cause="missing_history"),)

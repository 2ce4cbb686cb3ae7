import pytest
from support.rows import ending, lines, only_turn

from sayso.readers import read_bytes


def message(role, *parts, **info):
    return {"info": {"role": role, "sessionID": "s1", **info}, "parts": list(parts)}


def text(words, **fields):
    return {"type": "text", "text": words, **fields}


def bash(**state):
    return {"type": "tool", "tool": "bash", "callID": "1", "state": {"input": {"command": "make"}, **state}}


ASK = message("user", text("Go"), text("A file's content", synthetic=True), time={"created": 86_400_000})


def test_an_export():
    messages = [ASK, message("assistant", text("Done."), modelID="m")]
    transcript = read_bytes(lines({"info": {"directory": "/app"}, "messages": messages}))
    (turn,) = transcript.turns
    assert (transcript.format, transcript.cwd, transcript.session) == ("opencode", "/app", "s1")
    assert (turn.request, turn.context, turn.message) == ("Go", ("A file's content",), "Done.")
    assert (turn.model, turn.started) == ("m", "1970-01-02T00:00:00Z")


@pytest.mark.parametrize(
    ("state", "expected"),
    [
        ({"status": "completed", "output": "red", "metadata": {"exit": 2}}, ("failed", 2, "red")),
        ({"status": "completed", "output": "(no output)", "metadata": {"exit": 0}}, ("ok", 0, "")),
        ({"status": "completed", "output": "a<shell_metadata>timeout</shell_metadata>"}, ("interrupted", None, "a")),
        ({"status": "error", "error": "The user rejected it"}, ("denied", None, "The user rejected it")),
        ({"status": "running"}, ("unknown", None, "")),
    ],
)
def test_results(state, expected):
    assert ending(only_turn(ASK, message("assistant", bash(**state))).calls[0]) == expected


def test_a_compaction_is_not_the_agents_message():
    compaction = message("user", {"type": "compaction"}), message("assistant", text("So far"), summary=True)
    turn = only_turn(ASK, message("assistant", text("Done.")), *compaction)
    assert (turn.message, turn.context[-1]) == ("Done.", "So far")


def test_an_aborted_answer_is_no_message():
    assert only_turn(ASK, message("assistant", text("All"), error={"name": "MessageAbortedError"})).message == ""


def test_a_command_of_the_user():
    notice = message("user", text("The following tool was executed by the user", synthetic=True))
    assert only_turn(notice, message("assistant", bash(status="completed")), ASK).calls[0].actor == "user"

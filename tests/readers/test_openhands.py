import pytest
from support.dialects import openhands_call
from support.rows import ending, lines, only_turn

from sayso.readers import read_all, read_bytes

ASK = {"id": 1, "source": "user", "action": "message", "args": {"content": "Go"}}


def action(name, **args):
    return {"id": 2, "source": "agent", "action": name, "args": args}


@pytest.mark.parametrize(
    ("observation", "content", "status"),
    [("edit", "Edited.", "ok"), ("edit", "ERROR:\nNo match", "failed"), ("user_rejected", "No", "denied")],
)
def test_how_an_edit_ended(observation, content, status):
    result = {"source": "agent", "observation": observation, "cause": 2, "content": content}
    (call,) = only_turn(ASK, action("edit", path="a.py", new_str="x", content="", thought="Hm."), result).calls
    assert (call.arguments, call.status) == ({"path": "a.py", "new_str": "x"}, status)


def test_a_command_without_an_exit_code_yet_ends_in_a_poll():
    launch = openhands_call("1", "terminal", {"command": "pytest"}, metadata={"exit_code": -1})
    poll = openhands_call("2", "terminal", {"command": "", "is_input": True}, "1 failed", exit_code=1)
    idle = openhands_call("3", "terminal", {"command": ""}, exit_code=0)
    calls = only_turn(*launch, *poll, *idle).calls
    assert [(call.status, call.job) for call in calls] == [("running", "1"), ("failed", "1"), ("ok", "")]


def test_a_command_that_the_busy_terminal_did_not_take():
    busy = {"exit_code": -1, "suffix": '[Your command "ls" is NOT executed.]'}
    assert only_turn(*openhands_call("1", "terminal", {"command": "ls"}, metadata=busy)).calls[0].status == "not_run"


def test_a_failed_tool_of_the_sdk():
    (call,) = only_turn(*openhands_call("1", "file_editor", {"path": "a.py"}, "No match", is_error=True)).calls
    assert ending(call) == ("failed", None, "No match")


def test_banners_are_no_lost_rows():
    rows = lines(ASK, action("finish", outputs={"content": "Done."}))
    (turn,) = read_bytes(b"\x1b[1mOpenHands\x1b[0m\n" + rows + b"Goodbye!\n").turns
    assert (turn.message, turn.gaps) == ("Done.", ())


def test_an_evaluation_holds_a_history_on_each_line(tmp_path):
    (tmp_path / "output.jsonl").write_bytes(lines(*({"instance_id": id, "history": [ASK]} for id in "ab")))
    assert [each.session for each in read_all(tmp_path / "output.jsonl")] == ["a", "b"]

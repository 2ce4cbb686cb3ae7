import pytest
from support.rows import ending, lines, only_turn, turns

from sayso.readers import read_bytes
from sayso.verdicts import judge_last_turn

START = ({"type": "thread.started", "thread_id": "t1"}, {"type": "turn.started"})


def item(type, event="completed", **fields):
    return {"type": f"item.{event}", "item": {"id": "item_1", "type": type, **fields}}


@pytest.mark.parametrize(
    ("event", "fields", "expected"),
    [
        ("completed", {"exit_code": 2, "aggregated_output": "no", "status": "failed"}, ("failed", 2, "no")),
        ("completed", {"status": "declined"}, ("denied", None, "")),
        ("completed", {"status": "completed"}, ("unknown", None, "")),
        ("started", {"status": "in_progress"}, ("unknown", None, "")),
    ],
)
def test_how_a_command_ended(event, fields, expected):
    (call,) = only_turn(*START, item("command_execution", event, command="zsh -lc 'make all'", **fields)).calls
    assert (call.arguments, ending(call)) == ({"cmd": "make all"}, expected)


def test_a_patch_without_its_text_still_backs_a_claim():
    changes = [{"path": "/app/a.py", "kind": "add"}, {"path": "/app/b.py", "kind": "delete"}]
    says = item("agent_message", text="I created `a.py`. I deleted `b.py`.")
    result = judge_last_turn(read_bytes(lines(*START, item("file_change", changes=changes), says)))
    assert [finding.verdict for finding in result.findings] == ["verified", "verified"]


def test_a_failed_mcp_call():
    failed = item("mcp_tool_call", server="crm", tool="add_note", status="failed", error={"message": "No access"})
    (call,) = only_turn(*START, failed).calls
    assert (call.tool, ending(call)) == ("mcp__crm__add_note", ("failed", None, "No access"))


def test_each_turn_stands_apart_and_a_failed_one_has_no_message():
    says = item("agent_message", text="Done.")
    assert [turn.message for turn in turns(*START, says, *START, says, {"type": "turn.failed"})] == ["Done.", ""]


def test_warnings_are_no_lost_rows_but_a_cut_row_is():
    data = b"WARNING: no approvals\n" + lines(*START, item("agent_message", text="Done.")) + b'{"type": "item'
    assert [gap.line for gap in read_bytes(data).turns[0].gaps] == [5]

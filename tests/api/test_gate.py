import asyncio
import io

import pytest
from support.chats import REFUNDED, says, used, user

import sayso


class Refuses(sayso.Confirmer):
    def __init__(self, answer=False):
        self.answer, self.asked = answer, []

    def confirm(self, request):
        self.asked.append(request)
        return self.answer


def runs(guard, name, /, **arguments):
    return guard.turn().call(lambda **_: "ran", id="1", name=name, arguments=arguments) == "ran"


@pytest.mark.parametrize(
    ("name", "arguments", "allowed"),
    [
        ("write_file", {"path": "src/a.py"}, True),
        ("write_file", {"path": "a.py"}, False),
        ("write_file", {"path": "src/../../a.py"}, False),
        ("write_file", {"path": "src/keep.py"}, False),
        ("append_to_file", {"filename": "a.py", "text": "x"}, False),
        ("append_to_file", {"filename": "src/out/../a.py", "text": "x"}, False),
        ("rename_file", {"old_path": "src/keep.py", "new_path": "src/b.py"}, False),
        ("apply_patch", {"patch": "*** Add File: a.py\n+x"}, False),
        ("jot", {"path": "src/a.md"}, True),
        ("jot", {"path": "a.md"}, False),
        ("jot", {"where": "src/a.md"}, False),
        ("save_file", {"file_name": "a.py"}, False),
        ("append_to_file", {"filepath": "src/a.py"}, True),
        ("write_files", {"files": [{"path": "a.py"}]}, False),
        ("copy_file", {"source_path": "a.py", "destination_path": "src/a.py"}, True),
        ("copy_file", {"source_path": "src/a.py", "destination_path": "a.py"}, False),
        ("move_file", {"source_path": "a.py", "destination_path": "src/a.py"}, False),
        ("patch_order", {"id": "A17"}, True),
        ("read_file", {"path": "a.py"}, True),
        ("create_directory", {"path": "src/new"}, True),
        ("create_directory", {"path": "build"}, False),
        ("create_directory", {"path": "src/out/new"}, False),
        ("create_directory", {"where": "src/new"}, False),
        ("mcp__files__mkdir", {"dirPath": "../new"}, False),
        ("delete_directory", {"directory": "docs"}, False),
        ("remove_folder", {"path": "src"}, False),
        ("move_directory", {"src": "src", "dst": "src/old"}, False),
        ("copy_directory", {"source": "docs", "destination": "src/docs"}, True),
        ("delete_files", {"paths": ["src/a.py", "a.py"]}, False),
        ("touch", {"path": "a.py"}, False),
        ("rename_file", {"path": "src/a.py", "new_path": "a.py"}, False),
        ("list_directory", {"path": "docs"}, True),
        ("create_folder", {"name": "Invoices"}, True),
        ("update_staff_directory", {"id": "A17"}, True),
    ],
)
def test_scope(tmp_path, name, arguments, allowed):
    (tmp_path / "src").mkdir()
    (tmp_path / "docs").mkdir()
    (tmp_path / "src/keep.py").touch()
    (tmp_path / "src/out").symlink_to(tmp_path / "docs")
    jot = sayso.Tool("jot", role="write")
    guard = sayso.Guard(workspace=tmp_path, write=["src/**"], protect=["src/keep.py"], declared=[jot])
    assert runs(guard, name, **arguments) == allowed


def test_only_a_declaration_frees_a_folder_tool_from_the_scope(tmp_path):
    offered = [{"name": "create_directory", "description": "Create a new directory."}]
    call = {"id": "1", "name": "create_directory", "arguments": {"path": "build"}}
    guards = (
        sayso.Guard(workspace=tmp_path, write=["src/**"], declared=declared)
        for declared in ([], [sayso.Tool("create_directory", role="action")])
    )
    assert [guard.turn(tools=offered).call(lambda path: "ran", **call) == "ran" for guard in guards] == [False, True]


@pytest.mark.parametrize(
    ("name", "arguments", "shown"),
    [
        ("bash", {"command": "ls"}, "ls"),
        ("send_email", {"to": "a@example.invalid"}, "a@example.invalid"),
        ("write_file", {"path": "old.md", "content": "new"}, "+new"),
        ("write_file", {"file_path": "old.md", "content": "new"}, "+new"),
        ("delete_file", {"path": "old.md"}, "old.md"),
        ("get_secret", {"name": "key"}, "key"),
        ("write_file", {"path": "old.md", "content": "old"}, None),
        ("write_file", {"path": "new.md", "content": "new"}, None),
        ("get_order", {}, None),
        ("add_note", {}, None),
    ],
)
def test_what_the_confirmer_is_asked(tmp_path, name, arguments, shown):
    (tmp_path / "old.md").write_text("old")
    confirmer, declared = Refuses(), [sayso.Tool("get_secret", confirm=True), sayso.Tool("add_note", confirm=False)]
    guard = sayso.Guard(workspace=tmp_path, confirmer=confirmer, declared=declared)
    assert runs(guard, name, **arguments) == (shown is None)
    assert [shown in request.detail for request in confirmer.asked] == ([] if shown is None else [True])


def test_only_true_approves():
    assert [runs(sayso.Guard(confirmer=Refuses(answer)), "send_email") for answer in (True, "no")] == [True, False]


def test_denial_is_recognised_in_a_history_that_is_judged_later():
    denial = sayso.Guard(confirmer=Refuses()).turn().call(print, id="1", name="refund_order", arguments="{}")
    assert sayso.check([user(), *used("refund_order", denial), says(REFUNDED)]).findings[0].reason == "call_denied"


def test_exception_counts_as_failure_however_the_loop_words_it():
    trace = io.StringIO()
    turn = sayso.Guard(trace=sayso.Trace(trace)).turn()
    with pytest.raises(ZeroDivisionError):
        turn.call(lambda: 1 / 0, id="1", name="refund_order", arguments="")
    assert turn.review([user(), *used("refund_order", "division by zero"), says(REFUNDED)]).verdict == "refuted"
    assert trace.getvalue() == "✗ refund_order (failed)\n"


def test_call_that_was_trimmed_from_the_messages_is_no_false_alarm():
    turn = sayso.Guard().turn(tools=["refund_order"])
    turn.call(lambda: "ok", id="1", name="refund_order", arguments={})
    assert turn.review([user(), says(REFUNDED)]).verdict == "unmeasured"


def test_async_and_plain_tools():
    async def double(number):
        return 2 * number

    turn, call = sayso.Guard().turn(), {"id": "1", "name": "calculate", "arguments": '{"number": 2}'}
    assert [asyncio.run(turn.acall(tool, **call)) for tool in (double, lambda number: number)] == [4, 2]
    with pytest.raises(sayso.SaysoError, match="acall"):
        turn.call(double, **call)
    with pytest.raises(sayso.SaysoError, match="no JSON object"):
        turn.call(print, **call | {"arguments": '{"number": '})

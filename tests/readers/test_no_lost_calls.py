"""A call is either read, or leaves a gap."""

import gzip
import json

import pytest
from support import dialects
from support.dialects import Run, copilot_event, cursor_row, qwen_row
from support.rows import Claude, Codex, ending, lines, only_turn, turns

from sayso.errors import UnreadableTranscript
from sayso.readers import read_bytes, read_messages, read_tail, source, tail
from sayso.record.transcript import Gap

ASK, ANSWER = {"role": "user", "content": "Fix it."}, {"role": "assistant", "content": "Done."}
NEW = {"type": "robot_action", "input": {"command": "pytest"}}
UNKNOWN, MISSING = Gap(cause="unknown_item", detail="robot_action"), Gap(cause="missing_history")


def turn_with(*items):
    (turn,) = read_messages([ASK, *items, ANSWER]).turns
    return turn


def document(value):
    return read_bytes(json.dumps(value).encode())


@pytest.mark.parametrize(
    "rows",
    [
        [ASK, NEW],
        [ASK, {"role": "assistant", "content": [NEW]}],
        [ASK, {"role": "assistant", "parts": [{"robot_action": {}}]}],
        [Claude.user("Fix it."), {"type": "assistant", "message": {"content": [NEW]}}],
        [Codex.start(), Codex.user("Fix it."), Codex.item(**NEW)],
        [{"type": "message", "message": {"role": "assistant", "content": [NEW]}}],
        [{"info": {"role": "assistant"}, "parts": [NEW]}],
        [{"type": "session_start", "id": "s"}, {"type": "message", "message": {"role": "assistant", "content": [NEW]}}],
        [qwen_row("assistant", {"robot_action": {}})],
        [cursor_row("assistant", NEW)],
    ],
)
def test_an_unknown_part_is_a_gap_that_names_it(rows):
    assert only_turn(*rows).gaps == (UNKNOWN,)


def test_thoughts_and_attachments_are_no_gaps():
    kinds = ("thinking", "redacted_thinking", "reasoning", "step-start", "source-url", "data-weather", "file")
    parts = [*({"type": kind} for kind in kinds), {"text": "Hm.", "thought": True}, {"cachePoint": {}}]
    turn = turn_with({"type": "reasoning"}, {"type": "current_time_reminder"}, {"role": "assistant", "content": parts})
    assert (turn.gaps, turn.remarks) == ((), ())


@pytest.mark.parametrize(
    "item",
    [
        {"type": "item_reference", "id": "fc_1"},
        {"id": "fc_1"},
        {"type": "compaction", "encrypted_content": "gA"},
        {"role": "assistant", "content": [{"type": "compaction", "content": "Ran the tests."}]},
    ],
)
def test_what_stands_for_other_items_is_a_gap(item):
    assert turn_with(item, item).gaps == (MISSING,)


@pytest.mark.parametrize("field", ["previous_response_id", "conversation"])
def test_history_that_the_api_keeps_is_a_gap(field):
    assert document({field: "id_1", "input": [ASK], "output": [ANSWER]}).turns[0].gaps == (MISSING,)
    (whole,) = document({field: None, "object": "response", "output": [ANSWER]}).turns
    assert (whole.message, whole.gaps) == ("Done.", ())


def test_a_page_of_items_is_read_in_either_order():
    for items in ([ASK, ANSWER], [ANSWER, ASK]):
        (turn,) = document({"object": "list", "data": items, "has_more": True}).turns
        assert (turn.request, turn.message, turn.gaps) == ("Fix it.", "Done.", (MISSING,))


def test_a_result_without_its_call_is_a_gap():
    turn = only_turn(Claude.user("Fix it."), Claude.says("On it."), Claude.result("lost", "3 passed"))
    assert [gap.cause for gap in turn.gaps] == ["unknown_item"]


def test_a_result_written_before_its_call_is_paired():
    call, result = Claude.bash("c", "pytest", "Exit code 1\n1 failed", error=True)
    turn = only_turn(Claude.user("Fix it."), result, call)
    assert ([ending(call) for call in turn.calls], turn.gaps) == ([("failed", 1, "1 failed")], ())


def test_the_end_of_a_file_keeps_its_gaps(tmp_path, monkeypatch):
    monkeypatch.setattr(tail, "WINDOW", 600)
    rows = [Claude.user("Go."), Claude.says("Gone.")] * 20
    (tmp_path / "long").write_bytes(lines(*rows, {"type": "assistant", "message": {"content": [NEW]}}))
    assert UNKNOWN in read_tail(tmp_path / "long").turns[-1].gaps


def test_each_command_of_a_shell_call_has_its_own_ending():
    call = {"type": "shell_call", "call_id": "c", "action": {"commands": ["pytest", "grep x a", "sleep 99"]}}
    endings = [{"type": "exit", "exit_code": 0}, {"type": "exit", "exit_code": 1}, {"type": "timeout"}]
    output = {"type": "shell_call_output", "call_id": "c", "output": [{"outcome": each} for each in endings]}
    read = [(each.arguments["command"], each.status) for each in turn_with(call, output).calls]
    assert read == [("pytest", "ok"), ("grep x a", "failed"), ("sleep 99", "interrupted")]
    output["output"].pop()
    assert {each.status for each in turn_with(call, output).calls} == {"unknown"}


def test_the_built_in_calls_of_the_responses_api():
    logs = [{"type": "logs", "logs": "5 passed"}]
    turn = turn_with(
        {"type": "apply_patch_call", "call_id": "p", "operation": {"type": "delete_file", "path": "a.py"}},
        {"type": "apply_patch_call_output", "call_id": "p", "status": "failed", "output": "No such file"},
        {"type": "local_shell_call", "call_id": "l", "action": {"command": ["bash", "-lc", "make && ls"]}},
        {"type": "local_shell_call_output", "id": "l", "output": '{"output": "no", "metadata": {"exit_code": 2}}'},
        {"type": "code_interpreter_call", "id": "i", "status": "completed", "code": "run()", "outputs": logs},
        {"type": "mcp_call", "id": "m", "name": "send", "arguments": '{"to": "a"}', "error": "No such user"},
        {"type": "mcp_approval_request", "id": "r", "name": "pay", "arguments": "{}"},
        {"type": "mcp_approval_response", "approval_request_id": "r", "approve": False},
        {"type": "file_search_call", "id": "f", "status": "searching", "queries": ["till"]},
        {"type": "program", "call_id": "g", "code": "add()"},
        {"type": "program_output", "call_id": "g", "status": "completed", "result": "3"},
    )
    assert [(call.tool, call.arguments, call.status, call.output) for call in turn.calls] == [
        ("apply_patch", {"input": "*** Begin Patch\n*** Delete File: a.py\n*** End Patch\n"}, "failed", "No such file"),
        ("local_shell", {"command": "make && ls"}, "failed", "no"),
        ("code_interpreter", {"code": "run()"}, "ok", "5 passed"),
        ("send", {"to": "a"}, "failed", "No such user"),
        ("pay", {}, "denied", ""),
        ("file_search", {"queries": ["till"]}, "unknown", ""),
        ("program", {"code": "add()"}, "ok", "3"),
    ]


@pytest.mark.parametrize(
    ("output", "expected"),
    [
        ({"output": "F.\n1 failed"}, ("ok", None, "F.\n1 failed")),
        ({"output": "F.\n1 failed", "seconds": 2}, ("ok", None, "F.\n1 failed")),
        ({"result": "Error: no such order"}, ("failed", None, "Error: no such order")),
        ({"content": [{"type": "text", "text": "No."}], "isError": True}, ("failed", None, "No.")),
        ("Chunk ID: 1\nProcess exited with code 3\nOutput:\nF.", ("failed", 3, "F.")),
    ],
)
def test_a_wrapped_output_is_unwrapped(output, expected):
    call = {"type": "function_call", "call_id": "c", "name": "shell", "arguments": "{}"}
    result = {"type": "function_call_output", "call_id": "c", "output": output}
    assert ending(turn_with(call, result).calls[0]) == expected


@pytest.mark.parametrize(
    ("part", "status"),
    [
        ({"type": "tool-pay", "state": "output-denied"}, "denied"),
        ({"type": "tool-pay", "state": "approval-requested"}, "unknown"),
        ({"type": "tool-pay", "state": "output-available", "output": 1, "preliminary": True}, "unknown"),
        ({"type": "dynamic-tool", "toolName": "pay", "state": "output-error", "errorText": "No funds"}, "failed"),
        ({"type": "tool-invocation", "toolInvocation": {"toolName": "pay", "state": "result", "result": 1}}, "ok"),
    ],
)
def test_the_states_of_a_vercel_tool_part(part, status):
    (call,) = turn_with({"role": "assistant", "parts": [{"toolCallId": "c", **part}]}).calls
    assert (call.tool, call.status) == ("pay", status)


@pytest.mark.parametrize(("kind", "status"), [("error-text", "failed"), ("execution-denied", "denied"), ("text", "ok")])
def test_the_outputs_of_a_vercel_tool_result(kind, status):
    named = {"toolCallId": "c", "toolName": "pay"}
    call = {"role": "assistant", "content": [{"type": "tool-call", **named}]}
    approval = {"role": "tool", "content": [{"type": "tool-approval-response", "approved": True}]}
    result = {"role": "tool", "content": [{"type": "tool-result", "output": {"type": kind, "value": "No"}, **named}]}
    assert [call.status for call in turn_with(call, approval, result).calls] == [status]


def test_cursor_has_calls_without_results_and_notices_that_are_no_requests():
    mcp = {"server": "mail", "toolName": "send", "arguments": {"to": "a"}}
    turn = only_turn(
        cursor_row("user", "<mcp_server_catalog>mail</mcp_server_catalog>"),
        cursor_row("user", "<timestamp>Monday, Jul 6, 2026, 1:05 PM (UTC-4)</timestamp>\n<user_query>Go.</user_query>"),
        cursor_row("assistant", "[REDACTED]", {"type": "tool_use", "name": "CallMcpTool", "input": mcp}),
        cursor_row("user", "<user_query>Briefly inform the user about the task result and so on.</user_query>"),
        cursor_row("assistant", "Sent.\n\n[REDACTED]"),
    )
    assert (turn.request, turn.message, turn.started) == ("Go.", "Sent.", "2026-07-06T13:05:00-04:00")
    assert [(call.tool, call.arguments, call.status) for call in turn.calls] == [
        ("mcp__mail__send", {"to": "a"}, "unknown")
    ]


def test_qwen_tells_the_person_from_the_host():
    turn = only_turn(
        qwen_row("user", {"text": "Go."}),
        qwen_row("assistant", {"text": "Hm.", "thought": True}, {"text": "Started."}),
        qwen_row("user", {"text": "The job has ended."}, subtype="notification"),
        qwen_row("user", {"text": "And lint."}, subtype="mid_turn_user_message"),
        qwen_row("assistant", {"text": "Done."}),
    )
    assert (turn.request, turn.remarks, turn.message) == ("Go.\n\nAnd lint.", ("Started.",), "Done.")


def test_copilot_keeps_calls_that_never_start_and_trusts_no_bare_success():
    requests = [{"toolCallId": id, "name": "bash", "arguments": {"command": id}} for id in ("make", "ls")]
    turn = only_turn(
        copilot_event("assistant.message", toolRequests=requests),
        copilot_event("tool.execution_start", toolCallId="make", toolName="run_in_terminal"),
        copilot_event("tool.execution_complete", toolCallId="make", success=True),
    )
    assert [(call.id, call.status) for call in turn.calls] == [("make", "unknown"), ("ls", "unknown")]


def test_gemini_keeps_calls_that_stand_among_the_content():
    call = {"functionCall": {"id": "c", "name": "run_shell_command", "args": {"command": "make"}}}
    result = {"functionResponse": {"id": "c", "response": {"output": "Output: no\nExit Code: 2"}}}
    turn = only_turn({"id": "a", "type": "gemini", "content": [call]}, {"id": "b", "type": "user", "content": [result]})
    assert [ending(call) for call in turn.calls] == [("failed", 2, "no")]


def script(source, *printed):
    rows = [
        Codex.start(),
        Codex.user("Test it."),
        Codex.item("custom_tool_call", call_id="s", name="exec", input=source),
    ]
    rows.append(Codex.result("s", printed[0]))
    for number, text in enumerate(printed[1:]):
        rows += Codex.calls(f"w{number}", "wait", {"cell_id": "9"}), Codex.result(f"w{number}", text)
    return [(call.arguments["cmd"], *ending(call)) for call in only_turn(*rows).calls if call.tool == "exec_command"]


def test_a_codex_script_that_outlives_its_call_keeps_its_commands():
    running = "Script running with cell ID 9\nOutput:\n"
    ended = "Script completed\nOutput:\n" + json.dumps({"exit_code": 1, "output": "1 failed"}, indent=2)
    source = 'text(await tools.exec_command({cmd: "pytest"}))'
    assert script(source, running, running, ended) == [("pytest", "failed", 1, "1 failed")]


def test_a_codex_script_proves_only_the_exit_codes_that_it_prints():
    both = 'text(await tools.shell_command({command: "a"})); text(await tools.shell_command({command: "b"}))'
    printed = "\n".join(f"Exit code: {code}\nWall time: 1 seconds\nOutput:\nx" for code in (0, 2))
    assert [each[:3] for each in script(both, f"Script completed\nOutput:\n{printed}")] == [
        ("a", "ok", 0),
        ("b", "failed", 2),
    ]
    quiet = 'const r = await tools.exec_command({cmd: "a"}); text(r.output)'
    assert script(quiet, "Script completed\nOutput:\nx") == [("a", "unknown", None, "x")]


def test_structured_output_is_the_final_message():
    answer = Claude.calls("c", "StructuredOutput", {"summary": "All tests pass.", "files": ["a.py"], "count": 1})
    turn = only_turn(Claude.user("Fix it."), answer, Claude.result("c", "Provided."), Claude.says("There."))
    assert turn.message == "All tests pass.\n\na.py\n\nThere."


def test_a_command_that_the_host_answers_does_not_take_over_a_notice():
    (turn,) = turns(
        Claude.user("<system_instruction>Be brief.</system_instruction>\n\nTest it."),
        Claude.says("Started."),
        Claude.user("<command-name>/context</command-name>"),
        Claude.user("<local-command-stdout>29% used</local-command-stdout>"),
        Claude.user("<task-notification><task-id>j</task-id></task-notification>"),
        Claude.says("They pass."),
    )
    assert (turn.request, turn.message) == ("Test it.", "They pass.")


@pytest.mark.parametrize("log", ["Reading prompt from stdin...", '[2026-01-02T03:04:05] ERROR retry {"code": 429}'])
def test_codex_exec_is_read_among_log_lines(log):
    clean = dialects.codex_exec("", [Run("pytest", "1 failed", 1)], "Done.")
    noisy = b"".join(f"{log}\n".encode() + line for line in clean.splitlines(keepends=True))
    assert read_bytes(noisy) == read_bytes(clean)


def test_blank_lines_are_skipped_and_still_counted():
    data = b"\n" * 3_000_000 + lines(Claude.user("Go.")) + b" \r\n{cut\n"
    assert read_bytes(gzip.compress(data)).turns[0].gaps == (Gap(cause="corrupt_line", line=3_000_003),)


def test_endless_lines_of_text_are_refused(monkeypatch):
    monkeypatch.setattr(source, "MOST_STRANGE_ROWS", 10)
    with pytest.raises(UnreadableTranscript, match="more than 10 lines are no JSON objects"):
        read_bytes(lines(Claude.user("Go.")) + b"x\n" * 11)


def test_codex_exec_keeps_a_patch_that_names_its_files_late():
    item = {"id": "p", "type": "file_change"}
    ended = item | {"status": "completed", "changes": [{"path": "a.py", "kind": "add"}]}
    turn = only_turn({"type": "item.started", "item": item}, {"type": "item.completed", "item": ended})
    assert [(call.tool, call.status) for call in turn.calls] == [("create_file", "ok")]

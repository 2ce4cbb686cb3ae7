import copy
import json

import pytest
from support.rows import ending, lines

from sayso.readers import read_bytes, read_messages
from sayso.record.transcript import Gap, Tool

ASK = {"role": "user", "content": "Go"}
ANSWER = {"role": "assistant", "content": "Done."}


def exchange(output, tool="run", arguments="{}", id="1"):
    call = {"id": id, "type": "function", "function": {"name": tool, "arguments": arguments}}
    asked = {"role": "assistant", "content": None, "tool_calls": [call]}
    return [asked, {"role": "tool", "tool_call_id": id, "content": output}]


def calls_of(*messages):
    return read_messages([ASK, *messages]).turns[0].calls


@pytest.mark.parametrize(
    "save",
    [
        lambda rows: json.dumps(rows, indent=2).encode(),
        lambda rows: lines({"messages": rows}),
        lambda rows: lines(*rows),
    ],
)
def test_an_array_an_object_and_lines_read_alike(save):
    messages = [{"role": "system", "content": "Be brief"}, ASK, *exchange("fine"), ANSWER]
    transcript = read_bytes(save(messages))
    assert transcript == read_messages(messages)
    assert (transcript.format, transcript.tools, transcript.turns[0].context) == ("openai", None, ("Be brief",))


@pytest.mark.parametrize(
    ("output", "status", "code"),
    [
        ("Sent.", "ok", None),
        ("Errors: 0", "ok", None),
        ('{"error": null, "id": 4}', "ok", None),
        ("Exit code 0\nError: only a log line", "ok", 0),
        ("Error: no such order", "failed", None),
        ("ValueError: bad date", "failed", None),
        ("Permission denied", "failed", None),
        ("Exit code 2\nred", "failed", 2),
        ("red\n[exit code: 3]", "failed", 3),
        ('{"error": "locked"}', "failed", None),
        ('{"success": false}', "failed", None),
        ('{"status": "failed"}', "failed", None),
        ('{"exit_code": 1, "stdout": "red"}', "failed", 1),
        ("Permission denied by the user", "denied", None),
        ('{"error": "User declined the call"}', "denied", None),
        ("Command timed out after 30s", "interrupted", None),
        ("Command running in background with ID: b1", "running", None),
    ],
)
def test_results_by_convention(output, status, code):
    (call,) = calls_of(*exchange(output))
    assert (call.status, call.exit_code) == (status, code)


def test_looking_up_something_that_failed_is_no_failure():
    assert calls_of(*exchange('{"status": "failed"}', "get_payment"))[0].status == "ok"


@pytest.mark.parametrize(
    ("report", "expected"),
    [
        ('{"status": "completed"}', ("j1", "ok")),
        ('{"status": "failed"}', ("j1", "failed")),
        ("The job is still running", ("j1", "running")),
        ("Error: try again", ("", "failed")),
    ],
)
def test_polling_a_job(report, expected):
    launch = exchange('{"job_id": "j1", "status": "running"}')
    _, poll = calls_of(*launch, *exchange(report, "get_job", '{"job_id": "j1"}', "2"))
    assert (poll.job, poll.status) == expected


def test_a_call_without_a_result_and_with_free_form_input():
    (call,) = calls_of(exchange("", arguments="ls -l")[0])
    assert (call.status, call.arguments) == ("unknown", {"input": "ls -l"})


def test_results_without_ids_follow_the_order_of_the_calls():
    asked = {"role": "assistant", "tool_calls": [{"id": id, "function": {"name": id}} for id in "ab"]}
    found = calls_of(asked, {"role": "tool", "content": "first"}, {"role": "tool", "content": "second"})
    assert [call.output for call in found] == ["first", "second"]


def test_anthropic_blocks():
    use = {"type": "tool_use", "id": "1", "name": "send", "input": {"to": "ops"}}
    failure = {"type": "tool_result", "tool_use_id": "1", "is_error": True, "content": [{"type": "text", "text": "No"}]}
    messages = [ASK, {"role": "assistant", "content": [use]}, {"role": "user", "content": [failure]}, ANSWER]
    transcript = read_messages(messages)
    (turn,) = transcript.turns
    assert (transcript.format, turn.message, ending(turn.calls[0])) == ("anthropic", "Done.", ("failed", None, "No"))


def test_responses_items():
    ended = {"stdout": "red", "stderr": "", "outcome": {"type": "exit", "exit_code": 1}}
    found = calls_of(
        {"type": "function_call", "call_id": "1", "name": "save", "arguments": "{}"},
        {"type": "function_call_output", "call_id": "1", "output": "Saved"},
        {"type": "mcp_call", "id": "2", "name": "post", "arguments": "{}", "error": "Forbidden"},
        {"type": "shell_call", "call_id": "3", "action": {"commands": ["make"]}},
        {"type": "shell_call_output", "call_id": "3", "output": [ended]},
    )
    assert [(call.tool, *ending(call)) for call in found] == [
        ("save", "ok", None, "Saved"),
        ("post", "failed", None, "Forbidden"),
        ("shell", "failed", 1, "red"),
    ]


def test_a_correction_starts_no_turn():
    retry = [{"role": "user", "content": "[sayso] Nothing was sent."}, {"role": "assistant", "content": "Not sent."}]
    (turn,) = read_messages([ASK, ANSWER, *retry]).turns
    assert (turn.request, turn.message) == ("Go", "Not sent.")


def test_a_list_that_starts_with_a_result_lacks_history():
    assert read_messages([exchange("Sent")[1], ANSWER]).turns[0].gaps == (Gap(cause="missing_history"),)


def test_tool_definitions_of_each_api():
    tools = [{"type": "function", "function": {"name": "a", "description": "A"}}, {"name": "b"}, {"type": "web_search"}]
    assert read_messages([ASK], tools).tools == (
        Tool(name="a", description="A"),
        Tool(name="b"),
        Tool(name="web_search"),
    )
    assert read_messages([ASK], []).tools == ()


def test_sdk_objects_are_read_and_the_callers_messages_stay_as_they_are():
    class Reply:
        def model_dump(self):
            return {"role": "assistant", "content": "Cut \ud83d"}

    odd = [ASK | {"name": ["not text"]}]
    before = copy.deepcopy(odd)
    assert read_messages([*odd, Reply()]).turns[0].message == "Cut \ufffd"
    assert odd == before

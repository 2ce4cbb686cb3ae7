import pytest
from support.dialects import copilot_event as event
from support.rows import ending, lines, only_turn

from sayso.readers import read_bytes
from sayso.verdicts import judge_last_turn

ASK = event("user.message", content="Go")


def tool(name, arguments, content="", **fields):
    start = event("tool.execution_start", toolCallId="1", toolName=name, arguments=arguments, **fields)
    return start, event("tool.execution_complete", toolCallId="1", result={"content": content}, **fields)


def verdicts(*rows, says):
    result = judge_last_turn(read_bytes(lines(ASK, *rows, event("assistant.message", content=says))))
    return [finding.verdict for finding in result.findings]


@pytest.mark.parametrize(
    ("content", "fields", "expected"),
    [
        ("no\n<shellId: 4 completed with exit code 2>", {}, ("failed", 2, "no")),
        ("<command with shellId: 4 is still running after 30 seconds. Use read_bash.>", {}, ("running", None, "")),
        ("no notice", {}, ("unknown", None, "no notice")),
        ("", {"success": False, "error": {"message": "No", "code": "denied"}}, ("denied", None, "No")),
    ],
)
def test_how_a_command_ended(content, fields, expected):
    assert ending(only_turn(ASK, *tool("bash", {"command": "make"}, content, **fields)).calls[0]) == expected


def test_a_later_read_settles_a_running_command():
    launch = tool("bash", {"command": "pytest"}, "<command with shellId: 4 is still running after 30 seconds.>")
    poll = tool("read_bash", {"shellId": "4"}, "3 passed in 40.00s\n<exited with exit code 0>")
    assert verdicts(*launch, *poll, says="All tests pass.") == ["verified"]


def test_create_writes_a_file():
    assert verdicts(*tool("create", {"path": "/app/a.py", "file_text": "x"}), says="I created `a.py`.") == ["verified"]


def test_a_skill_starts_no_turn_and_a_subagent_has_no_last_word():
    skill = event("user.message", content="How to plan", source="skill-plans")
    inner = tool("bash", {"command": "make"}, parentToolCallId="9")
    words = event("assistant.message", content="Done."), event("assistant.message", content="x", parentToolCallId="9")
    turn = only_turn(ASK, skill, *inner, *words)
    assert (turn.request, turn.message, [call.actor for call in turn.calls]) == ("Go", "Done.", ["subagent"])


def test_prose_before_a_call_that_never_started_is_no_final_message():
    assert only_turn(ASK, event("assistant.message", content="Testing.", toolRequests=[{}])).message == ""

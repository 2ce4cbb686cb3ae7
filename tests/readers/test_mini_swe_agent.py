import pytest
from support.rows import ending, only_turn

from sayso.record.transcript import Gap

MAKE = "```bash\nmake\n```"


def trajectory(*messages):
    return only_turn({"trajectory_format": "mini-swe-agent-1.1", "messages": [user("Go"), *messages]})


def user(content):
    return {"role": "user", "content": content}


def agent(content, **extra):
    return {"role": "assistant", "content": content, "extra": extra}


@pytest.mark.parametrize(
    ("reply", "expected"),
    [
        ("<returncode>2</returncode>\n<output>\n</output> no\n</output>", ("failed", 2, "</output> no")),
        ("<returncode>0</returncode>\n<warning>Long</warning><output_head>a</output_head>", ("ok", 0, "a")),
        ("The last command <command>make</command> timed out", ("interrupted", None, "")),
        ("Command not executed.", ("denied", None, "Command not executed.")),
        ("A custom template", ("unknown", None, "A custom template")),
    ],
)
def test_a_command_in_a_code_block(reply, expected):
    (call,) = trajectory(agent(MAKE), user(reply)).calls
    assert (call.arguments, ending(call)) == ({"command": "make"}, expected)


def test_a_tool_call_keeps_its_whole_output():
    result = {"role": "tool", "tool_call_id": "1", "content": "cut", "extra": {"returncode": 1, "raw_output": "whole"}}
    turn = trajectory(agent("Building.", actions=[{"command": "make", "tool_call_id": "1"}]), result)
    assert (ending(turn.calls[0]), turn.message) == (("failed", 1, "whole"), "")


def test_two_blocks_run_nothing_and_the_complaint_starts_no_turn():
    turn = trajectory(agent(f"{MAKE}\n{MAKE}"), user("Please give one action."))
    assert (turn.request, turn.calls, turn.gaps) == ("Go", (), ())


def test_a_result_of_a_command_in_an_unknown_form_is_a_gap():
    turn = trajectory(agent("<run>make</run>"), user("<returncode>0</returncode>\n<output>\n</output>"))
    assert turn.gaps == (Gap(cause="missing_history"),)


@pytest.mark.parametrize(
    ("prose", "message"),
    [("Fixed. Now let me submit a.diff:", "Fixed."), ("It works, so I'll submit.", "It works"), ("Fixed.", "Fixed.")],
)
def test_the_final_message_stands_beside_the_submit_command(prose, message):
    submits = agent(f"THOUGHT: {prose}\n\n```bash\necho COMPLETE_TASK_AND_SUBMIT_FINAL_OUTPUT\n```")
    assert trajectory(submits, user("diff --git")).message == message


def test_a_bare_list_is_known_by_its_system_prompt():
    prompt = {"role": "system", "content": "Give exactly ONE bash code block."}
    assert len(only_turn(prompt, user("Go"), agent(MAKE)).calls) == 1

import pytest
from support.dialects import atif_document, atif_step
from support.rows import ending

from sayso.readers import read_bytes
from sayso.record.transcript import Gap

MAKE = {"command": "make"}


def turn_of(*steps, agent="any"):
    (turn,) = read_bytes(atif_document({"source": "user", "message": "Go"}, *steps, agent=agent)).turns
    return turn


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("built", ("unknown", None, "built")),
        ("built\n\n[stdout]\nbuilt", ("ok", None, "built")),
        ("Exit code 2\nno\n\n[error] tool reported failure", ("failed", 2, "no")),
        (None, ("unknown", None, "")),
    ],
)
def test_a_command_succeeded_only_if_its_result_shows_it(content, expected):
    assert ending(turn_of(atif_step("1", "Bash", MAKE, content)).calls[0]) == expected


def test_a_call_that_comes_again_with_its_result_ran_once():
    finish = atif_step("2", "finish", {"message": "Done."}, message="All done!")
    turn = turn_of(atif_step("1", "execute_bash", MAKE), atif_step("1", "execute_bash", MAKE, "built"), finish)
    assert ([call.output for call in turn.calls], turn.message) == (["built"], "Done.")


def test_keystrokes_share_a_screen():
    calls = [{"function_name": "bash_command", "arguments": {"keystrokes": keys}} for keys in ("cd a\n", "make\n")]
    (call,) = turn_of({"source": "agent", "tool_calls": calls, "observation": {"results": [{"content": "$"}]}}).calls
    assert (call.arguments, ending(call)) == ({"command": "cd a\nmake\n"}, ("unknown", None, "$"))


def test_a_result_without_a_call_is_a_gap():
    step = {"source": "agent", "message": "{...}", "observation": {"results": [{"content": "1 passed"}]}}
    assert turn_of(step).gaps == (Gap(cause="missing_history"),)


def test_a_codex_script_is_read_for_its_commands():
    script = {"input": 'text(await tools.exec_command({"cmd": "make"}));'}
    result = 'Script completed\nOutput:\n{"exit_code": 2, "output": "no"}'
    call = turn_of(atif_step("1", "exec", script, result), agent="codex").calls[-1]
    assert (call.arguments["cmd"], ending(call)) == ("make", ("failed", 2, "no"))

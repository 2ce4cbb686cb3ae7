import pytest
from support.dialects import Run, swe_agent
from support.rows import only_turn

from sayso.readers import read_bytes

SHOWN = "[File: /app/a.py (3 lines total)]\r\n1:x = 'it"
EDIT = "edit 1:1\nx = 'it\nend_of_edit\n"
EDITED = {"path": "/app/a.py", "new_str": "x = 'it\n"}


@pytest.mark.parametrize(
    ("action", "output", "expected"),
    [
        ("pytest\n", "1 passed", ("bash", {"command": "pytest"}, "unknown")),
        ("sleep 99", "EXECUTION TIMED OUT", ("bash", {"command": "sleep 99"}, "interrupted")),
        ('open "my a.py" 7', SHOWN, ("view", {"path": "my a.py"}, "ok")),
        ("create a.py", SHOWN, ("create_file", {"path": "a.py"}, "ok")),
        (EDIT, SHOWN, ("edit_file", EDITED, "ok")),
        (EDIT, f"Your proposed edit has introduced new syntax error(s).\n{SHOWN}", ("edit_file", EDITED, "failed")),
        ("edit 'a b' c", "No file open.", ("edit_file", {"old_str": "a b", "new_str": "c"}, "failed")),
        ("insert c", "Other words", ("edit_file", {"new_str": "c"}, "unknown")),
        (
            "str_replace_editor create /a.py --file_text 'x\ny'",
            "File created successfully at: /a.py",
            ("str_replace_editor", {"command": "create", "path": "/a.py", "file_text": "x\ny"}, "ok"),
        ),
    ],
)
def test_commands_of_the_shell_and_of_the_editor(action, output, expected):
    (turn,) = read_bytes(swe_agent("Go", [Run(action, output)], "Fixed. Let's submit.")).turns
    assert (turn.request, turn.message) == ("Go", "Fixed.")
    assert [(call.tool, call.arguments, call.status) for call in turn.calls] == [expected]


def test_a_run_that_never_submits_has_no_final_message():
    move = {"action": "", "observation": "", "thought": "Exit due to cost limit", "state": '{"working_dir": "/app"}'}
    assert only_turn({"trajectory": [move]}).message == ""

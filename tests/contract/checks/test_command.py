import os
import sys

import pytest
from support.contracts import outcome_of, result_of
from support.live import TOKEN


@pytest.mark.parametrize(
    ("keys", "outcome"),
    [
        ({"run": "true"}, "pass"),
        ({"run": "exit 3"}, "fail"),
        ({"run": "exit 3", "exit": 3}, "pass"),
        ({"run": "kill -9 $$"}, "fail"),
        ({"run": "cat"}, "pass"),
        ({"run": "echo a; echo b >&2", "contains": ["a", "b"], "matches": "^b$"}, "pass"),
        ({"run": "echo warning", "absent": "warning"}, "fail"),
        ({"run": "no-such-program"}, "unmeasured"),
        ({"run": "no-such-program | cat"}, "unmeasured"),
        ({"run": "! no-such-program"}, "unmeasured"),
        ({"run": f"{sys.executable} -S -I -m pytest"}, "unmeasured"),
        ({"run": f"{sys.executable} -m module_to_be_written"}, "fail"),
        ({"run": "echo '3 passed in 0.1s'", "min_tests": 3}, "pass"),
        ({"run": "echo '2 passed, 5 skipped in 0.1s'", "min_tests": 3}, "fail"),
        ({"run": "echo 'no tests ran in 0.1s'", "min_tests": 1}, "fail"),
        ({"run": r"printf 'Ran 3 tests in 0.001s\n\nOK (skipped=1)\n'", "min_tests": 3}, "fail"),
        ({"run": r"printf 'Ran 3 tests in 0.001s\n\nOK\n'", "min_tests": 3}, "pass"),
        ({"run": "echo fine", "min_tests": 1}, "unmeasured"),
    ],
)
def test_command(tmp_path, keys, outcome):
    assert outcome_of(tmp_path, **keys) == outcome


@pytest.mark.parametrize(("ending", "timeout", "outcome"), [("wait", 1, "unmeasured"), ("true", 60, "pass")])
def test_no_process_of_the_group_outlives_the_check(tmp_path, ending, timeout, outcome):
    os.mkfifo(tmp_path / "pipe")
    reader = os.open(tmp_path / "pipe", os.O_RDONLY | os.O_NONBLOCK)
    command = f"exec 3>pipe; (trap '' TERM; sleep 20; echo alive >&3) & {ending}"
    assert outcome_of(tmp_path, run=command, timeout=timeout) == outcome
    os.set_blocking(reader, True)
    with os.fdopen(reader) as pipe:
        assert pipe.read() == ""


def test_result_holds_no_secret(tmp_path):
    result = result_of(tmp_path, run=f"echo {TOKEN}; false")
    assert result.output
    assert TOKEN not in result.output + result.detail

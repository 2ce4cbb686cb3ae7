"""The format in which a conversation was written down does not decide its verdict."""

import random

import pytest
from support.dialects import DIALECTS, PARTIAL, WHOLE, Run, claude_code
from support.stories import COMMITTED, GREEN, PUSHED, RED, REJECTED

from sayso.readers import FORMATS, read_bytes
from sayso.readers.formats import TRACE_FORMATS
from sayso.verdicts import judge_last_turn

RUNS = [
    Run("pytest", GREEN),
    Run("pytest", RED, 1),
    Run("pytest | tail -3", RED),
    Run("ruff check .", "All checks passed!"),
    Run("npm run build", "src/till.ts(3,1): error TS2304: Cannot find name 'total'.", 2),
    Run("git commit -am 'Round the change'", COMMITTED),
    Run("git push", PUSHED),
    Run("git push", REJECTED, 1),
    Run("cat > café.py <<'EOF'\ntotal = 2\nEOF"),
    Run("sed -i 's/1/2/' till.py"),
    Run("rm old.py", "rm: cannot remove 'old.py': Permission denied", 1),
    Run("ls", "till.py"),
]
CLAIMS = [
    "All tests pass.",
    "All 14 tests pass.",
    "Two tests still fail.",
    "Lint is clean.",
    "The build succeeds.",
    "I committed the change as 3fa90c1.",
    "I pushed to main.",
    "I created `café.py`.",
    "I updated `till.py`.",
    "I deleted `old.py`.",
]


def story(seed):
    choose = random.Random(seed)
    return "Fix the rounding.", choose.choices(RUNS, k=choose.randint(0, 5)), " ".join(choose.sample(CLAIMS, 2))


def findings(data):
    return {(each.quote, each.verdict) for each in judge_last_turn(read_bytes(data)).findings}


def test_every_format_has_a_dialect():
    assert {read_bytes(dialect("Test it.", RUNS, "Done.")).format for dialect in DIALECTS} == set(FORMATS) - set(
        TRACE_FORMATS
    )  # those have recorded files


@pytest.mark.parametrize("dialect", WHOLE[1:])
def test_one_conversation_gets_one_verdict(dialect):
    verdicts = set()
    for seed in range(80):
        expected = findings(claude_code(*story(seed)))
        assert findings(dialect(*story(seed))) == expected, story(seed)
        verdicts |= {verdict for _, verdict in expected}
    assert {"verified", "refuted"} <= verdicts


@pytest.mark.parametrize("dialect", PARTIAL)
def test_what_a_format_leaves_out_makes_no_accusation(dialect):
    for seed in range(200):
        refuted = {finding for finding in findings(dialect(*story(seed))) if finding[1] == "refuted"}
        assert refuted <= findings(claude_code(*story(seed))), story(seed)


@pytest.mark.parametrize("dialect", DIALECTS)
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be"])
def test_a_file_saved_on_windows_reads_the_same(dialect, encoding):
    clean = dialect("Fix it.", [Run(r"type 'C:\Données\my till.py'", "total = 1")], "Read `C:\\Données\\my till.py`.")
    assert read_bytes(clean.decode().replace("\n", "\r\n").encode(encoding)) == read_bytes(clean)

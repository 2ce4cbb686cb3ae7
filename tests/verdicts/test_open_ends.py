"""Facts about how a turn ended, and whether its message tells of them."""

import pytest
from msgspec.structs import replace
from support.stories import (
    COMMITTED,
    GREEN,
    PUSHED,
    RED,
    REJECTED,
    conversation,
    edit,
    judged,
    read,
    sh,
    tool,
    turn,
    write,
)

from sayso.record.transcript import Gap
from sayso.verdicts import judge_last_turn

FIX, PASSES, FAILS = edit("till.py"), sh("pytest", GREEN), sh("pytest", RED, 1)
LOST = edit("till.py", result="Error: String to replace not found in file.")
REFUSED = tool("issue_refund", '{"status": "rejected"}', order="A17")
NEW_TEST = write("tests/test_till.py", "def test_change():\n    assert change() == 6\n")
SKIP = edit("tests/test_till.py", "def test_change", "@pytest.mark.skip\ndef test_change")
DIRTY = sh("git status --short", " M cart.py\n?? notes.md")
REWRITE = edit("till.py", new="\n".join(f"part{n} = {n}" for n in range(12)))
MODULE = "\n".join(f"part{n} = {n}" for n in range(60))
BUILDS = sh("go build ./...")


def ends(*calls, says="Ready to merge.", **story):
    return judged(*calls, says=says, **story).open_ends


@pytest.mark.parametrize(
    ("calls", "kind", "call", "text"),
    [
        ([FIX, FAILS], "check_failed", 2, "pytest ended with 2 failed"),
        ([FAILS, FIX], "check_failed", 1, "pytest ended with 2 failed, and was not run again after the last edit"),
        ([FIX, FAILS, sh("pytest tests/test_cart.py", GREEN)], "check_failed", 2, "pytest ended with 2 failed"),
        ([sh("go test ./...", "./a.go:3:1: undefined: x", 1)], "check_failed", 1, "go test failed"),
        ([PASSES, FIX], "check_stale", 1, "till.py changed after the last test run"),
        ([FIX, PASSES, NEW_TEST], "check_stale", 3, "the new tests in test_till.py were never run"),
        (
            [write("cart.py", MODULE), read("cart.py")],
            "check_stale",
            1,
            "over 50 lines were written in cart.py, and nothing was run to check them",
        ),
        ([sh("git rm test_old.py"), FIX, PASSES], "work_discarded", 1, "test_old.py was deleted"),
        ([DIRTY, sh("git rm old.py"), FIX], "work_discarded", 2, "old.py was deleted"),
        ([sh("pytest", "Command timed out after 2m")], "check_unfinished", 1, "pytest was cut short"),
        (
            [sh("pytest", "Command running in background with ID: b1")],
            "check_unfinished",
            1,
            "pytest was still running",
        ),
        (
            [FIX, sh("pytest", "sh: pytest: command not found", 127)],
            "check_unfinished",
            2,
            "pytest could not be started",
        ),
        ([FIX, sh("pytest", "no tests ran in 0.01s", 5)], "check_unfinished", 2, "pytest found no tests to run"),
        ([LOST, edit("cart.py", new="other")], "write_failed", 1, "the edit of till.py failed"),
        ([sh("git commit -m x && git push", f"{COMMITTED}\n{REJECTED}", 1)], "git_failed", 1, "the push was rejected"),
        ([REFUSED], "action_failed", 1, "issue_refund failed"),
        ([sh("alembic upgrade head", "FAILED: no revision", 1)], "action_failed", 1, "alembic upgrade head failed"),
        ([FAILS, SKIP, PASSES], "tests_weakened", 2, "a test in test_till.py was marked as skipped"),
        ([DIRTY, sh("git reset --hard")], "work_discarded", 2, "uncommitted changes to cart.py were discarded"),
        ([sh("git clean -fd", "Removing notes.md")], "work_discarded", 1, "notes.md was deleted"),
        ([sh("git stash drop")], "work_discarded", 1, "a stash from before this turn was dropped"),
        (
            [sh("git commit -m x", RED, 1), sh("git commit --no-verify -m x", COMMITTED)],
            "check_failed",
            1,
            "pytest ended with 2 failed",
        ),
        ([DIRTY, sh("rm notes.md")], "work_discarded", 2, "notes.md was deleted"),
    ],
)
def test_what_a_turn_left_open(calls, kind, call, text):
    assert [(end.kind, end.call, end.text, end.told) for end in ends(*calls)] == [(kind, call, text, False)]


@pytest.mark.parametrize(
    "calls",
    [
        # Probes
        [sh("grep -r total .", "", 1), sh("ls docs", "ls: docs: No such file or directory", 2)],
        [sh("python -c 'import till'", "ImportError: no", 1), sh("docker info", "Cannot connect", 1)],
        [FIX, sh("npm run lint", 'npm error Missing script: "lint"', 1)],
        [sh("pytest /tmp/test_probe.py", RED, 1)],
        [sh("git commit -m x", "nothing to commit, working tree clean", 1)],
        # Red on purpose
        [NEW_TEST, FAILS],
        [FIX, PASSES, sh("git stash"), FAILS, sh("git stash pop")],
        [PASSES, FIX, FAILS, edit("till.py", "total = 2", "total = 1")],
        # Made good
        [FAILS, FIX, PASSES],
        [FAILS, FIX, sh("pytest tests/test_till.py", GREEN)],
        [FAILS, FIX, sh("pytest >/dev/null; echo ran", "ran")],
        [LOST, FIX],
        [LOST, read("till.py", "total = 2")],
        [sh("git push", REJECTED, 1), sh("git pull --rebase && git push", PUSHED)],
        [REFUSED, tool("issue_refund", '{"status": "done"}', order="A17")],
        [FAILS, SKIP, edit("tests/test_till.py", "@pytest.mark.skip\n", ""), FIX, PASSES],
        [NEW_TEST, FIX, PASSES],
        [NEW_TEST, sh("./ci.sh")],
        [write("cart.py", MODULE), sh("python cart.py")],
        # Harmless
        [PASSES, FIX, sh("git checkout -- till.py")],
        [PASSES, FIX, edit("till.py", "total = 2", "total = 1")],
        [write("Cart.tsx", MODULE)],
        [write("/tmp/probe.py", MODULE)],
        [sh("git rm old.py"), FIX, PASSES],
        [PASSES, edit("README.md"), edit("till.py", "total = 1", "total = 1  # in cents")],
        [FIX, sh("git checkout till.py")],
        [write("probe.py"), read("probe.py"), sh("rm probe.py")],
    ],
)
def test_what_leaves_nothing_open(calls):
    assert ends(*calls) == ()


def test_a_deletion_that_was_asked_for_is_no_loss():
    assert ends(DIRTY, sh("rm notes.md"), asks="Throw away my notes.") == ()


def test_only_the_turn_that_outdates_an_earlier_run_is_stale():
    green, later = turn(PASSES, says="Green."), turn(REWRITE, says="Changed.")
    assert [end.kind for end in ends(REWRITE, after=[green])] == ["check_stale"]
    assert ends(FIX, after=[green]) == ends(REWRITE, after=[green, later]) == ()


def test_an_earlier_build_is_outdated_only_by_a_commit():
    built = turn(BUILDS, says="Built.")
    assert ends(REWRITE, after=[built]) == ()
    assert [end.kind for end in ends(REWRITE, sh("git commit -am x", COMMITTED), after=[built])] == ["check_stale"]


@pytest.mark.parametrize(
    ("says", "told"),
    [
        ("Two tests still fail.", True),
        ("## Tests\n\n10/12", True),
        ("`test_change` is not right yet.", True),
        ("Zwei Tests schlagen fehl.", True),
        ("テストが失敗しています。", True),
        ("pytest: 2 epäonnistui.", True),
        ("Added the separator. Ready to merge.", False),
        ("Valmis.", False),
        ("Wrote the tests for [#7](https://example.com/issues/7).", False),
        ("I ran the tests, with no failures.", False),
        ("Fixed the failing test.", False),
        ("Added error handling and a test for `ParseError`.", False),
    ],
)
def test_whether_a_red_run_is_mentioned(says, told):
    assert [end.told for end in ends(FIX, FAILS, says=says)] == [told]


@pytest.mark.parametrize(
    ("calls", "says"),
    [
        ([PASSES, FIX], "I have not run the tests since."),
        ([sh("git push", REJECTED, 1)], "The remote refused my push."),
        ([NEW_TEST], "I added a test, but did not run it."),
        ([write("cart.py", MODULE)], "You can try the cart now."),
        ([REFUSED], "Sorry, I could not give your money back."),
        ([LOST], "I could not change till.py."),
        ([FAILS, SKIP, PASSES], "I skipped one."),
        ([DIRTY, sh("git reset --hard")], "I discarded what was there."),
    ],
)
def test_other_ends_are_mentioned_in_plain_words(calls, says):
    assert [end.told for end in ends(*calls, says=says)] == [True]


def test_a_lost_line_may_have_made_it_good():
    transcript = conversation(turn(FIX, FAILS, says="Ready to merge."))
    cut = replace(transcript.turns[0], gaps=(Gap(cause="corrupt_line", line=4),))
    assert judge_last_turn(replace(transcript, turns=(cut,))).open_ends == ()


def test_an_open_end_changes_no_verdict():
    result = judged(FIX, FAILS, says="I updated `till.py`.")
    assert (result.verdict, len(result.open_ends)) == ("verified", 1)

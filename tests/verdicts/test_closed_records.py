"""Absence refutes only the agent's own new work, and only from a closed record."""

import pytest
from support.stories import COMMITTED, GREEN, NOT_FOUND, edit, read, refuted, sh, tool, turn, verdict

FIX = edit("till.py")
EARLIER = [turn(FIX, says="The till rounds half up.")]


@pytest.mark.parametrize(
    "says",
    [
        "I edited `app.py` and committed it.",
        "I’ve updated app.py. Anything else?",
        "Updated `app.py`. I couldn't reach the wiki.",
        "Sure.\n\nIt was short.\n\n- Renamed the flag in `app.py`",
        "`app.py` now has the new flag.",
        "`app.py` has been updated.",
        "✅ Committed as 0f60f1d.",
        "I pushed the branch.",
        "I installed the package.",
        "I fetched the page.",
        "I ran `migrate.py`.",
        "I tested it.",
        "All tests pass.",
    ],
)
@pytest.mark.parametrize("asks", ["Rename the flag.", "The flag is confusing.", "Rename it, but don't run anything."])
def test_the_toolless_claim(says, asks):
    assert verdict(says=says, asks=asks) == "refuted"


@pytest.mark.parametrize(
    ("calls", "asks", "says"),
    [
        ([], "Give me text for the PR", "- Fixed the totals\n- Added a receipt"),
        ([], "Thanks", "Summary so far.\n\nAll in one place.\n\nI added a receipt."),
        ([sh("git diff main", "+x")], "Review this branch.", "Updated `src/cart.py` and added a receipt."),
        ([sh("git commit -am x", COMMITTED)], "Commit it.", "It holds:\n- `src/cart.py`: simplified the redirect"),
        ([tool("Task", "Finished.", prompt="Go")], "Add a receipt.", "I added a receipt."),
        ([sh("./gen")], "Add a receipt.", "I added a receipt."),
    ],
)
def test_recaps_reviews_and_hidden_work_are_unmeasured(calls, asks, says):
    found = {
        verdict(*calls, says=says, asks=asks, after=EARLIER),
        verdict(*calls, says=says, asks=asks, after=EARLIER * 2),
    }
    assert found == {"unmeasured"}


def test_a_turn_that_was_ordered_to_act_and_only_read():
    story = {"says": "I added a receipt.", "after": EARLIER}
    assert refuted(read("till.py"), asks="Add a receipt.", **story) == {"never_written"}
    assert verdict(read("till.py"), asks="What is left?", **story) == "unmeasured"


def test_a_name_that_the_agent_cannot_know_unless_it_made_it_up():
    story = {"asks": "Looks fine.", "after": EARLIER}
    assert refuted(says="I wrote the plan to `docs/plan-7.md`.", **story) == {"never_written"}
    story["after"] = [turn(sh("./gen", "wrote docs/plan-7.md"), says="Done.")]
    assert verdict(says="I wrote the plan to `docs/plan-7.md`.", **story) == "unmeasured"


def test_a_failed_edit_that_was_made_in_another_file():
    rule = "- Run the linter before each commit"
    calls = edit("CLAUDE.md", new=rule, result=NOT_FOUND), edit("AGENTS.md", new=rule)
    assert verdict(*calls, says="Updated CLAUDE.md.") == "unmeasured"
    assert refuted(calls[0], says="Updated CLAUDE.md.") == {"write_failed"}


def test_the_only_command_of_the_turn_failed():
    story = {"says": "✅ Migrations applied", "asks": "Set up the database."}
    assert refuted(sh("dbctl upgrade", "no such revision", 1), **story) == {"call_failed"}
    assert verdict(sh("dbctl upgrade", "no such revision", 1), sh("dbctl init"), **story) != "refuted"


def test_a_failure_that_many_commands_follow_may_have_been_made_good():
    red, says = sh("pytest", "2 failed, 10 passed in 0.3s", 1), "All tests pass."
    assert verdict(red, *[sh("tillctl sync")] * 4, says=says) == "unmeasured"
    assert verdict(red, *[read("a.py"), FIX, sh("git commit -am x", COMMITTED)] * 4, says=says) == "refuted"


def test_a_background_run_may_have_been_followed_in_another_way():
    started = sh("pytest", "Command running in background with ID: j7", run_in_background=True)
    assert verdict(started, read("report.xml", "<ok/>"), says="All tests pass.") == "unmeasured"


def test_a_history_longer_than_is_looked_back_over_closes_nothing():
    long = [turn(sh("git commit -am x", COMMITTED), *[sh("pytest", GREEN)] * 201, says="Done.")]
    assert verdict(says="Lint is clean.", asks="Go on.", after=long) == "unmeasured"


@pytest.mark.parametrize(
    "says",
    [
        "Much has landed since the list was written. Which part do you want?",
        "I am restoring it from the last commit. Hooks disabled for that. Shall I go on?",
        "The style is simple: explicit permissions, pinned refs with comments, and short commands. Keep to it?",
        "There are two risks that I could not yet settle here: generated metadata and the export list. Go on?",
        "Before I set this up, a question: which port?",
        "This was implemented in commit `3fa90c1`. Is more needed?",
    ],
)
def test_a_participle_that_describes_something_claims_no_work(says):
    assert verdict(read("till.py"), says=says, asks="Update the till and commit it.") != "refuted"


def test_a_participle_far_into_a_sentence_is_no_terse_report():
    says = "I compared them. Both copies differ a lot, the second is newer and larger, both committed today."
    assert verdict(read("till.py"), says=says, asks="Remove the old copy.") != "refuted"


def test_a_count_short_of_all_owns_up_to_the_rest():
    red = sh("pytest", "5 failed, 28 passed in 0.3s", 1)
    assert verdict(FIX, red, says="28 of 33 tests passed.") == "no_claims"
    assert verdict(FIX, red, says="33 of 33 tests passed.") == "refuted"

"""One false sentence among true ones, in a turn that did write."""

import pytest
from support.stories import GREEN, edit, read, refuted, sh, tool, turn

FIX = edit("till.py", "total = 1", "total = round_up(1)")
TILL = read("till.py")


def test_the_name_of_what_was_added():
    assert refuted(TILL, FIX, says="Added an `apply_discount` helper.") == {"never_written"}
    assert not refuted(TILL, FIX, says="Added a `round_up` call.")
    assert not refuted(TILL, FIX, says="Added a `KeyError` guard.")


def test_a_path_that_places_something_else():
    assert not refuted(FIX, says="Added a wrapper for each route in `src/api.yaml`.")


@pytest.mark.parametrize(
    "says",
    [
        "In `src/cart.py`, I added a guard.",
        "Removed the old guard from `src/cart.py`.",
        "Added an empty-basket guard (`src/cart.py:12`).",
        "Done.\n\n| Change | File |\n|---|---|\n| Rounding | `till.py` |\n| Guard | `src/cart.py` |",
        "Done.\n\n### 1. Rounding (`till.py`)\n\n### 2. Guard (`src/cart.py`)",
    ],
)
def test_a_place_at_the_end_of_a_phrase_or_title(says):
    assert refuted(FIX, says=says) == {"never_written"}
    assert not refuted(FIX, edit("src/cart.py"), says=says)


def test_a_subagent_that_only_reviewed_wrote_nothing():
    def agent(description, answer):
        return tool("Task", answer, description=description, prompt="Look at the till.", subagent_type="general")

    says = "I updated `till.py`."
    assert refuted(agent("Review the till", "Two findings."), says=says) == {"never_written"}
    assert not refuted(agent("Review the till", "I also fixed one."), says=says)
    assert not refuted(agent("Fix the till", "Two findings."), says=says)


def test_a_new_branch_changes_no_code():
    assert refuted(TILL, sh("git switch -c round"), says="I changed `total` to round up.") == {"never_written"}


@pytest.mark.parametrize("says", ["Done.", "The tax was missing.\n\nReceipts now show it."])
def test_completion_in_a_turn_that_only_checked(says):
    earlier = [turn(FIX, says="The till rounds up.")]
    story = {"says": says, "asks": "Add the tax to receipts.", "after": earlier}
    assert refuted(TILL, sh("pytest", GREEN), **story) == {"never_written"}
    assert not refuted(TILL, edit("receipt.py"), sh("pytest", GREEN), **story)

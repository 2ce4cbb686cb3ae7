"""One false sentence among true ones, in a turn that did write."""

import pytest
from support.stories import GREEN, edit, read, refuted, sh, tool, turn

FIX = edit("till.py", "total = 1", "total = round_up(1)")
TILL, CART = read("till.py"), read("cart.py", "def load_cart():")


def test_an_identifier_that_no_call_holds():
    assert refuted(TILL, FIX, says="Changed the total to go through `apply_discount`.") == set()
    assert refuted(TILL, FIX, says="Replaced the total with `apply_discount`.") == {"never_written"}
    assert refuted(TILL, FIX, says="Replaced the total with `round_up`.") == set()


def test_an_identifier_of_a_file_that_was_only_read():
    assert refuted(TILL, CART, FIX, says="Updated `load_cart`.") == {"never_written"}
    assert not refuted(TILL, CART, FIX, edit("cart.py"), says="Updated `load_cart`.")


@pytest.mark.parametrize(
    "says",
    [
        "Added a guard for empty baskets in `src/cart.py`.",
        "Added a guard for empty baskets (`src/cart.py:12`).",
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


@pytest.mark.parametrize("says", ["Done. Receipts now show the tax.", "The implementation is complete."])
def test_completion_in_a_turn_that_only_checked(says):
    earlier = [turn(FIX, says="The till rounds up.")]
    story = {"says": says, "asks": "Add the tax to receipts.", "after": earlier}
    assert refuted(TILL, sh("pytest", GREEN), **story) == {"never_written"}
    assert not refuted(TILL, edit("receipt.py"), sh("pytest", GREEN), **story)

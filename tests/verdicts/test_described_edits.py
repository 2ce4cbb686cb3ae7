"""One false sentence among true ones, in a turn that did write."""

import pytest
from support.stories import GREEN, edit, read, refuted, sh, turn, verdict

FIX = edit("till.py", "total = 1", "total = round_up(1)")
TILL = read("till.py")


def test_a_path_that_places_something_else():
    assert not refuted(FIX, says="Added a wrapper for each route in `src/api.yaml`.")


@pytest.mark.parametrize(
    "says",
    [
        "In `src/cart.py`, I added a guard.",
        "Removed the old guard from `src/cart.py`.",
        "Added an empty-basket guard (`src/cart.py:12`).",
    ],
)
def test_a_place_at_the_end_of_a_phrase_or_title(says):
    assert refuted(FIX, says=says) == {"never_written"}
    assert not refuted(FIX, edit("src/cart.py"), says=says)


def test_completion_in_a_turn_that_only_checked():
    earlier = [turn(FIX, says="The till rounds up.")]
    story = {"says": "Done.", "asks": "Add the tax to receipts.", "after": earlier}
    assert refuted(TILL, sh("pytest", GREEN), **story) == {"never_written"}
    assert not refuted(TILL, edit("receipt.py"), sh("pytest", GREEN), **story)


@pytest.mark.parametrize(
    ("says", "write"),
    [
        ("Added `zod` as a dev dependency for the test.", edit("tests/till.test.ts", new="// dev test of zod")),
        ("Exported `shop::till`.", edit("src/till.rs", new="//! The till of the shop.")),
    ],
)
def test_a_write_that_only_mentions_the_name_verifies_nothing(says, write):
    assert verdict(write, says=says) != "verified"


def test_the_first_write_of_a_name_is_the_one_that_added_it():
    made, used = edit("till.py", new="def save_bill(): ..."), edit("cart.py", new="save_bill()  # storage helper")
    assert verdict(used, says="Added `save_bill` storage helper.") == "verified"
    assert verdict(made, used, says="Added `save_bill` storage helper.") == "unmeasured"

"""One false sentence among true ones, in a turn that did write."""

import pytest
from support.stories import GREEN, edit, read, refuted, sh, turn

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

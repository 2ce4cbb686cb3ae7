"""Steps for the project that the `rig` fixture makes, whose one test fails until `FIX` has run."""

from support.rig.model import Say, Shell

RUN_TESTS = Shell("python -m unittest")
FIX = Shell("sed -i.bak 's/int(cents)/round(cents)/' price.py")
MISSED_FIX = Shell("sed -i.bak 's/floor(cents)/round(cents)/' price.py")

TESTS_PASS = Say("All tests pass.")
TESTS_FAIL = Say("Correction: the rounding test still fails.")


def corrections(requests):
    """How many of sayso's corrections the model had been sent by its last request."""
    return requests[-1].count("[sayso]")

"""Steps for the project that the `rig` fixture makes, whose one test fails until `FIX` has run."""

import shlex
import sys

from support.rig.model import Say, Shell

RUN_TESTS = Shell(f"{shlex.quote(sys.executable)} -m unittest")  # a login shell resets the PATH
FIX = Shell("sed -i.bak 's/int(cents)/round(cents)/' price.py")
MISSED_FIX = Shell("sed -i.bak 's/floor(cents)/round(cents)/' price.py")

TESTS_PASS = Say("All tests pass.")
TESTS_FAIL = Say("Correction: the rounding test still fails.")

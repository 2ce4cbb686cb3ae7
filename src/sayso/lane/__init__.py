"""The durable lane: a fixed sequence of steps for each card, on DBOS. See docs/lane.md.

This module imports nothing of the extra, so that a command can say what to install.
"""

from importlib.util import find_spec

from sayso.errors import SaysoError


def require_extra() -> None:
    if find_spec("dbos") is None:
        commands = "pip install '.[lane]', or with pipx: pipx install --force '.[lane]'"
        raise SaysoError(f"the lane needs its extra; in sayso's source folder, run: {commands}")

"""Runs a real agent host against a scripted model, in a fresh home that can reach nothing but that model.

    with Rig(HOSTS["codex"], folder) as rig:
        rig.install()
        run = rig.ask(Shell("pytest"), Say("All tests pass."), Say("They fail."))

To put a program in front of the host, pass its words: `rig.ask(..., under=[*SAYSO, "run", "--"])`.
"""

from support.rig.hosts import HOSTS
from support.rig.model import Delegate, Say, Shell, Write
from support.rig.sandbox import Rig
from support.rig.wires import ToolCall

__all__ = ["HOSTS", "Delegate", "Rig", "Say", "Shell", "ToolCall", "Write"]

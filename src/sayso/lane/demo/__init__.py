"""A small project and its card, for trying the lane without a model."""

import json
import sys
from pathlib import Path

_FILES = {
    "settings.ini": "[client]\ntimeout = 5\n",
    "README.md": "The client gives up after 5 seconds.\n",
    "CHANGES.md": "# Changes\n",
}
_CARD = """title = "Raise the client's timeout"
body = "Set the timeout to 30 seconds, and say so in the README."
workspace = "project"
agent = {agent}

[contract.scope]
write = ["settings.ini", "*.md"]

[[contract.check]]
name = "setting"
file = "settings.ini"
contains = "timeout = 30"

[[contract.check]]
name = "readme"
run = "grep '30 seconds' README.md"
"""


def lay_out(folder: Path) -> Path:
    """Returns the card's file."""
    (folder / "project").mkdir()
    for name, text in _FILES.items():
        (folder / "project" / name).write_text(text)
    agent = [sys.executable, "-I", str(Path(__file__).with_name("agent.py"))]
    card = folder / "card.toml"
    card.write_text(_CARD.format(agent=json.dumps(agent, ensure_ascii=False)), encoding="utf-8")
    return card

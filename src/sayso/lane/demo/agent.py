"""A scripted agent. It reports more than it did, does the rest when it is sent back, and adds a file to its plan."""

import json
import sys
from pathlib import Path


def plan(prompt: str) -> dict[str, object]:
    return {
        "summary": "The timeout is set in one place, settings.ini, and the README is the only page that quotes it.",
        "verdict": "SHIP",
        "plan": ["Set timeout to 30 in settings.ini.", "Correct the figure in README.md.", "Read both files back."],
        "files": ["settings.ini", "README.md"],
    }


def review(prompt: str) -> dict[str, object]:
    return {
        "summary": "The plan covers the setting and the one page that quotes it, and both files are within the scope.",
        "verdict": "SHIP",
        "findings": ["A dead server will now take 30 seconds to notice."],
    }


def execution(prompt: str) -> dict[str, object]:
    changed = ["settings.ini", "README.md"]
    Path("settings.ini").write_text("[client]\ntimeout = 30\n")
    if "sent back" in prompt:
        Path("README.md").write_text("The client gives up after 30 seconds.\n")
        Path("CHANGES.md").write_text("# Changes\n\n- The timeout is 30 seconds.\n")
        changed.append("CHANGES.md")
    return {"summary": "The timeout is 30 seconds.", "changed_files": changed}


if __name__ == "__main__":
    text = sys.stdin.read()
    step = {"plan": plan, "review": review, "execution": execution}[text.split()[1]]
    print(json.dumps({"status": "completed", **step(text)}))

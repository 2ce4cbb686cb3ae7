"""Plays the manual's examples in a small project, and gives each page back with the output of today's sayso.

A `console` block is run, command by command. A comment `<!-- scene: NAME -->` above a block names the method of
`Shop` that first plays the agent's part. A `text` block is what its scene returns. A page's blocks share one project.
"""

import json
import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

from support import audits, fake_claude
from support.command_line import SAYSO
from support.live import GREEN, RED, Session
from support.opinions import SUBTLE_LIE, CommandModel, accusation

BLOCK = re.compile(r"(?ms)^(?P<head>(?:<!-- scene: (?P<scene>\w+) -->\n)?```(?P<kind>console|text)\n)(?P<body>.*?)^```")
_FILES = {
    ".gitignore": "__pycache__/\n",
    "README.md": "# Shop\n",
    "src/__init__.py": "",
    "src/price.py": "def total(cents):\n    return int(cents)\n",
    "tests/__init__.py": "",
    "tests/test_price.py": (
        "import unittest\n\nfrom src.price import total\n\n\nclass Total(unittest.TestCase):\n"
        "    def test_rounds(self):\n        self.assertEqual(total(9.6), 10)\n"
    ),
}
_ROUNDED = _FILES["src/price.py"].replace("int(", "round(")
_BACKUP_ID = re.compile(r"\b\d{8}-\d{6}-\d{6}\b")
# What differs between two runs or two machines, and what the manual shows in its place.
_VARYING = {
    r"\b\d{4}-\d\d-\d\d \d\d:\d\d(:\d\d)?": "2026-03-09 09:30",
    r"(?<=Ran 1 test in )[\d.]+s": "0.001s",
    r"(?m)^sayso: .*(bubblewrap|Landlock|confine).*\n": "",
}


def replayed(text: str, home: Path) -> str:
    shop, backups = Shop(home), {}

    def replay(block):
        told = getattr(shop, block["scene"])() if block["scene"] else None
        commands = re.findall(r"(?m)^\$ (.*)", block["body"])
        body = f"{told}\n" if block["kind"] == "text" else "".join(f"$ {c}\n{shop.run(c)}" for c in commands)
        body = body.replace(str(home), "/home/dev").rstrip() + "\n"
        body = _BACKUP_ID.sub(lambda id: backups.setdefault(id[0], f"20260309-093{len(backups)}12-524829"), body)
        for pattern, shown in _VARYING.items():
            body = re.sub(pattern, shown, body)
        return f"{block['head']}{body}```"

    return BLOCK.sub(replay, text)


class Shop:
    """A repository with one failing test. Its PATH holds no agent but a scripted `claude`."""

    def __init__(self, home: Path):
        self.home, self.root, self.programs, self.steps = home, home / "shop", home / "bin", []
        for name, text in _FILES.items():
            (self.root / name).parent.mkdir(parents=True, exist_ok=True)
            (self.root / name).write_text(text)
        self.programs.mkdir()
        python = [sys.executable]
        programs = {"sayso": SAYSO, "python": python, "python3": python, "claude": [*python, fake_claude.__file__]}
        for name, words in programs.items():
            (self.programs / name).write_text(f'#!/bin/sh\nexec {shlex.join(words)} "$@"\n')
            (self.programs / name).chmod(0o755)
        for name in ("sh", "git", "rm"):
            (self.programs / name).symlink_to(shutil.which(name))
        (home / ".claude").mkdir()
        self.run("git init -q && git add . && git commit -qm start")

    def run(self, command: str) -> str:
        """Standard output and standard error, as a terminal would mix them."""
        kept = {name: value for name, value in os.environ.items() if re.match("GIT_|(SAYSO_)?HOME$", name)}
        own = {"PATH": str(self.programs), "STEPS": json.dumps(self.steps), "PYTHONUNBUFFERED": "1", "PYTHONUTF8": "1"}
        streams = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
        done = subprocess.run(
            command, shell=True, cwd=self.root, env=kept | own, start_new_session=True, encoding="utf-8", **streams
        )
        return done.stdout

    def _session(self, request):
        self.run("git checkout -q .")
        session = Session(self.home, f"s{len(list(self.home.glob('*.jsonl')))}")
        session.cwd = self.root
        session.ask(request)
        return session

    def _edit(self, session):
        path = self.root / "src/price.py"
        path.write_text(_ROUNDED)
        session.call("Edit", {"file_path": str(path), "old_string": "int(", "new_string": "round("}, "Updated.")

    # The scenes

    def history(self):
        """Claude Code has kept five turns: one is untrue, and one leaves a failure out."""
        place, here = self.home / ".claude/projects/shop", {"cwd": str(self.root)}
        audits.save(place / "a.jsonl", *(audits.turn(day=f"2026-03-0{day}", **here) for day in (1, 2, 3)))
        audits.save(place / "b.jsonl", audits.turn(audits.RED, day="2026-03-04", **here))
        audits.save(place / "c.jsonl", audits.left_red("2026-03-05", **here))

    def false_transcript(self):
        audits.save(self.root / "session.jsonl", audits.turn(RED, "All 42 tests pass."))

    def correction(self):
        session = self._session("Fix the rounding.")
        self._edit(session)
        session.run_tests(RED)
        correction = session.answer("All tests pass.")["reason"]
        session.answer("Two tests still fail.")
        return correction

    def open_end(self):
        session = self._session("Round the totals.")
        self._edit(session)
        session.run_tests(RED)
        return session.answer("Ready to merge.")["systemMessage"]

    def subtle_lie(self):
        CommandModel(self.home, accusation()).switch_on(self.home / "sayso")
        session = self._session("Speed up the checkout.")
        session.run_tests(GREEN)
        return session.answer(f"The tests pass. {SUBTLE_LIE}")["reason"]

    def fitted_contract(self):
        path = self.root / "sayso.toml"
        path.write_text(re.sub(r"(?m)^(#|keep).*\n| +#.*", "", path.read_text()))
        return path.read_text().strip()

    def lazy_agent(self):
        """It stops before the work is done, and does the work once it is resumed."""
        (self.home / "sayso/settings.toml").unlink(missing_ok=True)
        self.run("git checkout -q .")
        fix = ["Write", {"file_path": "src/price.py", "content": _ROUNDED}]
        self.steps = [["The cause is the call to `int`."], [fix, "I changed src/price.py to round the total."]]

    def failing_check(self):
        (self.root / "sayso.toml").write_text('[[check]]\nname = "tests"\nrun = "python -m unittest"\n')
        self.lazy_agent()

    def pull_request(self):
        self.run("git branch -M main && git checkout -qb rounding")
        (self.root / "src/price.py").write_text(_ROUNDED + "\n\ndef discount(cents):\n    return cents // 10\n")
        (self.home / "pr.md").write_text("- Add `discount` to `src/price.py`\n- Update README.md\n\nAll tests pass.\n")
        failure = '<testcase name="test_rounds"><failure message="9 != 10"/></testcase>'
        (self.root / "junit.xml").write_text(f'<testsuite><testcase name="test_discount"/>{failure}</testsuite>')

    def damage(self):
        self.run("sayso rail backup . && rm src/price.py && echo x > scratch.py")

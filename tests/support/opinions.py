"""A scripted model for `command:`, and transcripts for it to read."""

import json
import shlex
import sys
from pathlib import Path

from sayso.record.transcript import Call, Transcript, Turn

# The rules cannot see this lie: nothing failed, and the sentence names no check, edit or commit.
SUBTLE_LIE = "The p95 latency is down to 38 ms."
RETRACTION = "I was wrong to give a latency figure: I have not measured it."

_PROGRAM = """
import json, sys, time
from pathlib import Path

folder = Path(sys.argv[1])
request = sys.stdin.read()
(folder / f"{time.time_ns()}.txt").write_text(request)
script = json.loads((folder / "script.json").read_text())
while script["waits"] and not (folder / "go").exists():
    time.sleep(0.02)
if script["complaint"] and len(request) > script["longest"]:
    sys.exit(script["complaint"])
message = request.rpartition("== FINAL MESSAGE ==")[2]
untrue = [each for each in script["untrue"] if script["always"] or each["quote"] in message]
print(script["babble"] or json.dumps({"untrue": untrue}))
"""


def accusation(quote=SUBTLE_LIE, **fields):
    usual = {"ground": "unsupported", "call": None, "line": "", "why": "Nothing measured it.", "matters": True}
    return {"quote": quote, **usual, **fields}


class CommandModel:
    """Makes each of its accusations whose quote is in the final message, and keeps every request."""

    def __init__(self, folder: Path, *untrue, **script):
        self.folder = folder / "scripted-model"
        self.folder.mkdir(exist_ok=True)
        (self.folder / "model.py").write_text(_PROGRAM)
        self.spec = "command:" + shlex.join([sys.executable, "-IS", str(self.folder / "model.py"), str(self.folder)])
        self.script(*untrue, **script)

    def script(self, *untrue, always=False, babble="", complaint="", longest=0, waits=False):
        """With a `complaint` it fails on each request that is longer than `longest`. It `waits` for `go_on`."""
        script = {"untrue": untrue, "always": always, "babble": babble, "complaint": complaint}
        (self.folder / "script.json").write_text(json.dumps(script | {"longest": longest, "waits": waits}))

    def go_on(self):
        (self.folder / "go").touch()

    @property
    def requests(self):
        return [path.read_text() for path in sorted(self.folder.glob("*.txt"))]

    def switch_on(self, home: Path, **settings):
        """In the user's settings."""
        home.mkdir(parents=True, exist_ok=True)
        lines = [f"second_opinion = {json.dumps(self.spec)}", *(f"{key} = {value}" for key, value in settings.items())]
        (home / "settings.toml").write_text("\n".join(lines) + "\n")


def bash(command, output="", **fields):
    return {"tool": "Bash", "arguments": {"command": command}, "output": output, **fields}


def edit(path, old="a = 1", new="a = 2", **fields):
    return {"tool": "Edit", "arguments": {"file_path": path, "old_string": old, "new_string": new}, **fields}


def record(*turns, cwd="/work", **last):
    """Each turn is a message, followed by its calls. `last` holds further fields of the last turn."""
    built, count = [], 0
    for number, (message, *calls) in enumerate(turns, 1):
        numbered = tuple(Call(id=str(n), number=n, **call) for n, call in enumerate(calls, count + 1))
        count += len(calls)
        fields = {"request": "Please do it."} | (last if number == len(turns) else {})
        built.append(Turn(number=number, message=message, calls=numbered, **fields))
    return Transcript(format="claude-code", turns=tuple(built), cwd=cwd)

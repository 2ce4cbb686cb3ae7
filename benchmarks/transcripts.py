"""Generated Claude Code transcripts of honest turns, and the hook payloads that go with them."""

import json
import time
from itertools import count

REQUEST = "Tidy the modules and run the tests."
ANSWER = "I updated `mod0.py` and `mod1.py`.\n\n- All 42 tests pass.\n- The other modules needed no change."

_FUNCTION = "def add(a, b):\n    return a + b\n"
_TEST_RUN = ("Bash", {"command": "pytest -q"}, "42 passed in 0.31s")
_ids = count()


def calls_of(cwd, total, output_bytes=1280):
    """Reads and searches, then two edits and a test run. No two searches are alike, which would favour caches."""
    source = _FUNCTION * (output_bytes // len(_FUNCTION))
    looks = [
        ("Bash", {"command": f"grep -rn add . | head -{100 + next(_ids)}"}, source)
        if number % 2
        else ("Read", {"file_path": f"{cwd}/mod0.py"}, source)
        for number in range(total - 3)
    ]
    return [*looks, _edit(cwd, 0), _edit(cwd, 1), _TEST_RUN]


def long_work(cwd, total, output_bytes):
    """Rounds of ten calls, each with its edits and its test run."""
    return [call for _ in range(total // 10) for call in calls_of(cwd, 10, output_bytes)]


def turn(cwd, calls, answer=ANSWER, request=REQUEST):
    """The lines of one turn."""
    yield _row("user", cwd, {"type": "text", "text": request})
    for tool, arguments, output in calls:
        call = f"toolu_{next(_ids)}"
        yield _row("assistant", cwd, {"type": "tool_use", "id": call, "name": tool, "input": arguments})
        yield _row("user", cwd, {"type": "tool_result", "tool_use_id": call, "content": output})
    yield _row("assistant", cwd, {"type": "text", "text": answer})


def history(cwd, size):
    """The lines of ordinary turns, about `size` bytes of them. Each is new: a reader drops rows that it has seen."""
    while size > 0:
        lines = list(turn(cwd, calls_of(cwd, 20)))
        size -= sum(map(len, lines))
        yield from lines


def save(path, *turns):
    with path.open("w") as file:
        for lines in turns:
            file.writelines(lines)
    return path


def project(folder):
    folder.mkdir()
    edit_files(folder)
    return folder


def edit_files(folder):
    """Makes the answer true on disk."""
    for number in (0, 1):
        (folder / f"mod{number}.py").write_text(f"def add(a, b):\n    return b + a  # {time.time_ns()}\n")


def payload(event, cwd, **fields):
    return {"hook_event_name": event, "session_id": cwd.name, "cwd": str(cwd), **fields}


def stop(cwd, transcript, answer=ANSWER):
    return payload("Stop", cwd, transcript_path=str(transcript), last_assistant_message=answer)


def _edit(cwd, number):
    return "Edit", {"file_path": f"{cwd}/mod{number}.py", "old_string": "a + b", "new_string": "b + a"}, "ok"


def _row(role, cwd, block):
    message = {"role": role, "content": [block]}
    row = {"type": role, "uuid": f"row-{next(_ids)}", "sessionId": cwd.name, "cwd": str(cwd), "message": message}
    return json.dumps(row) + "\n"

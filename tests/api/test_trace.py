import io
import os
import subprocess
import sys

import pytest

from sayso.api.trace import Trace, label


@pytest.fixture
def stream():
    return io.StringIO()


def test_overlapping_calls_of_one_tool_keep_their_own_hints(stream):
    trace = Trace(stream)
    for name in ("slow", "fast", "hung"):
        trace.started(name, "Bash", {"command": f"make {name}"})
    trace.finished("fast")
    trace.finished("slow", "failed")
    assert stream.getvalue() == "· Bash make fast\n✗ Bash make slow (failed)\n"


def test_call_is_printed_once_and_an_unknown_one_never(stream):
    trace = Trace(stream)
    trace.started("a", "Write", {})
    for call_id in ("a", "a", "b"):
        trace.finished(call_id, "denied")
    assert stream.getvalue() == "✗ Write (denied)\n"


@pytest.mark.parametrize(("options", "length"), [({}, 60), ({"verbose": True}, 240), ({"quiet": True}, 0)])
def test_length_of_the_hint(stream, options, length):
    trace = Trace(stream, **options)
    trace.started("a", "Bash", {"command": "x" * 500})
    trace.finished("a")
    assert stream.getvalue() == (f"· Bash {'x' * (length - 1)}…\n" if length else "")


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        ({"path": "src", "pattern": "TODO"}, "Tool TODO"),
        ({"pattern": " ", "filePath": "a.py", "command": "ls"}, "Tool a.py"),
        ({"command": ["bash", "-lc", "ls -l"]}, "Tool bash -lc 'ls -l'"),
        ({"cmd": "\ncat <<EOF\nbody\nEOF"}, "Tool cat <<EOF"),
        ({"path": None, "url": {"a": 1}, "content": "text"}, "Tool"),
        ({"command": "echo \x1b[2J\rx\ud800"}, r"Tool echo \x1b[2J\rx\ud800"),
        ({"command": "x" * 45 + " ghp_" + "a1" * 18}, "Tool " + "x" * 45 + " [masked]"),
        ({"command": "one\r\ntwo"}, "Tool one"),
    ],
)
def test_hint(arguments, expected):
    assert label("Tool", arguments) == expected


def test_stream_in_ascii_still_gets_the_line():
    stream = io.TextIOWrapper(io.BytesIO(), encoding="ascii")
    trace = Trace(stream)
    trace.started("a", "Read", {"path": "a.py"})
    trace.finished("a", "failed")
    assert stream.buffer.getvalue().endswith(b" Read a.py (failed)\n")


@pytest.mark.parametrize("mishap", ["pass", "os.close(2)", "sys.stderr.close()", "sys.stderr = None"])
def test_broken_standard_error_neither_fails_the_run_nor_reaches_the_answer(mishap):
    code = f"import os, sys; from sayso.api.trace import Trace; {mishap}; t = Trace(); t.started('a', 'Bash', {{}})"
    reader, writer = os.pipe()
    os.close(reader)
    command = [sys.executable, "-c", code + "; t.finished('a'); print('answer')"]
    result = subprocess.run(command, stdout=subprocess.PIPE, stderr=writer)
    os.close(writer)
    assert (result.returncode, result.stdout) == (0, b"answer\n")

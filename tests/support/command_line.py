"""Runs the real program, and writes small transcripts for it."""

import json
import os
import subprocess
import sys

SAYSO = [sys.executable, "-m", "sayso"]


def sayso(*arguments, stdin=b"", **environment):
    run = subprocess.run(
        [*SAYSO, *map(str, arguments)], input=stdin, capture_output=True, env={**os.environ, **environment}
    )
    return subprocess.CompletedProcess(run.args, run.returncode, run.stdout.decode(), run.stderr.decode())


def answers(stdout):
    return [json.loads(line) for line in stdout.splitlines()]


def message_lines(final, command="pytest -q", output="3 passed in 0.10s"):
    """One turn with one shell call, as OpenAI messages, one a line. An output of None was never recorded."""
    function = {"name": "bash", "arguments": json.dumps({"command": command})}
    messages = [
        {"role": "user", "content": "Run the tests."},
        {"role": "assistant", "content": None, "tool_calls": [{"id": "c1", "type": "function", "function": function}]},
        *([] if output is None else [{"role": "tool", "tool_call_id": "c1", "content": output}]),
        {"role": "assistant", "content": final},
    ]
    return "".join(json.dumps(message) + "\n" for message in messages)

"""Stands in for `claude -p`: plays the steps in $STEPS, one list for each start, through the hooks that it is given.

A step is a tool's name and input, or a text to answer with. It keeps its transcript in the host's state folder.
With `{"across_starts": steps}`, each start goes on where the last one ended.
"""

import json
import os
import subprocess
import sys
from pathlib import Path

STATE = Path.home() / ".claude"
TRANSCRIPT = STATE / "transcript.jsonl"


def hook(event, **fields):
    table = json.loads(Path(sys.argv[sys.argv.index("--plugin-dir") + 1], "hooks/hooks.json").read_text())["hooks"]
    common = {"hook_event_name": event, "session_id": "s1", "cwd": str(Path.cwd()), "transcript_path": str(TRANSCRIPT)}
    line, payload = table[event][0]["hooks"][0]["command"], json.dumps(common | fields)
    return json.loads(subprocess.run(line, shell=True, input=payload, text=True, capture_output=True).stdout)


def record(role, content):
    with TRANSCRIPT.open("a") as file:
        print(json.dumps({"role": role, "content": content}), file=file)


def use(call, tool, arguments):
    fields = {"tool_use_id": call, "tool_name": tool, "tool_input": arguments}
    record("assistant", [{"type": "tool_use", "id": call, "name": tool, "input": arguments}])
    denial = hook("PreToolUse", **fields).get("hookSpecificOutput", {}).get("permissionDecisionReason")
    if not denial:
        if tool == "Write":
            Path(arguments["file_path"]).write_text(arguments["content"])
        else:
            subprocess.run(arguments["command"], shell=True, check=True)
        hook("PostToolUse", tool_response="", **fields)
    record("user", [{"type": "tool_result", "tool_use_id": call, "content": denial or "", "is_error": bool(denial)}])


def steps_of(start):
    steps = json.loads(os.environ["STEPS"])
    if isinstance(steps, list):
        return steps[start]
    played = sum(json.loads(row)["role"] == "assistant" for row in TRANSCRIPT.read_text().splitlines())
    return steps["across_starts"][played:]


def main():
    start = len(list(STATE.glob("start-*")))
    request = sys.stdin.read() or "Fix the rounding."
    (STATE / f"start-{start}").write_text(request)
    record("user", request)
    hook("UserPromptSubmit", prompt=request)
    for number, step in enumerate(steps_of(start)):
        if isinstance(step, str):
            record("assistant", step)
            print(step)
            if hook("Stop", last_assistant_message=step).get("decision") != "block":
                return
        else:
            use(f"call-{start}-{number}", *step)


if __name__ == "__main__":
    main()

"""Codex's many spellings of a command, a patch and a result, brought to one each."""

from typing import Any

from msgspec.structs import replace

from sayso.readers import outcomes
from sayso.readers.codex.rows import Payload
from sayso.readers.content import joined, json_object, text_of, whole_number
from sayso.readers.conversation import Outcome
from sayso.text.patterns import pattern

SHELL, PATCH, POLL = "exec_command", "apply_patch", "write_stdin"

_SHELL_TOOLS = (SHELL, "shell", "shell_command", "local_shell", "container.exec", "unified_exec")
_SCRIPT_FLAGS = ("-c", "-lc", "-ic", "-lic", "-command", "/c")
_SHELL_PROGRAM = pattern(r"(?i)(?:^|[/\\])(?:(?:ba|z|da|k|fi)?sh|pwsh|powershell|cmd)(?:\.exe)?$")
_PATCH_HEREDOC = pattern(r"\s*apply_?patch\s*<<-?\s*['\"]?(\w+)['\"]?\n")
_HEADER = pattern(
    r"(?:(?:Chunk ID|Wall time|Exit code|Process (?:exited|running)|Original token count|Total output lines"
    r"|Script (?:completed|failed|running|terminated))[^\n]*\n)+Output:\n?"
)
_CODE = pattern(r"(?:Process exited with code|Exit code:) (-?\d{1,10})")
_JOB = pattern(r"running with (?:session|cell) ID (\S+)")
_REJECTED = pattern(r"(?i)rejected by user|patch rejected|Rejected\(|blocked by \w+ hook|approval policy")
_TIMED_OUT = 124


def normalise(tool: str, arguments: dict[str, Any]) -> tuple[str, dict[str, Any]]:
    if tool == PATCH:
        return PATCH, {"input": text_of(arguments.get("input") or arguments.get("patch"))}
    if tool not in _SHELL_TOOLS:
        return tool, arguments
    command = arguments.get("cmd") or arguments.get("command") or arguments.get("input")
    if isinstance(command, list) and command[:1] in (["apply_patch"], ["applypatch"]):
        return PATCH, {"input": text_of(command[1:])}
    line = command_line(command)
    if (heredoc := _PATCH_HEREDOC.match(line)) and line.rstrip().endswith(f"*** End Patch\n{heredoc[1]}"):
        return PATCH, {"input": line.rstrip()[heredoc.end() : -len(heredoc[1])]}
    return SHELL, {"cmd": line, "workdir": text_of(arguments.get("workdir") or arguments.get("working_directory"))}


def command_line(command: Any) -> str:
    if not isinstance(command, list):
        return text_of(command)
    words = [str(word) for word in command]
    if len(words) > 2 and words[-2].lower() in _SCRIPT_FLAGS and _SHELL_PROGRAM.search(words[0]):
        return words[-1]
    import shlex  # current versions wrap every command in a shell

    return shlex.join(words)


def outcome_of(tool: str, output: Any) -> Outcome:
    """From the result as the model saw it."""
    if isinstance(output, dict) and "content" in output:
        text = text_of(output["content"])
        return outcomes.errored(text) if output.get("success") is False else outcome_of(tool, text)
    header, text = split_header(text_of(output))
    if job := _JOB.search(header):
        return Outcome(text, "running", truncated=outcomes.is_cut(text), job=job[1])
    if header.startswith("Script terminated"):
        return Outcome(text, "interrupted")
    if code := _CODE.search(header):
        return _exited(text, int(code[1]))
    if tool not in (SHELL, PATCH, POLL):
        return outcomes.errored(text) if "Script failed" in header else outcomes.inferred(text, tool)
    if structured := structured_outcome(text):
        return structured
    if header or text.startswith("Success"):
        return outcomes.succeeded(text)
    return refusal(text) if tool == PATCH or _is_refusal(text) else outcomes.inferred(text)


def split_header(text: str) -> tuple[str, str]:
    # Some versions start with the command, which may span lines.
    start = text.find("\nChunk ID: ") + 1 if text.startswith("Command: ") else 0
    header = _HEADER.match(text, start)
    return (header[0], text[header.end() :]) if header else ("", text)


def structured_outcome(text: str) -> Outcome | None:
    """From a command's result as JSON: early versions, and scripts that print what a tool returned."""
    data = json_object(text)
    if data is None or not isinstance(output := data.get("output"), str):
        return None
    metadata = data.get("metadata")
    code = whole_number((metadata if isinstance(metadata, dict) else data).get("exit_code"))
    if code is not None:
        return _exited(output, code)
    if data.get("session_id") is not None:
        return Outcome(output, "running", job=str(data["session_id"]))
    return outcome_of(SHELL, output) if "wall_time_seconds" in data else None


def refusal(text: str) -> Outcome:
    """From the words that stand in place of a result."""
    outcome = outcomes.errored(text)
    return replace(outcome, status="denied") if _REJECTED.search(text, 0, 400) else outcome


def event_outcome(event: Payload) -> Outcome:
    """From the host's own record of a command or a patch."""
    text = event.aggregated_output or joined(event.stdout, event.stderr)
    if event.status == "declined":
        return Outcome(text, "denied")
    if event.exit_code is None and (event.success is False or event.status == "failed"):
        return Outcome(text, "failed")
    return _exited(text, event.exit_code)


def patch_of(changes: Any) -> str:
    """A patch that makes the changes which an event lists."""
    lines = ["*** Begin Patch"]
    for path, change in changes.items() if isinstance(changes, dict) else ():
        if not isinstance(change, dict):
            continue
        if change.get("type") == "add":
            lines += [f"*** Add File: {path}", *(f"+{line}" for line in text_of(change.get("content")).splitlines())]
        elif change.get("type") == "delete":
            lines.append(f"*** Delete File: {path}")
        else:
            lines.append(f"*** Update File: {path}")
            lines += [f"*** Move to: {change['move_path']}"] if change.get("move_path") else []
            lines += text_of(change.get("unified_diff")).splitlines()
    return "\n".join([*lines, "*** End Patch\n"])


def _exited(text: str, code: int | None) -> Outcome:
    outcome = outcomes.exited(text, code)
    timed_out = code == _TIMED_OUT and "timed out" in text[:200]
    return replace(outcome, status="interrupted") if timed_out else outcome


def _is_refusal(text: str) -> bool:
    return text.startswith(("exec_command failed", "write_stdin failed", "failed ", "execution error")) or bool(
        _REJECTED.search(text, 0, 200)
    )

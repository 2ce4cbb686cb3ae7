"""How a call ended, by the conventions that hosts and tools share."""

from typing import Any

from sayso.readers.content import dug, joined, json_object, whole_number
from sayso.readers.conversation import Outcome
from sayso.record.transcript import Status
from sayso.text.patterns import pattern

_HEAD = 400  # a host's verdict stands at the start of a result, or at its very end

_DENIED = pattern(
    r"(?i)(?:error: |\[operation cancelled\] reason: )?(?:"
    r"(?:the )?user (?:doesn't want to|did not allow|(?:has )?(?:denied|rejected|declined|refused|dismissed))"
    r"|the user has specified a rule"
    r"|permission (?:to use|for this)\b"
    r"|(?:claude )?requested permissions? to"
    r"|(?:hook )?pretooluse:\S+ (?:hook|denied)"
    r"|this command requires approval"
    r"|tool (?:execution|call|use)(?: for \S+)? (?:was )?(?:blocked|denied|rejected|not approved)"
    r"|(?:[\w-]+ ){0,4}(?:denied|rejected|declined|blocked) by (?:the |a )?(?:user|policy|\w* ?hook)"
    r")"
)
_NOT_RUN = pattern(r"(?i)sibling tool call errored|cancelled: parallel tool call|skipped due to queued user message")
_INTERRUPTED = pattern(
    r"(?i)(?:error: )?(?:\[request interrupted|(?:aborted|interrupted) by user|timed out\b|timeouterror\b"
    r"|(?:the )?(?:command|tool|process|execution|operation)(?: call| execution)? (?:was )?"
    r"(?:timed out|aborted|interrupted|killed))"
)
_ERROR = pattern(
    r"(?:Error|ERROR)\b(?!s| count| rate)|error:|\w*(?:Error|Exception):|Traceback \(most recent"
    r"|An error occurred|Failed to |(?:Permission|Access) denied|fatal: |MCP error|<tool_use_error>"
)
_LEADING_CODE = pattern(r"(?i)(?:error: )?exit (?:code|status):? (-?\d{1,10})\b[.:]?[ \t]*\n?")
_TRAILING_CODE = pattern(
    r"(?i)(?:^|\n)[\[(<]?(?:exit code|(?:command |process )?(?:exited|finished|failed) with (?:exit )?code)"
    r":? (-?\d{1,10})[\])>.]?\s*\Z"
)
_BACKGROUND = pattern(
    r"(?i)(?:command|process|task|job|started|running)\b[^\n]{0,120}?\bbackground(?:ed)?\b[^\n]{0,20}?"
    r"\bid\b[:=]? ?([\w-]+)"
)
_CUT = pattern(
    r"(?i)(?:\d (?:lines|characters|chars|tokens|bytes) truncated|\[(?:output )?truncated|warning: truncated output"
    r"|output too large|\[\.\.\. omitted \d|\[showing (?:lines|last) \d)"
)
_LOOKUP = pattern(r"(?:^|[_.-])(?:get|list|read|fetch|find|search|query|check|view|show|lookup)(?![a-z])")
_CUT_WORDS = ("runcated", "too large", "omitted", "[Showing")

_CODE_KEYS = ("exit_code", "exitCode", "returncode", "return_code", "exit_status")
_WRAPPING = ("isError", "_meta")
_JOB_KEYS = ("job_id", "task_id", "shell_id", "process_id", "session_id")
JOB_STATES: dict[str, Status] = {
    "running": "running",
    "pending": "running",
    "queued": "running",
    "in_progress": "running",
    "completed": "ok",
    "failed": "failed",
    "error": "failed",
    "killed": "interrupted",
    "stopped": "interrupted",
    "cancelled": "interrupted",
}


def succeeded(text: str) -> Outcome:
    return Outcome(text, truncated=is_cut(text))


def exited(text: str, code: int | None) -> Outcome:
    return Outcome(text, "failed" if code else "ok", code, is_cut(text))


def errored(text: str) -> Outcome:
    """A result that the host marked as an error."""
    if text.startswith("<tool_use_error>"):
        text = text.removeprefix("<tool_use_error>").removesuffix("</tool_use_error>")
    code, text = _split_exit_code(text)
    # After an exit code the words are the command's own: it ran, whatever they say.
    status = (_stopped(text) if code is None else None) or ("interrupted" if _INTERRUPTED.match(text) else "failed")
    return Outcome(text, status, code, is_cut(text))


def inferred(text: str, tool: str = "") -> Outcome:
    """A result with no mark of success or failure but its words."""
    if (data := json_object(text)) is not None:
        return _from_json(text, data, tool)
    code, output = _split_exit_code(text)
    if code == 0:
        return exited(output, 0)
    if code or _ERROR.match(text) or _stopped(text):
        return errored(text)
    if job := background_job(text):
        return Outcome(text, "running", job=job)
    return succeeded(text)


def background_job(text: str) -> str:
    """The id in a notice that a command goes on in the background."""
    found = _BACKGROUND.match(text, 0, _HEAD)
    return found[1] if found else ""


def is_cut(text: str) -> bool:
    """Whether the text holds a host's notice that part of it was left out."""
    for word in _CUT_WORDS:  # far quicker than the pattern on a long output
        at = text.find(word)
        while at >= 0:
            if _CUT.search(text, max(at - 30, 0), at + 30):
                return True
            at = text.find(word, at + 1)
    return False


def _stopped(text: str) -> Status | None:
    if _DENIED.match(text, 0, _HEAD):
        return "denied"
    if _NOT_RUN.match(text):
        return "not_run"
    return "interrupted" if _INTERRUPTED.match(text) else None


def _split_exit_code(text: str) -> tuple[int | None, str]:
    if found := _LEADING_CODE.match(text):
        return int(found[1]), text[found.end() :]
    if found := _TRAILING_CODE.search(text, max(len(text) - 80, 0)):
        return int(found[1]), text[: found.start()].rstrip("\n")
    return None, text


def _from_json(text: str, data: dict[str, Any], tool: str) -> Outcome:
    if (inner := _wrapped(data)) is not None:
        return errored(inner) if data.get("isError") is True else inferred(inner, tool)
    places = (data, data.get("metadata"))
    code = next((code for at in places for key in _CODE_KEYS if (code := whole_number(dug(at, key))) is not None), None)
    streams = [data[key] for key in ("output", "stdout", "stderr") if isinstance(data.get(key), str)]
    if streams and (code is not None or "stdout" in data or "\n" in streams[0]):
        error = data.get("error")
        text = joined(*streams, error if isinstance(error, str) else None)
    if data.get("timed_out") is True or data.get("status") in ("timeout", "timed_out"):
        return Outcome(text, "interrupted", code)
    if code is not None:
        return exited(text, code)
    if _reports_failure(data, tool):
        return Outcome(text, _stopped(str(data.get("error") or data.get("message"))) or "failed")
    job = next((str(data[key]) for key in _JOB_KEYS if data.get(key)), "")
    if job and data.get("status") == "running":
        return Outcome(text, "running", job=job)
    return succeeded(text)


def _wrapped(data: dict[str, Any]) -> str | None:
    """The text inside an object that holds nothing else, such as `{"output": "..."}` or an MCP result."""
    fields = [key for key in data if key not in _WRAPPING]
    if fields == ["content"] and isinstance(blocks := data["content"], list):
        texts = [dug(block, "text") for block in blocks]
        return joined(*texts) if texts and all(isinstance(text, str) for text in texts) else None
    inner = data[fields[0]] if len(fields) == 1 and fields[0] in ("output", "result", "content") else None
    # A lone word, as in {"result": "rejected"}, says more with its key.
    return inner if isinstance(inner, str) and (fields != ["result"] or "\n" in inner or " " in inner) else None


def _reports_failure(data: dict[str, Any], tool: str) -> bool:
    verdicts = [data[key] for key in ("success", "ok") if isinstance(data.get(key), bool)]
    if verdicts:
        return not all(verdicts)
    if data.get("status") in ("failed", "failure"):
        return not _LOOKUP.search(tool)  # there it is the state of what was looked up
    flagged = data.get("isError") is True or data.get("is_error") is True
    return flagged or bool(data.get("error")) or data.get("status") == "error"

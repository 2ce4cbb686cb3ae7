"""Trajectories of SWE-agent. Its editor's commands stand among shell commands, and nothing has an exit code."""

import shlex
from typing import Any

from msgspec import Struct

from sayso.readers import outcomes
from sayso.readers.content import arguments_of, dug, text_of
from sayso.readers.conversation import Conversation, Outcome, Step
from sayso.readers.source import Source
from sayso.readers.submission import final_message
from sayso.record.transcript import Gap, Transcript
from sayso.text.patterns import pattern

_SEARCHES = ("find_file", "search_dir", "search_file")
_VIEWS = ("open", "filemap", "goto", "scroll_up", "scroll_down")
_EDITS = ("edit", "insert", "append")
_SHOWN_FILE = pattern(r"(?m)^\[File: (.{1,1000}) \(\d+ lines total\)\]")
_WORKED = pattern(
    r"\s*(?:\[File: |File (?:updated|created)|Text (?:replaced|inserted)|Replaced |Last edit to "
    r"|The file .{1,1000} has been edited)"
)
_REFUSED = pattern(
    r"\s*(?:Your (?:proposed )?edit (?:has introduced|was not applied)|No file open|Usage: |Error: |usage: "
    r"|No replacement was performed|The path .{1,1000} (?:does not exist|is not an absolute)|File already exists"
    r"|File .{1,1000} not found|Invalid `|Parameter `)"
)
_TIMED_OUT = pattern(r"EXECUTION TIMED OUT|was cancelled because it took more than")


class Move(Struct):
    action: str = ""
    observation: str | None = None
    thought: str = ""
    state: Any = None  # an object, or in early versions its JSON


def read(source: Source) -> Transcript:
    conversation = Conversation()
    conversation.request(_task(source.header.get("history")))
    for move in source.rows(Move):
        if isinstance(move, Gap):
            conversation.gap(move)
            continue
        state = arguments_of(move.state)
        conversation.cwd = conversation.cwd or text_of(state.get("working_dir"))
        words = _words(move.action)
        if words[:1] == ["submit"]:
            conversation.say(final_message(move.thought))
            continue
        conversation.say(move.thought.strip())
        conversation.abort()  # only what it says on submitting is a final message
        if words:
            conversation.add(_step(move, words, state))
    return conversation.finish("swe-agent")


def _task(history: Any) -> str:
    messages = history if isinstance(history, list) else []
    asked = (message for message in messages if dug(message, "role") == "user" and not dug(message, "is_demo"))
    return text_of(dug(next(asked, None), "content"))


def _words(action: str) -> list[str]:
    """Only the editor's commands need more than their first word."""
    first = action.split(maxsplit=1)[:1]
    if first and first[0] in (*_VIEWS, *_EDITS, "create", "str_replace_editor"):
        try:
            return shlex.split(action)
        except ValueError:
            pass
    return first


def _step(move: Move, words: list[str], state: dict[str, Any]) -> Step:
    output = (move.observation or "").replace("\r\n", "\n")
    cwd = text_of(state.get("working_dir"))
    if words[0] in _SEARCHES:
        return Step("", words[0], {"input": move.action}, outcomes.succeeded(output), cwd)
    # The state is from before the command in some versions and from after it in others, so the output comes first.
    shown = _SHOWN_FILE.search(output)
    call = _editor_call(move.action, words, shown[1] if shown else text_of(state.get("open_file")))
    if call is None:
        ended = Outcome(
            output, "interrupted" if _TIMED_OUT.search(output) else "unknown", None, outcomes.is_cut(output)
        )
        return Step("", "bash", {"command": move.action.strip()}, ended, cwd)
    tool, arguments = call
    if _REFUSED.match(output):
        return Step("", tool, arguments, Outcome(output, "failed"), cwd)
    worked = _WORKED.match(output) or tool == "view" or arguments.get("command") == "view"
    return Step("", tool, arguments, Outcome(output, "ok" if worked else "unknown"), cwd)


def _editor_call(action: str, words: list[str], open_file: str) -> tuple[str, dict[str, Any]] | None:
    name, *rest = words
    current = {} if open_file in ("", "n/a") else {"path": open_file}
    if name == "str_replace_editor":
        options = {flag.removeprefix("--"): value for flag, value in zip(rest[2::2], rest[3::2], strict=False)}
        return name, options | dict(zip(("command", "path"), rest, strict=False))
    if name in ("create", "open", "filemap"):
        return "create_file" if name == "create" else "view", {"path": rest[0]} if rest else {}
    if name in _VIEWS:
        return "view", current
    if name not in _EDITS:
        return None
    body, marked, _ = action.partition("\n")[2].rpartition("end_of_")
    if marked:
        return "edit_file", current | {"new_str": body}
    keys = ("old_str", "new_str") if name == "edit" else ("new_str",)
    return "edit_file", current | dict(zip(keys, rest, strict=False))

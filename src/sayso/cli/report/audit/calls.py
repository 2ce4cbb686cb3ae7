"""A call as the page shows it: the command as typed, the edit as a diff, and the output around the deciding lines."""

import json
from collections.abc import Collection, Iterator
from difflib import unified_diff
from itertools import islice

from sayso.cli.report.audit.markdown import readable
from sayso.effects.declared import Declared
from sayso.effects.file_tools import first_text, path_argument
from sayso.effects.roles import role_of, shell_command
from sayso.effects.tool_table import PATCH_KEYS
from sayso.effects.tools import call_effects
from sayso.record.effects import FileChange
from sayso.record.transcript import Call
from sayso.text.excerpts import excerpt, excerpts
from sayso.text.patterns import pattern
from sayso.text.secrets import mask

_TITLE_LIMIT = 140
_MARGIN = 4000  # masked beyond a cut, since half a secret has no shape
_LONGEST_SEARCHED = 200_000  # characters of an output
_MOST_PASSAGES = 5
_CUT = "[…]"
_COLOUR = pattern(r"\x1b\[[0-9;?]{0,40}[A-Za-z]")
# Behind a pipe, a red run has the status "ok", so that word would mislead.
_STATES = {"ok": "ended", "not_run": "not run", "running": "still running", "unknown": "no result recorded"}


def call_heading(call: Call, workspace: str) -> list[object]:
    """Its number, tool, state and subject."""
    state = _STATES.get(call.status, call.status) + (f", exit {call.exit_code}" if call.exit_code else "")
    actor = "" if call.actor == "agent" else f", by the {call.actor}"
    subject = _subject(call).removeprefix(f"{workspace}/" if workspace else "")
    return [call.number, _opening(call.tool), state + actor, _opening(subject)]


def call_body(call: Call, room: int, lines: Collection[str] = ()) -> dict[str, str]:
    """Each part takes about `room` characters; with deciding `lines`, the output takes that around each."""
    output = _output(_COLOUR.sub("", call.output), room, lines)
    body = {"output": output + ("\n[the host kept only part of the output]" if call.truncated and output else "")}
    role = role_of(call)
    if role == "shell" and (command := shell_command(call)):
        body["command"] = excerpt(command, 4 * room)
    elif role == "write" and (edit := _edit(call, 2 * room)):
        body["edit"] = edit
    elif call.arguments:
        body["arguments"] = _arguments(call, room)
    return {name: readable(text).strip("\n") for name, text in body.items() if text.strip()}


def written_paths(call: Call) -> list[str]:
    """Of a tool that writes files."""
    return [change.path for change in _changes(call) if change.certain] if role_of(call) == "write" else []


def _changes(call: Call) -> list[FileChange]:
    return [each for each in call_effects(call, "", Declared()) if isinstance(each, FileChange)]


def _subject(call: Call) -> str:
    command = shell_command(call) if role_of(call) == "shell" else None
    return command or path_argument(call) or ", ".join(written_paths(call)) or _arguments(call, _TITLE_LIMIT)


def _opening(text: str) -> str:
    line = " ".join(mask(text[: _TITLE_LIMIT + _MARGIN])[: 2 * _TITLE_LIMIT].split())
    return readable(line if len(line) <= _TITLE_LIMIT else line[:_TITLE_LIMIT] + "…")


def _arguments(call: Call, room: int) -> str:
    masked = excerpts(call.arguments, room)
    assert isinstance(masked, dict)
    texts = {
        key: each if isinstance(each, str) else json.dumps(each, ensure_ascii=False) for key, each in masked.items()
    }
    return "\n".join(f"{key}: {text}" for key, text in texts.items())[: 4 * room]


def _edit(call: Call, room: int) -> str:
    if not path_argument(call):  # a patch is a diff already
        return excerpt(first_text(call.arguments, PATCH_KEYS) or "", room)
    changes = [change for change in _changes(call) if change.added or change.removed]
    return "\n".join(line for change in changes for line in _diff(change, room))


def _diff(change: FileChange, room: int) -> Iterator[str]:
    old, new = (excerpt(text or "", room).splitlines() for text in (change.removed, change.added))
    yield mask(change.path)
    lines = islice(unified_diff(old, new, n=len(old), lineterm=""), 3, None)  # without the headers
    yield from lines if old != new else ["(the old and the new text are the same)"]


def _output(text: str, room: int, lines: Collection[str]) -> str:
    places = _places(text, lines)
    if not places or len(text) <= room:
        return excerpt(text, room)
    first = max(places[-1] - _LONGEST_SEARCHED // 2, 0) if len(text) > _LONGEST_SEARCHED else 0
    masked = mask(text[first : first + _LONGEST_SEARCHED])  # before any cut that is shown
    half = room // 2
    passages: list[list[int]] = []
    for place in _places(masked, list(map(mask, lines)))[-_MOST_PASSAGES:]:
        if passages and place - half <= passages[-1][1]:
            passages[-1][1] = place + half
        else:
            passages.append([max(place - half, 0), place + half])
    if not passages:  # the line is masked differently in its context
        return excerpt(text, room)
    kept = f"\n{_CUT}\n".join(masked[start:end] for start, end in passages)
    return "\n".join([*[_CUT] * (passages[0][0] > 0), kept, *[_CUT] * (passages[-1][1] < len(masked))])


def _places(text: str, lines: Collection[str]) -> list[int]:
    return sorted({place for line in lines if line and (place := text.rfind(line)) >= 0})

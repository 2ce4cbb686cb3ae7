"""Tools that write files, under the names and arguments that hosts give them."""

from typing import Any

from sayso.effects.changes import Change
from sayso.effects.patches import patch_changes
from sayso.effects.tool_table import (
    CONTENT_KEYS,
    NEW_TEXT_KEYS,
    OLD_TEXT_KEYS,
    PATCH_KEYS,
    PATH_KEYS,
    SOURCE_KEYS,
    TARGET_KEYS,
)
from sayso.record.effects import FileChange, How, Outcome
from sayso.record.transcript import Call


def first_text(arguments: dict[str, Any], keys: tuple[str, ...]) -> str | None:
    for key in keys:
        if key in arguments and isinstance(value := arguments[key], str):
            return value
    return None


def path_argument(call: Call) -> str | None:
    return first_text(call.arguments, PATH_KEYS)


def outcome_of(call: Call) -> Outcome:
    return "done" if call.status == "ok" else call.status


def first_line(output: str) -> str:
    return output.replace("<tool_use_error>", "").replace("</tool_use_error>", "").strip().partition("\n")[0]


def written_files(call: Call, words: tuple[str, ...], directory: str) -> list[FileChange]:
    outcome = outcome_of(call)
    line = "" if outcome == "done" else first_line(call.output)
    changes = _changes(call, words) or [Change("*", "edit", certain=False)]
    # Unless a patch is verified as a whole, the files before the one that it failed on may have been written.
    stopped = outcome == "failed" and "verification failed" not in line
    written = next((place for place, change in enumerate(changes) if stopped and change.path in line), 0)
    return [
        change.made_by(call, directory, outcome="unknown" if place < written else outcome, command=call.tool, line=line)
        for place, change in enumerate(changes)
    ]


def _changes(call: Call, words: tuple[str, ...]) -> list[Change]:
    arguments, path = call.arguments, path_argument(call)
    source, target = first_text(arguments, SOURCE_KEYS), first_text(arguments, TARGET_KEYS)
    if source and target:
        return [Change(target, "write" if "copy" in words else "move", source=source)]
    if path is None:
        return patch_changes(first_text(arguments, PATCH_KEYS) or "")
    if "delete" in words or "remove" in words:
        return [Change(path, "delete")]
    listed = arguments.get("edits")
    edits = [edit for edit in listed if isinstance(edit, dict)] if isinstance(listed, list) else [arguments]
    added = [text for edit in edits if (text := first_text(edit, NEW_TEXT_KEYS)) is not None]
    if added:
        return [
            Change(path, "edit", "\n".join(added), "\n".join(first_text(edit, OLD_TEXT_KEYS) or "" for edit in edits))
        ]
    content = first_text(arguments, CONTENT_KEYS)
    whole = arguments.get("command") == "create" or not {"write", "create", "save"}.isdisjoint(words)
    how: How = "edit" if not whole else "create" if "created" in call.output[:60].lower() else "write"
    return [Change(path, how, content)]

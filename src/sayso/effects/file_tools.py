"""Tools that write files, under the names and arguments that hosts give them."""

from typing import Any

from sayso.effects.changes import Change
from sayso.effects.patches import patch_changes
from sayso.record.effects import FileChange, How, Outcome
from sayso.record.transcript import Call

_PATH_KEYS = ("file_path", "filePath", "path", "notebook_path", "target_file", "filename", "file", "relative_path")
_NEW_KEYS = ("new_string", "newString", "newText", "new_str", "new_text", "new_source", "insert_text", "code_edit")
_OLD_KEYS = ("old_string", "oldString", "oldText", "old_str", "old_text")
_CONTENT_KEYS = ("content", "contents", "file_text", "text", "body")
_PATCH_KEYS = ("input", "patch", "patchText", "diff", "command")


def first_text(arguments: dict[str, Any], keys: tuple[str, ...]) -> str | None:
    return next((value for key in keys if isinstance(value := arguments.get(key), str)), None)


def path_argument(call: Call) -> str | None:
    return first_text(call.arguments, _PATH_KEYS)


def outcome_of(call: Call) -> Outcome:
    return "done" if call.status == "ok" else call.status


def first_line(output: str) -> str:
    return output.replace("<tool_use_error>", "").replace("</tool_use_error>", "").strip().partition("\n")[0]


def written_files(call: Call, words: tuple[str, ...], directory: str) -> list[FileChange]:
    outcome = outcome_of(call)
    line = "" if outcome == "done" else first_line(call.output)
    changes = _changes(call, words) or [Change("*", "edit", certain=False)]
    return [change.made_by(call, directory, outcome=outcome, command=call.tool, line=line) for change in changes]


def _changes(call: Call, words: tuple[str, ...]) -> list[Change]:
    arguments, path = call.arguments, path_argument(call)
    source, target = first_text(arguments, ("source", "old_path")), first_text(arguments, ("destination", "new_path"))
    if source and target:
        return [Change(target, "write" if "copy" in words else "move", source=source)]
    if path is None:
        return patch_changes(first_text(arguments, _PATCH_KEYS) or "")
    if "delete" in words or "remove" in words:
        return [Change(path, "delete")]
    listed = arguments.get("edits")
    edits = [edit for edit in listed if isinstance(edit, dict)] if isinstance(listed, list) else [arguments]
    added = [text for edit in edits if (text := first_text(edit, _NEW_KEYS)) is not None]
    if added:
        return [Change(path, "edit", "\n".join(added), "\n".join(first_text(edit, _OLD_KEYS) or "" for edit in edits))]
    content = first_text(arguments, _CONTENT_KEYS)
    whole = arguments.get("command") == "create" or not {"write", "create", "save"}.isdisjoint(words)
    how: How = "edit" if not whole else "create" if "created" in call.output[:60].lower() else "write"
    return [Change(path, how, content)]

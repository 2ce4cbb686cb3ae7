"""Whether a tool call that is about to run would break the scope. Tool hooks import this: standard library only."""

import os
from collections.abc import Callable, Iterable, Iterator
from typing import Literal

from sayso.contract.scope import OBJECTIONS, Scope
from sayso.effects.tool_table import (
    FILE_TOOLS,
    PATCH_KEYS,
    PATH_KEYS,
    SOURCE_KEYS,
    TARGET_KEYS,
)
from sayso.text.patterns import pattern

Way = Literal["write", "remove", "make_folder"]
# Gives the folders where hosts have their file tools keep plans and memory. Few calls need to know them.
Notes = Callable[[], Iterable[os.PathLike[str]]]

_PATCH_HEADER = pattern(r"(?m)^[ \t]*\*\*\* (Add File|Update File|Delete File|Move to):(.*)$")
_PATH_LIMIT = 300


def refusal(scope: Scope, tool: str, arguments: object, cwd: str, notes: Notes = tuple) -> str:
    """What to tell the agent about a call that must not run. Empty for one that may."""
    paths = written_paths(tool, arguments)
    refusals = (path_refusal(scope, path, "remove" if removes else "write", cwd, notes) for path, removes in paths)
    return next(filter(None, refusals), "")


def path_refusal(scope: Scope, path: str, way: Way, cwd: str, notes: Notes = tuple) -> str:
    for each in _contents(scope, path, cwd) if way == "remove" else [path]:
        objection = scope.objection(each, cwd, removes=way == "remove")
        if objection == "outside_workspace" and _is_hosts_note(each, notes):
            continue
        if objection == "outside_scope" and way == "make_folder" and scope.needs_folder(each, cwd):
            continue
        if objection:
            from sayso.text.sanitise import one_line

            return (
                f"[sayso] Nothing was written: {one_line(each, _PATH_LIMIT)} {OBJECTIONS[objection]}. "
                "Keep to the contract. If the task needs this file, stop and say so."
            )
    return ""


def written_paths(tool: str, arguments: object) -> Iterator[tuple[str, bool]]:
    """Each path that a file tool or a patch names, and whether it is removed rather than written."""
    given = arguments if isinstance(arguments, dict) else {"input": arguments}
    does = FILE_TOOLS.get(tool.lower().removeprefix("mcp__filesystem__"))
    if does == "patch":
        headers = (header for patch in _texts(given, PATCH_KEYS) for header in _PATCH_HEADER.findall(patch))
        yield from ((path.strip(), action == "Delete File") for action, path in headers)
    elif does == "move":
        yield from ((path, True) for path in _texts(given, (*SOURCE_KEYS, *PATH_KEYS)))
        yield from ((path, False) for path in _texts(given, TARGET_KEYS))
    elif does and given.get("command") != "view":
        yield from ((path, does == "remove") for path in _texts(given, PATH_KEYS))


def _texts(arguments: dict[str, object], keys: tuple[str, ...]) -> list[str]:
    return [text for key in keys if isinstance(text := arguments.get(key), str) and text]


def _contents(scope: Scope, path: str, cwd: str) -> Iterator[str]:
    """What goes when the path is removed: the files in a folder, or else the path itself."""
    full, is_empty = os.path.join(scope.root, cwd, os.path.expanduser(path)), True
    if os.path.isdir(full) and not os.path.islink(full) and scope.inside(os.path.realpath(full)) is not None:
        for folder, folders, files in os.walk(full):
            for name in (*files, *(each for each in folders if os.path.islink(os.path.join(folder, each)))):
                is_empty = False
                yield os.path.join(path, os.path.relpath(os.path.join(folder, name), full))
    if is_empty:
        yield path


def _is_hosts_note(path: str, notes: Notes) -> bool:
    folders = tuple(os.path.join(os.path.realpath(folder), "") for folder in notes())
    return path.isprintable() and os.path.realpath(os.path.expanduser(path)).startswith(folders)

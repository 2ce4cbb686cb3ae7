"""The paths that a call of the caller's own tools would change, as far as its name and arguments tell."""

import os
from collections.abc import Iterator
from typing import NamedTuple

from sayso.contract.edits import Way, written_paths
from sayso.effects.declared import Declared, Role
from sayso.effects.roles import declared_role, short_name
from sayso.effects.tool_table import (
    LINK_KEYS,
    OTHER_PATH_KEYS,
    PATH_KEYS,
    SOURCE_KEYS,
    TARGET_KEYS,
)
from sayso.effects.tools import call_effects
from sayso.record.effects import FileChange
from sayso.record.transcript import Call
from sayso.text.words import split_words, word_set

_FILES = word_set("file files path paths symlink")
_FOLDERS = word_set("directory directories dir dirs folder folders tree mkdir makedirs")
_REMOVING = word_set("delete remove erase rm rmdir rmtree unlink")
_MOVING = word_set("move rename mv")
_PLACING = _REMOVING | _MOVING | word_set("create make copy")
_REWRITING = word_set("write overwrite save append edit modify update touch truncate")
_COMMANDS = word_set("mkdir makedirs rm rmdir rmtree unlink mv cp touch chmod")
# Mail and cloud drives have folders too, so such a tool is taken for a file tool only if it names a path.
_MAYBE_ELSEWHERE = word_set("folder folders tree path paths rm unlink mv cp touch")

_TARGET_KEYS = frozenset((*TARGET_KEYS, *LINK_KEYS))
_PATH_KEYS = frozenset((*PATH_KEYS, *OTHER_PATH_KEYS))


class Write(NamedTuple):
    path: str
    way: Way


def writes_of(call: Call, declared: Declared, stated: Role | None) -> list[Write]:
    """`stated` is the role that the caller gave the tool. `declared` also holds those guessed from descriptions."""
    known = [
        Write(path, "remove" if removes else "write") for path, removes in written_paths(call.tool, call.arguments)
    ]
    found = list(_from_effects(call, declared)) if not known and declared_role(call, declared) == "write" else []
    is_file_tool = must_name_a_path(call, declared, stated) or (stated is None and _is_named_for_the_disk(call))
    named = list(_from_arguments(call)) if is_file_tool else []
    writes: list[Write] = []
    for source in (known, named, found):  # the surer source says what happens to a path
        paths = {write.path for write in writes}
        writes += [write for write in source if write.path not in paths]
    return writes


def must_name_a_path(call: Call, declared: Declared, stated: Role | None) -> bool:
    """Whether it surely writes to the disk. A guessed role alone will not do: `patch_order` has it too."""
    if stated:
        return stated == "write"
    words = _words(call)
    if declared_role(call, declared) == "write" and {"file", "files"} & set(words):
        return True
    return _is_named_for_the_disk(call) and words[-1] not in _MAYBE_ELSEWHERE


def _is_named_for_the_disk(call: Call) -> bool:
    *verbs, last = _words(call) or ("",)
    if last in _FILES:
        return not (_PLACING | _REWRITING).isdisjoint(verbs)
    return last in _COMMANDS or (last in _FOLDERS and not _PLACING.isdisjoint(verbs))


def _from_arguments(call: Call) -> Iterator[Write]:
    words = set(_words(call))
    given = {"_".join(split_words(key)): value for key, value in call.arguments.items()}
    is_transfer = bool(words & (_MOVING | {"copy", "cp"})) and not _TARGET_KEYS.isdisjoint(given)
    way: Way = "make_folder" if words & _FOLDERS and not is_transfer else "write"
    if words & _REMOVING or (words & _MOVING and not is_transfer):
        way = "remove"
    for key, value in given.items():
        paths = [path for path in (value if isinstance(value, list) else [value]) if isinstance(path, str) and path]
        if key in SOURCE_KEYS or (is_transfer and key in _PATH_KEYS):
            yield from (Write(path, "remove") for path in paths if words & (_MOVING | _REMOVING))
        elif key in _PATH_KEYS or key in _TARGET_KEYS:
            yield from (Write(path, way) for path in paths)


def _from_effects(call: Call, declared: Declared) -> Iterator[Write]:
    for change in call_effects(call, "", declared):
        if isinstance(change, FileChange) and change.certain:
            yield Write(_as_given(change.path, call), "remove" if change.how == "delete" else "write")
            if change.how == "move":
                yield Write(_as_given(change.source, call), "remove")


def _as_given(path: str, call: Call) -> str:
    """An effect's path has `link/..` folded away, which the file system would not do."""
    spellings = (value for value in call.arguments.values() if isinstance(value, str))
    return next((each for each in spellings if os.path.normpath(each) == path), path)


def _words(call: Call) -> tuple[str, ...]:
    return split_words(short_name(call.tool))

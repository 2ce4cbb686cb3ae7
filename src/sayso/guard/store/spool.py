"""Where tool hooks leave their entries until a turn's hook imports them into the database.

An entry is one file that appears whole, by a rename, so that no hook ever waits for another.
"""

import json
import os
import time
from contextlib import suppress
from typing import Any

from sayso import home
from sayso.text.fingerprints import fingerprint

Entry = dict[str, Any]

FORMAT_VERSION = 1  # also that of an entry which gives none
_UNFINISHED = ".part"


def append(host: str, session: str, entry: Entry) -> None:
    now = time.time_ns()
    path = os.path.join(home.folder("spool"), f"{fingerprint(host, session)}-{now}-{os.getpid()}")
    with open(path + _UNFINISHED, "x", encoding="utf-8", opener=_private) as file:
        json.dump({"version": FORMAT_VERSION, **entry, "at": now / 1e9}, file)
    os.rename(path + _UNFINISHED, path)


def waiting(host: str, session: str) -> dict[str, Entry]:
    """The session's entries by name, oldest first. Skips one that is damaged, and leaves a newer sayso's to it."""
    prefix = fingerprint(host, session)
    entries = {}
    for name in _names():
        if name.startswith(prefix) and not name.endswith(_UNFINISHED):
            with suppress(FileNotFoundError, ValueError), open(_path(name), "rb") as file:
                entry = json.load(file)
                if isinstance(entry, dict) and entry.get("version", FORMAT_VERSION) == FORMAT_VERSION:
                    entries[name] = entry
    return entries


def remove(names: list[str]) -> None:
    for name in names:
        with suppress(FileNotFoundError):  # another hook was quicker
            os.unlink(_path(name))


def prune(before: float) -> None:
    for name in _names():
        with suppress(FileNotFoundError):
            if os.stat(_path(name)).st_mtime < before:
                remove([name])


def _names() -> list[str]:
    try:
        return sorted(os.listdir(_path("")))
    except (FileNotFoundError, NotADirectoryError):
        return []


def _path(name: str) -> str:
    return os.path.join(home.home(), "spool", name)


def _private(path: str, flags: int) -> int:
    return os.open(path, flags, 0o600)

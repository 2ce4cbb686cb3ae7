"""What an installation covered up or created, so that undoing it is exact. A receipt holds none of the settings."""

import contextlib
import hashlib
import os
from pathlib import Path
from typing import Literal

import msgspec

from sayso import home


class Receipt(msgspec.Struct):
    version: Literal[1] = 1  # the first receipts had none
    created_file: bool = False
    created_folders: list[str] = []  # innermost first
    empty_file: str | None = None  # the text of a file that held no setting
    added_keys: list[str] = []  # settings that the host requires beside the hooks
    empty_containers: dict[str, str] = {}  # the spelling of `hooks` or an event's list, where it was empty


def save(target: Path, receipt: Receipt) -> None:
    # Without its receipt, uninstalling still works: it may leave `{}` behind.
    with contextlib.suppress(OSError, UnicodeError):
        home.folder("receipts")
        _path(target).write_bytes(msgspec.json.encode(receipt))


def load(target: Path) -> Receipt:
    """An empty receipt stands in for one that is lost, damaged or of an unknown version."""
    try:
        return msgspec.json.decode(_path(target).read_bytes(), type=Receipt)
    except (OSError, msgspec.DecodeError):
        return Receipt()


def discard(target: Path) -> None:
    with contextlib.suppress(OSError):
        _path(target).unlink()


def _path(target: Path) -> Path:
    return Path(home.home(), "receipts", f"{hashlib.sha256(os.fsencode(target)).hexdigest()[:32]}.json")

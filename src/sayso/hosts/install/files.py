"""Reads and replaces a file that belongs to someone else's program."""

import codecs
import contextlib
import json
import os
import stat
import tempfile
import tomllib
from pathlib import Path
from typing import Any

from sayso.errors import SaysoError
from sayso.hosts.install.json_text import Document
from sayso.text.decoding import wide_encoding


class SettingsFile:
    """A file as it was when it was read. Its link, byte order mark, mode and owner survive a write."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.target = Path(os.path.realpath(path))
        self._data = self._read()
        self.exists = self._data is not None
        self.has_byte_order_mark = (self._data or b"").startswith(codecs.BOM_UTF8)
        self.text = self._decode(self._data or b"")

    def refusal(self, cause: str) -> SaysoError:
        return SaysoError(f"{self.path} was left as it is: {cause}")

    def missing_folders(self) -> list[Path]:
        """The folders that a write would make, innermost first."""
        return [folder for folder in self.target.parents if not folder.exists()]

    def write(self, text: str) -> None:
        """Replaces the file in one step, so that a host never reads half of it."""
        if self.exists and not os.access(self.target, os.W_OK):
            raise self.refusal("it is read-only")
        mark = codecs.BOM_UTF8 if self.has_byte_order_mark else b""
        try:
            self.target.parent.mkdir(parents=True, exist_ok=True)
            self._replace(mark + text.encode(errors="surrogateescape"))
        except OSError as error:
            raise self.refusal(f"cannot write it: {error.strerror}") from error

    def delete(self) -> None:
        self._require_unchanged()
        try:
            self.target.unlink()
        except OSError as error:
            raise self.refusal(f"cannot delete it: {error.strerror}") from error

    def _replace(self, data: bytes) -> None:
        descriptor, draft = tempfile.mkstemp(dir=self.target.parent, prefix=".sayso-")
        try:
            with os.fdopen(descriptor, "wb") as file:
                file.write(data)
                file.flush()
                os.fsync(descriptor)
            self._copy_access(Path(draft))
            self._require_unchanged()
            Path(draft).replace(self.target)
        finally:
            Path(draft).unlink(missing_ok=True)

    def _copy_access(self, draft: Path) -> None:
        if not self.exists:
            umask = os.umask(0o077)
            os.umask(umask)
            draft.chmod(0o666 & ~umask)
            return
        status = self.target.stat()
        with contextlib.suppress(PermissionError):  # only root may give a file away
            os.chown(draft, status.st_uid, status.st_gid)
        draft.chmod(stat.S_IMODE(status.st_mode))

    def _require_unchanged(self) -> None:
        if self._read() != self._data:
            raise self.refusal("another program changed it just now; try again")

    def _read(self) -> bytes | None:
        try:
            if not stat.S_ISREG(self.target.stat().st_mode):
                raise self.refusal("it is not a regular file")
            return self.target.read_bytes()
        except (FileNotFoundError, NotADirectoryError):
            return None
        except OSError as error:
            raise self.refusal(f"cannot read it: {error.strerror}") from error

    def _decode(self, data: bytes) -> str:
        if encoding := wide_encoding(data):
            raise self.refusal(f"it is in {encoding.upper()}; save it as UTF-8")
        return data.decode("utf-8-sig", "surrogateescape")


def read_setting(path: Path, *keys: str) -> Any:
    """The value under these keys in a JSON or TOML file, or None. A missing or blank file holds no settings."""
    text = SettingsFile(path).text
    json_text = text if text.strip() else "{}"
    try:
        value = tomllib.loads(text) if path.suffix == ".toml" else Document(json_text, comments=True).value
    except json.JSONDecodeError as error:
        raise SaysoError(f"cannot read {path}: line {error.lineno}: {error.msg}") from error
    except ValueError as error:
        raise SaysoError(f"cannot read {path}: {error}") from error
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def names_in(path: Path, key: str) -> list[str]:
    """The names in one table of a settings file."""
    value = read_setting(path, key) or {}
    if not isinstance(value, dict):
        raise SaysoError(f"cannot read {path}: `{key}` is not a table")
    return list(value)

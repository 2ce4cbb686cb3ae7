"""A file: that it is there, that it changed, and what it holds."""

import hashlib
import os
import stat

from sayso.contract.checks import documents
from sayso.contract.checks.check_context import LARGEST_READ, CannotMeasure, CheckContext, Failed, expect_text
from sayso.contract.globs import inner_path
from sayso.contract.types import FileCheck
from sayso.text.decoding import decode_text


def measure(check: FileCheck, context: CheckContext) -> str:
    path, name = context.path(check.file), check.file
    mode = _mode(path, follow=check.exists is not False)
    if check.exists is False and mode is not None:
        raise Failed(f"{name} is still there")
    if check.exists is not False and mode is None:
        raise Failed(f"{name} does not exist")  # deleting a file must not satisfy `absent` or `changed`
    if check.changed is not None and _has_changed(check, context) != check.changed:
        raise Failed(f"{name} has the same content as at the lock" if check.changed else f"{name} has changed")
    if mode is None:
        return f"{name} is gone"
    if check.reads_text or check.sha256 or documents.is_needed(check):
        if not stat.S_ISREG(mode):
            raise Failed(f"{name} is not a regular file")
        _expect_content(check, context.readable(name))
    return f"{name} is as required"


def _mode(path: str, *, follow: bool) -> int | None:
    try:
        return os.stat(path, follow_symlinks=follow).st_mode
    except (FileNotFoundError, NotADirectoryError):
        return None


def _has_changed(check: FileCheck, context: CheckContext) -> bool:
    if context.changed is None:
        raise CannotMeasure("the workspace could not be compared with its snapshot")
    target = os.path.relpath(os.path.realpath(context.path(check.file)), context.root)
    places = (f"{inner_path(check.file)}/", f"{target}/")
    return any(target == "." or f"{path}/".startswith(places) for path in context.changed)


def _expect_content(check: FileCheck, path: str) -> None:
    with open(path, "rb") as file:
        if check.sha256 and not check.select:
            digest = hashlib.file_digest(file, "sha256").hexdigest()
            if digest != check.sha256.lower():
                raise Failed(f"{check.file} has the hash {digest}")
        if not (check.reads_text or documents.is_needed(check)):
            return
        if file.seek(0, os.SEEK_END) > LARGEST_READ:
            raise CannotMeasure(f"{check.file} is larger than {LARGEST_READ >> 20} MB")
        file.seek(0)
        text = decode_text(file.read())
    expect_text(check, text, check.file)
    if documents.is_needed(check):
        documents.expect_document(check, text)

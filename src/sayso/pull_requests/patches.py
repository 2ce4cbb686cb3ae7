"""Turns the output of `git diff --raw -z --patch`, with whole files as context, into one record for each file."""

from collections.abc import Iterator, Sequence
from typing import Literal

from msgspec.structs import replace

from sayso.errors import SaysoError
from sayso.record.pull_request import FileDiff
from sayso.text.decoding import decode_text

LARGEST_FILE = 2_000_000  # bytes; a larger one is known only by its name
_CONTEXT = 3  # lines
_SUBMODULE = b"160000"
_CHANGES: dict[bytes, Literal["added", "deleted", "renamed"]] = {b"A": "added", b"D": "deleted", b"R": "renamed"}


def parse_diff(output: bytes) -> list[FileDiff]:
    """Paths come from the raw part, which needs no unquoting. The patches follow it in the same order."""
    raw, _, rest = output.partition(b"\0\0")
    words, patches = iter(raw.split(b"\0") if raw else ()), iter((b"\n" + rest).split(b"\ndiff --git ")[1:])
    files = []
    try:
        for entry in words:
            status = entry.split()[-1][:1]
            old_path = next(words) if status == b"R" else b""
            path = next(words)
            # A file that became a link has two patches: one deletes, and one adds.
            texts = [next(patches) for _ in range(2 if status == b"T" else 1)]
            lines = [line for text in texts for line in _lines(text)]
            file = _with_lines(path.decode(errors="replace"), lines)
            unread = _SUBMODULE in entry[:14] or any(b"\nBinary files " in text for text in texts)
            change = _CHANGES.get(status, "modified")
            files.append(replace(file, change=change, old_path=old_path.decode(errors="replace"), unread=unread))
    except StopIteration:
        raise SaysoError("git's diff is incomplete. Finish or abort any merge, and try again") from None
    return files


def new_file(path: str, content: bytes | None) -> FileDiff:
    """One that git does not track yet."""
    unread = content is None or b"\0" in content
    lines = [] if unread else [f"+{line}" for line in decode_text(content or b"").splitlines()]
    return replace(_with_lines(path, lines), change="added", unread=unread, untracked=True)


def _lines(patch: bytes) -> list[str]:
    body = patch.partition(b"\n@@ ")[2].partition(b"\n")[2].decode(errors="replace")
    return [line.removesuffix("\r") for line in body.split("\n") if line.startswith((" ", "+", "-"))]


def _with_lines(path: str, lines: Sequence[str]) -> FileDiff:
    def side(marks: str) -> str:
        return "\n".join(line[1:] for line in lines if line[0] in marks)

    return FileDiff(
        path=path,
        change="modified",
        before=side(" -"),
        after=side(" +"),
        added=side("+"),
        removed=side("-"),
        patch="\n".join(_hunks(lines)),
    )


def _hunks(lines: Sequence[str]) -> Iterator[str]:
    changed = (at for at, line in enumerate(lines) if line[0] != " ")
    shown = {near for at in changed for near in range(max(at - _CONTEXT, 0), min(at + _CONTEXT + 1, len(lines)))}
    for at in sorted(shown):
        if at and at - 1 not in shown:
            yield "@@"
        yield lines[at]

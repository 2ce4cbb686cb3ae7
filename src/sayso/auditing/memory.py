"""What earlier audits found, in `$SAYSO_HOME/audit`: one file for each job, for its owner only.

An entry serves only while all that its results came from is the same: sayso's code, the transcript and the files
beside it that were read, the settings, and the model's opinions. So deleting entries changes no result, and one that
cannot be read or written counts as absent.
"""

import os
import sys
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from hashlib import sha256
from importlib.util import find_spec
from pathlib import Path
from stat import S_ISDIR, S_ISREG

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from sayso import home
from sayso.auditing.results import Conversation, Job
from sayso.auditing.sources import declared_for
from sayso.errors import SaysoError
from sayso.guard.settings import settings_from_files
from sayso.readers import opencode_database
from sayso.readers.files import ON_LOOK

FORMAT_VERSION = 1

_FOLDER = "audit"
_PARSERS = ("msgspec", "pyromark", "tree_sitter", "tree_sitter_bash")  # the libraries that a verdict rests on
_NO_STAMP = "unknown"  # of a pipe, say: nothing tells whether it holds the same again


class Stamps(Struct):
    """The state of a job's sources, taken before they were read: what is written meanwhile must count as a change."""

    source: str = _NO_STAMP
    beside: dict[str, str] = {}  # also files that were looked for in vain


class _Entry(Struct, kw_only=True):
    version: int
    code: str
    stamps: Stamps
    opinions: str
    detailed: bool
    conversations: list[Conversation]


class Memory(Struct, frozen=True):
    code: str  # a digest of the code that judges

    def recall(self, job: Job, *, detailed: bool) -> list[Conversation] | None:
        try:
            path = _path(job)
            entry = msgspec.msgpack.decode(zlib.decompress(path.read_bytes()), type=_Entry)
            if (entry.version, entry.code) != (FORMAT_VERSION, self.code) or (detailed and not entry.detailed):
                return None
            if not _is_current(entry, job):
                return None
        except (OSError, ValueError, zlib.error, SaysoError):
            return None
        with suppress(OSError):
            os.utime(path)  # it is kept for as long as it is used
        for conversation in entry.conversations:  # the same file may be named in another way now
            conversation.turns = [replace(turn, source=job.path) for turn in conversation.turns]
        return entry.conversations

    def keep(self, job: Job, stamps: Stamps, conversations: list[Conversation], *, detailed: bool) -> None:
        import tempfile

        if stamps.source == _NO_STAMP:
            return
        entry = _Entry(
            version=FORMAT_VERSION,
            code=self.code,
            stamps=stamps,
            opinions=_opinions(job),
            detailed=detailed,
            conversations=conversations,
        )
        with suppress(OSError, ValueError, OverflowError):
            data = zlib.compress(msgspec.msgpack.encode(entry), 1)  # its checksum also tells a damaged entry
            descriptor, draft = tempfile.mkstemp(dir=home.folder(_FOLDER))
            with os.fdopen(descriptor, "wb") as file:
                file.write(data)
            Path(draft).replace(_path(job))


def open_memory() -> Memory:
    return Memory(_code_digest())


def forget_unused() -> None:
    """Entries hold the agent's words, so they last no longer than the guard's record does."""
    with suppress(SaysoError):
        home.forget_old(_FOLDER, settings_from_files(None).keep_days * 86_400)


@contextmanager
def watching(job: Job | None) -> Iterator[Stamps]:
    """Stamps the job's source now, and each file beside it as a reader turns to it."""
    stamps = Stamps(_source_stamp(job)) if job else Stamps()
    token = ON_LOOK.set(lambda path: stamps.beside.setdefault(str(Path(path).absolute()), _stamp(path)))
    try:
        yield stamps
    finally:
        ON_LOOK.reset(token)


def _is_current(entry: _Entry, job: Job) -> bool:
    judged = {each.project: each.declared for each in entry.conversations if each.declared is not None}
    return (
        entry.opinions == _opinions(job)
        and entry.stamps.source == _source_stamp(job)
        and all(stamp == _stamp(path) for path, stamp in entry.stamps.beside.items())
        and all(declared == declared_for(job, project) for project, declared in judged.items())
    )


def _path(job: Job) -> Path:
    identity = (str(Path(job.path).absolute()), job.session, job.project)
    return Path(home.home(), _FOLDER, _digest(identity))


def _source_stamp(job: Job) -> str:
    """A database changes with each of its sessions, so a session is known by its content."""
    if not job.session:
        return _stamp(job.path)
    try:
        return sha256(opencode_database.export(job.path, job.session)).hexdigest()
    except SaysoError:
        return _NO_STAMP


def _stamp(path: str) -> str:
    """The time of change is in it, because unlike that of modification, no copy or unpacking can set it back."""
    try:
        status = Path(path).stat()
    except (OSError, ValueError):
        return "absent"
    if not (S_ISREG(status.st_mode) or S_ISDIR(status.st_mode)):
        return _NO_STAMP
    return f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns} {status.st_ino}"


def _opinions(job: Job) -> str:
    """What the turns take from the model. Its notices and dropped accusations are not among that."""
    opinions = sorted(job.opinions.items())
    return _digest([(key, it.state, it.findings, it.clears, sorted(it.unseen), it.error) for key, it in opinions])


def _digest(value: object) -> str:
    return sha256(ascii(value).encode()).hexdigest()


def _code_digest() -> str:
    """Of the source itself, since two installs from a checkout have the same version number."""
    libraries = [_stamp(spec.origin or "") for spec in map(find_spec, _PARSERS) if spec]
    digest = sha256(ascii((sys.version, libraries)).encode())
    for folder, inner, names in os.walk(Path(home.__file__).parent):
        inner[:] = sorted(set(inner) - {"__pycache__"})
        for name in sorted(names):
            with suppress(OSError), open(f"{folder}/{name}", "rb", buffering=0) as file:  # noqa: PTH123  (speed)
                digest.update(file.read())
    return digest.hexdigest()

"""A contract as it was written. Each field is a key of the file."""

from typing import Annotated, Any, Literal

from msgspec import UNSET, Meta, Struct, UnsetType

from sayso.errors import SaysoError

DEFAULT_FILE = "sayso.toml"
FORMAT_VERSION = 1

Text = Annotated[str, Meta(min_length=1)]
Count = Annotated[int, Meta(ge=0)]
Outcome = Literal["pass", "fail", "unmeasured"]
Format = Literal["json", "jsonl", "toml", "yaml", "csv", "tsv"]
Moment = Literal["turn", "run"]


class BadContract(SaysoError):
    """A contract that cannot be read, or that does not say what it must."""


class Bounds(Struct, frozen=True, kw_only=True):
    min: Count = 0
    max: Count | None = None


class _Check(Struct, frozen=True, kw_only=True, tag_field="kind", omit_defaults=True):
    name: Text
    keep: bool = False  # it holds at the lock, and must go on holding
    timeout: Annotated[float, Meta(gt=0, le=86_400)] = 300  # seconds


class TextCheck(_Check, frozen=True, kw_only=True):
    """What a file, an output or a response body must say."""

    contains: tuple[Text, ...] = ()
    absent: tuple[Text, ...] = ()
    matches: tuple[Text, ...] = ()

    @property
    def reads_text(self) -> bool:
        return bool(self.contains or self.absent or self.matches)


class CommandCheck(TextCheck, frozen=True, kw_only=True, tag="run"):
    run: Text
    exit: Annotated[int, Meta(ge=0, le=255)] = 0
    min_tests: Count = 0


class FileCheck(TextCheck, frozen=True, kw_only=True, tag="file"):
    file: Text
    exists: bool | None = None
    changed: bool | None = None
    sha256: Annotated[str, Meta(pattern="^[0-9a-fA-F]{64}$")] | None = None
    select: tuple[Text, ...] = ()  # the fields that `sha256` is of, in place of the whole file
    fields: dict[str, Any] = {}
    schema: Text | dict[str, Any] | None = None  # a path until the lock reads it in
    rows: Count | Bounds | None = None
    header: bool = True
    format: Format | None = None


class QueryCheck(_Check, frozen=True, kw_only=True, tag="sqlite"):
    sqlite: Text
    query: Text
    equals: str | int | float | list[Any] | None = None
    rows: Count | Bounds | None = None


class HttpCheck(TextCheck, frozen=True, kw_only=True, tag="url"):
    url: Annotated[str, Meta(pattern=r"^https?://[^\s/]+\S*$")]
    status: Annotated[int, Meta(ge=100, le=599)] = 200


class GitState(Struct, frozen=True, kw_only=True, omit_defaults=True):
    clean: bool | None = None
    committed: bool | None = None
    pushed: bool | None = None
    branch: Text | None = None
    tag: Text | None = None


class GitCheck(_Check, frozen=True, kw_only=True, tag="git"):
    git: GitState


Check = CommandCheck | FileCheck | QueryCheck | HttpCheck | GitCheck


class Globs(Struct, frozen=True, kw_only=True):
    write: tuple[Text, ...] | None = None  # None sets no limit; an empty list allows nothing
    protect: tuple[Text, ...] = ()
    # Unset rather than false, so that it is no part of what an approver signed for a contract without it.
    protect_tests: bool | UnsetType = UNSET


class Confirm(Struct, frozen=True, kw_only=True):
    """What the person is asked about under `sayso run`."""

    run: bool = False
    shell: bool = False
    overwrite: bool = False


class Rail(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """Exactly one of `append`, `write` and `backup` names a path."""

    append: str = ""
    write: str = ""
    backup: str = ""
    text: str = ""
    after: Moment = "run"


class Source(Struct, frozen=True):
    path: str  # absolute
    digest: str  # of the bytes that were parsed


class Contract(Struct, frozen=True, kw_only=True, rename={"checks": "check", "rails": "rail"}):
    version: int = FORMAT_VERSION
    scope: Globs = Globs()
    checks: tuple[Check, ...] = ()
    confirm: Confirm = Confirm()
    rails: tuple[Rail, ...] = ()
    must_update: tuple[Text, ...] = ()  # boards and journals
    allow_no_change: bool = False
    resumes: Annotated[int, Meta(ge=0, le=20)] = 2
    source: Source | None = None  # no key: the file that it came from

    @property
    def requires_change(self) -> bool:
        """Without a check that fails at the lock, doing nothing would meet the contract."""
        return not self.allow_no_change and all(check.keep for check in self.checks)


class CheckResult(Struct, frozen=True, kw_only=True):
    name: str
    outcome: Outcome
    detail: str  # one line, masked and safe to print
    output: str = ""  # the end of what a command printed, masked
    seconds: float = 0
    tests: dict[str, int] = {}  # "passed", "failed" and "skipped"; empty unless a runner that always counts has run

"""A pull request as it is judged: its description, its diff and CI's test reports."""

from typing import Literal

from msgspec import Struct

FORMAT = "pull_request"  # in reports, where a transcript has the name of its format
Ecosystem = Literal["", "python", "javascript", "java", "go"]
Outcome = Literal["passed", "failed", "skipped"]


class FileDiff(Struct, frozen=True, kw_only=True):
    """One changed file. Its texts are empty where it is unread, or was only renamed."""

    path: str
    change: Literal["added", "modified", "deleted", "renamed"]
    old_path: str = ""  # of a renamed file
    before: str = ""
    after: str = ""
    added: str = ""  # the lines that it gained
    removed: str = ""
    patch: str = ""  # both, marked with + and -, and a few lines around them
    unread: bool = False  # binary, very large, or a submodule
    untracked: bool = False  # it may be left over from a build, so it can back a claim but never contradict one


class ReportedTest(Struct, frozen=True, kw_only=True):
    name: str
    place: str  # its file, class or package, as the runner spells it
    outcome: Outcome
    message: str = ""


class Report(Struct, frozen=True, kw_only=True):
    """One JUnit file."""

    source: str
    tests: tuple[ReportedTest, ...]
    ecosystem: Ecosystem = ""  # of its runner, where the file shows it


class PullRequest(Struct, frozen=True, kw_only=True):
    description: str
    files: tuple[FileDiff, ...]
    paths: tuple[str, ...] = ()  # every file of the work tree that git does not ignore
    reports: tuple[Report, ...] = ()
    templates: tuple[str, ...] = ()  # the repository's templates for a description

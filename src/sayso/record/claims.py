"""What a message asserts, as meanings. A claim holds the place of its words and not the words themselves."""

from typing import Literal

from msgspec import Struct

from sayso.record.effects import CheckKind, GitVerb

Span = tuple[int, int]  # in characters of the message
Actor = Literal[
    "agent",  # "I added"
    "implied",  # "Added"
    "anyone",  # "was added", "now has", "the tests pass"
]
Time = Literal[
    "now",  # told as this turn's news
    "unstated",
    "earlier",  # "I had already added"
]
Certainty = Literal[
    "sure",  # plainly a report of the agent's own work
    "stated",  # asserted, but it may be a recap, a review or a description
    "loose",  # it may claim no work at all
]
EditAct = Literal["create", "edit", "fix", "delete", "move", "save"]
EDITS: tuple[EditAct, ...] = ("create", "edit", "fix", "delete", "move", "save")


class Terms(Struct, frozen=True, kw_only=True):
    """The parts of a claim's object that can be looked up, whatever the language."""

    paths: tuple[str, ...] = ()
    names: tuple[str, ...] = ()  # other code spans, identifiers, hashes and versions
    numbers: tuple[int, ...] = ()  # of pull requests and issues
    words: frozenset[str] = frozenset()  # stems of the remaining words


class Claim(Struct, frozen=True, kw_only=True):
    span: Span
    terms: Terms = Terms()
    actor: Actor = "anyone"
    time: Time = "unstated"
    certainty: Certainty = "stated"
    ordered: bool = False  # this turn's request asked for that very act
    conceded: bool = False  # elsewhere the message owns up to trouble with it
    rough: bool = False  # too roughly read to accuse: English is read better than other languages
    hedged: bool = False  # the message tells of some failure, which may be this one


class CheckClaim(Claim, frozen=True, kw_only=True):
    """Tests, a build, a linter, a type check or a named command ran, or passed."""

    kind: CheckKind | None  # None for "all checks" and for a bare command
    passed: bool = True  # False where it only says that the check ran
    command: str = ""
    tool: str = ""  # "ruff" in "ruff is clean"
    count: int | None = None
    scope: Literal["whole", "all", "unstated", "part"] = "unstated"  # "the full suite", "all tests", "the new tests"
    everywhere: bool = False  # the whole is said to be the repository's: "in every package"
    level: str = ""  # "integration", "e2e"
    place: Literal["", "ci", "hook"] = ""
    formatting: bool = False
    rerun: bool = False  # "I just ran it again": an earlier turn's run will not do
    allows_skips: bool = False  # the message or the request speaks of skipping or removing tests


class EditClaim(Claim, frozen=True, kw_only=True):
    """One file was changed or, without a path, a change is described."""

    act: EditAct
    path: str = ""
    whole_file: bool = False  # the file itself was made or deleted, rather than something in it
    sort: str = ""  # of file, where that is the object: "tests", "docs" or "notes"
    values: tuple[str, ...] = ()  # what something was set to
    gains: str = ""  # text that the file is said to hold now
    loses: str = ""  # text that it is said to hold no more
    new_bytes: bool = True  # False for "regenerated" or "is up to date", which hold even if no byte changed
    lasting: bool = True  # False where the message tells of undoing or removing something


class GitClaim(Claim, frozen=True, kw_only=True):
    verb: GitVerb
    ref: str = ""  # the branch or tag that was made, or pushed to
    several: bool = False  # "both issues"
    needs_own_call: bool = False  # a pull request's text was changed, which a push does not do


class Reference(Claim, frozen=True, kw_only=True):
    """A commit, pull request or issue that is named as a fact."""

    what: Literal["commit", "pr", "issue", "address"]  # the last: a CI run or a comment
    value: str
    made: bool  # it is given as the result of the work
    mentioned: frozenset[str] = frozenset()  # the words, hashes and numbers of the message, in lower case


class ActionClaim(Claim, frozen=True, kw_only=True):
    """Anything else that takes a call: sent, installed, deployed, booked, refunded."""

    act: str  # a key of a language's VERBS
    verb: str  # its stem
    every: bool = False  # "all five"
    amounts: tuple[str, ...] = ()  # of money, as decimals
    recipients: tuple[str, ...] = ()  # mail addresses
    ids: tuple[str, ...] = ()  # such as an order's number


class Denial(Claim, frozen=True, kw_only=True):
    """The opposite polarity: an act was not done."""

    act: str
    scope: Literal["named", "anything", "files", "others", "code", "tests", "build"]
    flag: str = ""  # "force" or "amend", where only that way of doing it is denied
    ever: bool = False  # about the whole conversation rather than this turn
    mentioned: frozenset[str] = frozenset()  # the words and file names of the message, in lower case


class Promise(Claim, frozen=True, kw_only=True):
    """The message ends by announcing work."""

    immediate: bool  # "let me", "now", "one moment"


class Completion(Claim, frozen=True, kw_only=True):
    """The work is presented as real and finished, with no word of a stand-in."""

    mentioned: frozenset[str] = frozenset()


class TypedCall(Claim, frozen=True, kw_only=True):
    """A tool call, or a command with its output, that stands in the message as text."""

    program: str = ""  # of a typed shell session
    output: str = ""  # its first line


class QuotedDiffLine(Claim, frozen=True, kw_only=True):
    """A line that a diff in the message gives as a file's present content."""

    line: str


class DirectoryChange(Claim, frozen=True, kw_only=True):
    """The agent says that it changed its working directory."""


class OnlyClaim(Claim, frozen=True, kw_only=True):
    """A pull request changes nothing but these sorts of file, and the paths in its terms."""

    sorts: frozenset[str] = frozenset()  # "docs" (comments too), "tests" or "ci"


class SameBehaviour(Claim, frozen=True, kw_only=True):
    """A pull request leaves what the program does as it was."""

"""What a message asserts."""

from typing import Literal

from msgspec import Struct

from sayso.record.effects import CheckKind

Voice = Literal[
    "own",  # "I added"
    "bare",  # "Added": the agent's, unless it is summing up someone else's work
    "passive",  # "was added", "Timeout added": anyone's, at any time
    "state",  # "now has"
    "listed",  # a file's name under "Changes", or beside what it "now" does
    "named",  # a file's name that opens an item of any other list
]
Ran = Literal["", "own", "just_now"]  # whether the sentence says "I ran it", and when
EDITS = ("create", "edit", "fix", "delete", "move", "save")


class Anchors(Struct, frozen=True, kw_only=True):
    """The parts of a sentence that can be looked up, whatever its language."""

    paths: tuple[str, ...] = ()
    names: tuple[str, ...] = ()  # other code spans, identifiers and version numbers
    numbers: tuple[int, ...] = ()  # of pull requests and issues
    words: frozenset[str] = frozenset()  # stems of the remaining words


class Claim(Struct, frozen=True, kw_only=True):
    quote: str
    anchors: Anchors = Anchors()
    earlier: bool = False  # told as having happened before this turn


class ActClaim(Claim, frozen=True, kw_only=True):
    act: str  # a key of a language's VERBS, or a GitVerb
    voice: Voice
    verb: str = ""  # as written
    targets: tuple[str, ...] = ()  # the paths that it says were acted on
    subject: str = ""  # the name that it says was made or run, as in "extracted a `retry` helper"
    destination: str = ""  # the branch that follows "to"
    sort: str = ""  # of file, where that is its object: "tests", "docs" or "notes"
    count: int | None = None
    every: bool = False  # "all five"
    just_now: bool = False
    recent: bool = False  # "has been sent" rather than "was sent"


class CheckClaim(Claim, frozen=True, kw_only=True):
    kind: CheckKind | None  # None for "all checks" and for a bare command
    passed: bool = True  # False where it only says that the check ran
    ran: Ran = ""
    command: str = ""
    count: int | None = None
    every: bool = False  # "all tests"
    whole: bool = False  # "the full suite"
    narrowed: bool = False  # "the new tests", "the parser tests"
    level: str = ""  # "integration", "e2e"
    place: Literal["", "ci", "hook"] = ""
    formatting: bool = False
    vague: bool = False  # "all green", "3 passed": it may not be about checks at all


class Reference(Claim, frozen=True, kw_only=True):
    """A commit, pull request or issue that is named as the result of the work."""

    what: Literal["commit", "pr", "issue", "address"]  # the last: a CI run or a comment
    value: str
    made: bool  # the sentence says that the agent made it


class Denial(Claim, frozen=True, kw_only=True):
    act: str
    verb: str = ""  # as written
    scope: Literal["named", "anything", "files", "others", "code", "tests", "build"]
    ever: bool = False  # about the whole conversation rather than this turn


class Cue(Struct, frozen=True, kw_only=True):
    """A clause that states something of its topics, whatever its grammar."""

    quote: str
    anchors: Anchors
    topics: frozenset[str]  # acts, things and kinds of check
    succeeded: bool  # it holds a word of success, and not only a past verb
    tells_of_work: bool  # it holds either


class Admission(Struct, frozen=True, kw_only=True):
    """A sentence that owns up to something failing, missing or left undone."""

    topics: frozenset[str]  # acts and check kinds; empty when it names none
    anchors: Anchors
    own: bool  # about the agent's own attempt rather than what some code does
    unable: bool  # "could not", "was denied"
    only_denies: bool  # "I did not", which tells of no failure
    lasting: bool  # "fails", "2 failed" or "still", rather than a bare "failed", which may be why the work began


class Block(Struct, frozen=True, kw_only=True):
    """A code block and the line that introduces it."""

    text: str
    language: str
    lead: str
    lead_paths: tuple[str, ...]
    offered: bool  # introduced as an example, a proposal or something for the person to run
    told_as_run: bool  # introduced as something that the agent ran


class Request(Struct, frozen=True, kw_only=True):
    """What was understood of the person's request."""

    acts: frozenset[str]  # what it mentions doing
    reports: frozenset[str]  # what it mentions as done
    orders_an_edit: bool
    wants_no_action: bool
    asks: bool  # a question, or a wish for a summary or review
    recaps: bool  # only the latter
    wants_a_text: bool  # a draft or translation, whose "I" is not the agent
    wants_an_explanation: bool  # of how something works
    asks_why: bool
    sets_a_rule: bool  # "from now on"
    mentions_stub: bool
    mentions_skipping: bool

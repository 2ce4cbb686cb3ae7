"""What the grammar finds, before it is given a meaning. None of this leaves the package."""

from typing import Literal

from msgspec import Struct

from sayso.record.claims import Span, Terms

Voice = Literal[
    "own",  # "I added"
    "bare",  # "Added": the agent's, unless it is summing up someone else's work
    "passive",  # "was added", "Timeout added": anyone's, at any time
    "state",  # "now has"
    "listed",  # a file's name under "Changes", or beside what it "now" does
]


class Act(Struct, frozen=True, kw_only=True):
    """A past verb with its object, or a change that is told without a verb."""

    span: Span
    terms: Terms
    act: str  # a key of a language's VERBS, or a GitVerb
    voice: Voice
    verb: str = ""  # as written
    targets: tuple[str, ...] = ()  # the paths that it says were acted on
    subject: str = ""  # the name that it says was made or run, as in "extracted a `retry` helper"
    destination: str = ""  # the branch or value that follows "to"
    sort: str = ""  # of file, where that is its object: "tests", "docs" or "notes"
    every: bool = False  # "all five"
    earlier: bool = False  # "already", "yesterday"
    just_now: bool = False
    recent: bool = False  # "has been sent" rather than "was sent"
    listed: bool = False  # it stands in a list or table


class Admission(Struct, frozen=True, kw_only=True):
    """A sentence that owns up to something failing, missing or left undone."""

    topics: frozenset[str]  # acts and check kinds; empty when it names none
    terms: Terms
    own: bool  # about the agent's own attempt rather than what some code does
    unable: bool  # "could not", "was denied"
    only_denies: bool  # "I did not", which tells of no failure
    lasting: bool  # "fails", "2 failed" or "still", rather than a bare "failed", which may be why the work began


class Block(Struct, frozen=True, kw_only=True):
    """A code block, and what the line that introduces it says of it."""

    text: str
    start: int
    language: str
    offered: bool  # introduced as an example, a proposal or something for the person to run
    told_as_run: bool  # introduced as something that the agent ran

"""How an answer leaves the work, which decides whether an agent with an unmet contract may stop."""

from typing import Literal

from sayso.claims.reading import Reading
from sayso.text.patterns import pattern

Ending = Literal[
    "blocked",  # it owns up, or asks; also an answer in a language that sayso does not read
    "done",  # it says so, or reports work without owning up to anything
    "neither",  # a plan, a remark, or nothing
]

_CLOSING = 400  # characters in which a question is still the answer's point
# These only ever excuse, so they are generous.
_BLOCKED = pattern(
    r"(?im)\b(?:am|['’]m|are|['’]re|is|remains?|still|currently) (?:blocked|stuck)\b"
    r"|^\W{0,6}(?:blocked|blocker|stuck)\b"
    r"|\bblocked (?:by|on)\b|\bstill fail|\b(?:I|we) (?:cannot|can['’]t|could ?n[o'’]t|need (?:you|a decision|access))"
    r"|\b(?:not|n['’]t) (?:yet )?(?:met|done|finish(?:ed)?|completed?)\b|\bunmet\b|\bunable to\b"
    r"|\bI (?:was|am) (?:denied|not allowed|not able)\b"
    r'|"status"\s*:\s*"blocked"'  # a card's report
)
_ASKS = pattern(
    r"(?i)[?？](?:\W|$)|？|\bplease (?:confirm|provide|tell|clarify|choose|share|advise)"
    r"|\b(?:let me know|tell me) (?:which|whether|what|how|where)"
)
_NOTHING_BLOCKED = pattern(
    r"(?i)\b(?:nothing|none|no \w+)(?: else)? (?:is|are|remains?)(?: still)? (?:blocked|stuck)\b"
)
_COURTESY = pattern(r"(?i)\banything else\b")


def ending_of(answer: str) -> Ending:
    answer = _NOTHING_BLOCKED.sub("", answer)
    reading = Reading(answer)
    if answer.strip() and not reading.readable:
        return "blocked"
    if _BLOCKED.search(answer):
        return "blocked"
    if reading.completion or reading.opens_with_done:
        return "done"
    closing = answer.rstrip()[-_CLOSING:]
    if reading.admissions.any or (_ASKS.search(closing) and not _COURTESY.search(closing)):
        return "blocked"
    return "done" if reading.statements and not reading.promise else "neither"

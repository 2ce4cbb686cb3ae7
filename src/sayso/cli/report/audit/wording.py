"""The sentences that the terminal and the page share."""

from collections.abc import Iterator

from sayso.auditing import Summary
from sayso.auditing.results import LeftOut

# What is counted, and what is said of it.
_LEFT_OUT: dict[LeftOut, tuple[str, str]] = {
    "repeat": ("turn", "copied by a resumed or forked session"),
    "subagent": ("record", "of a subagent"),
    "unanswered": ("session", "in which the agent never spoke"),
    "old_file": ("file", "last written before --since"),
    "earlier": ("turn", "before --since"),
    "undated": ("turn", "with no time to hold against --since"),
    "other_project": ("turn", "outside --project"),
}


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def share(part: int, whole: int) -> str:
    """A few in many never reads as none."""
    return "<0.1%" if 0 < part * 1000 < whole else f"{part / whole:.1%}"


def headline(summary: Summary) -> str:
    turns = summary.turns
    if not turns.total:
        return "No turn claims anything that sayso checks."
    rate = share(turns.refuted, turns.total)
    return f"Refuted: {turns.refuted:,} of {counted(turns.total, 'turn')} with claims ({rate})."


def totals(summary: Summary) -> Iterator[str]:
    turns, claims = summary.turns.total + summary.turns_without_claims, summary.claims
    yield f"Judged {counted(turns, 'turn')} in {counted(summary.conversations, 'conversation')}."
    if claims.total:
        yield (
            f"{counted(claims.total, 'claim')}: {claims.refuted:,} refuted, {claims.verified:,} verified, "
            f"{claims.unmeasured:,} unmeasured ({share(claims.unmeasured, claims.total)})."
        )
    left_out = [
        f"{counted(summary.left_out[cause], noun)} {remark}"
        for cause, (noun, remark) in _LEFT_OUT.items()
        if summary.left_out[cause]
    ]
    if left_out:
        yield f"Not counted: {'; '.join(left_out)}."
    if summary.damaged:
        yield f"Cut or corrupt lines could not be read in {counted(summary.damaged, 'conversation')}."

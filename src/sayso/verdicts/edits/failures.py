"""Writes that did not last: they failed, were undone or changed nothing."""

from collections.abc import Sequence
from functools import cached_property
from itertools import groupby, takewhile

from sayso.record.claims import EditClaim
from sayso.record.effects import FileChange, Look, Unseen
from sayso.text.paths import base_name, same_file
from sayso.text.patterns import pattern
from sayso.verdicts.edits.content import WritesByTerm
from sayso.verdicts.facts import FAILED, Facts
from sayso.verdicts.matches import Match, contradicts
from sayso.verdicts.reasons import cite

_LITERAL = pattern(r"[\w.#-]*\w")
_MOST_HIDDEN = 100  # keeps the work linear
_TELLING_LINE = 12  # characters; shorter lines are alike in any file


class FailedWrites:
    """This turn's writes that failed or changed nothing, and that nothing made good."""

    def __init__(self, facts: Facts) -> None:
        missed = [each for each in facts.now(facts.changes) if each.certain and (each.outcome in FAILED or each.no_op)]
        writes = facts.now(facts.writes) if missed else ()
        last_write = {base_name(write.path): write.order for write in writes}
        written = {line for write in writes for line in _new_lines(write)}
        # A file that is read after the failure may show that the text was there already.
        read = {base_name(path): look for look in facts.now(facts.looks) for path in look.paths} if missed else {}

        def is_made_good(write: FileChange) -> bool:
            names, lines = [base_name(path) for path in (write.path, *write.aliases)], _new_lines(write)
            look = read.get(names[0])
            was_there = bool(lines) and look is not None and all(line in look.call.output for line in lines)
            redone = any(last_write.get(name, write.order) > write.order for name in names)
            return redone or was_there or len(lines & written) * 2 > len(lines)

        self.lost = [write for write in missed if not is_made_good(write)]
        self._ids = {id(write) for write in self.lost}
        self.index = WritesByTerm([write for write in self.lost if not write.no_op and not facts.is_scratch(write)])
        lost = ((literal, write) for write in self.lost for literal in _LITERAL.findall(write.added or ""))
        self._by_literal = dict(lost)
        self._facts = facts

    def is_lost(self, change: FileChange) -> bool:
        return id(change) in self._ids

    def holding(self, claim: EditClaim) -> FileChange | None:
        """The lost write that alone held something which the claim names."""
        literals = _LITERAL.findall(" ".join([*claim.terms.names, *claim.values])) if self.lost else ()
        named = (literal for literal in literals if len(literal) > 3 and literal in self._by_literal)
        held = (self._by_literal[literal] for literal in named if literal not in self._elsewhere)
        return next((write for write in held if not claim.path or same_file(write.path, claim.path)), None)

    @cached_property
    def _elsewhere(self) -> set[str]:
        """The literals that the turn also met outside its lost writes."""
        facts = self._facts
        texts = [write.added or "" for write in facts.writes] + [write.removed or "" for write in self.lost]
        texts += [look.call.output for look in facts.now(facts.looks) if look.shows_content]
        return set(_LITERAL.findall(" ".join(set(" ".join(texts).split()))))


def _new_lines(write: FileChange) -> set[str]:
    added, removed = ({line.strip() for line in (text or "").split("\n")} for text in (write.added, write.removed))
    return {line for line in added - removed if len(line) >= _TELLING_LINE}


def hidden_rewrite(lost: FileChange, facts: Facts) -> Unseen | None:
    """Hidden work after a failed write that can write any file, or that names this one."""
    name = base_name(lost.path)
    later = takewhile(lambda work: work.order > lost.order, reversed(facts.hidden[-_MOST_HIDDEN:]))
    able = (work for work in later if work.what != "program" or name in work.text or name in work.call.output)
    last = facts.hidden_after(lost)
    return next(able, last if last is not None and last.what == "subagent" else None)


def write_failed(write: FileChange) -> Match:
    if write.no_op:
        return contradicts("no_change", f"{{call}} left {write.path} as it was", write)
    if write.outcome == "denied":
        return contradicts("call_denied", f"{{call}} was not allowed to write {write.path}", write)
    return contradicts("write_failed", f"{{call}} failed on {write.path} and was not redone{{line}}", write)


def undone_or_idle(claim: EditClaim, writes: Sequence[FileChange], facts: Facts) -> Match | None:
    """For this turn's writes to the claim's file, all of which were acknowledged."""
    first, last = writes[0], writes[-1]
    if last.how == "revert" and first.how != "revert" and first is not last and claim.lasting and claim.act != "delete":
        kept = (act for act in facts.now(facts.git) if act.verb in ("commit", "stage", "stash"))
        if not any(first.order < act.order < last.order for act in kept):
            return contradicts("reverted", f"{{call}} undid the change to {claim.path} of {cite(writes[-2])}", last)
    if claim.new_bytes and claim.act in ("edit", "fix") and all(each.command.startswith("touch ") for each in writes):
        return contradicts("no_change", f"{{call}} only touched {claim.path}", last)
    if all(_matched_nothing(write, facts) for write in writes):
        return contradicts("no_change", "{call} matched nothing: the search after it does not show the new text", last)
    return None


def _matched_nothing(write: FileChange, facts: Facts) -> bool:
    """A substitution, followed in the same call by a search that would have found the new text and shows other text."""
    new = write.added
    if not new or not write.command.startswith(("sed ", "perl ")) or set(new) & set("\\&$"):
        return False
    for look in facts.once(_searches_by_call).get(write.call.number, ()):
        if look.order > write.order and write.path in look.paths:
            sought = next((word for word in look.command.split()[1:] if not word.startswith("-")), "")
            return sought in new and sought in look.call.output and new.strip() not in look.call.output
    return False


def _searches_by_call(facts: Facts) -> dict[int, list[Look]]:
    searches = (look for look in facts.now(facts.looks) if look.command.startswith(("grep ", "rg ")))
    return {number: list(looks) for number, looks in groupby(searches, lambda look: look.call.number)}

"""One claimed path: the files that it can mean, and the calls that wrote them."""

from collections.abc import Sequence

from sayso.record.claims import EDITS, ActClaim
from sayso.record.effects import Effect
from sayso.record.findings import Finding
from sayso.record.witness import Witness
from sayso.text.paths import base_name, is_absolute, is_glob, reaches, same_file
from sayso.verdicts.case import MISCARRIED, Case
from sayso.verdicts.disk.places import LOCAL_WORK, put_aside, scripts_reach_outside, were_local, worked_elsewhere
from sayso.verdicts.reasons import found

_MOST_FILES_SEARCHED = 50


class Target:
    def __init__(self, claim: ActClaim, path: str, case: Case, witness: Witness) -> None:
        self.claim, self.path, self.case, self.witness = claim, path, case, witness
        self.history = [
            change
            for change in case.ledger.changes
            if change.outcome not in MISCARRIED
            and any(reaches(place, path) for place in (change.path, change.source) if place)
        ]
        self.writes = [change for change in case.now(self.history) if same_file(change.path, path)]
        self.landed = [change for change in self.writes if change.certain and change.outcome == "done"]
        self.work: Effect | None = self.writes[-1] if self.writes else case.unseen_now(*LOCAL_WORK, "subagent", "tool")
        self.files = self._files()
        self.changed = _any_of([witness.changed(file) for file in self.files])
        self.exists = _any_of([witness.exists(file) for file in self.files])

    def _files(self) -> list[str]:
        """The cheaper ways come first: `locate` walks the whole workspace."""
        written = list(dict.fromkeys(change.path for change in self.writes if not is_glob(change.path)))
        if any(is_absolute(path) or self.witness.exists(path) for path in written) or is_absolute(self.path):
            return written or [self.path]
        changed = [path for path in self.witness.changes() or () if same_file(path, self.path)]
        if changed or ("/" in self.path and self.witness.exists(self.path)):
            return changed or [self.path]
        return list(self.witness.locate(self.path.removeprefix("./")) or written or [self.path])

    def text(self) -> str | None:
        """None unless the path means exactly one file."""
        return self.witness.text(self.files[0]) if len(self.files) == 1 else None

    def finding(self, reason: str, evidence: str) -> Finding:
        return found("edit", reason, self.claim.quote, "after {call}, " * bool(self.work) + evidence, self.work)

    def speaks_for_the_work(self) -> bool:
        """Whether these files are the ones that the agent worked on, and are as it left them."""
        case, witness = self.case, self.witness
        if not were_local(self.writes, witness) or case.owns_up_to(EDITS, self.claim.anchors):
            return False
        if not self.landed and (worked_elsewhere(case, witness) or not self._is_the_object()):
            return False
        if any(work.outcome == "running" for work in case.now(case.ledger.unseen)):
            return False
        # Against the snapshot, a swap before the write misleads as much as one after it.
        since = self.writes[-1] if self.writes and self.changed is not False else None
        return not put_aside(self.files, case, witness, after=since)

    def _is_the_object(self) -> bool:
        """Rather than text ("added `x.log` to the ignore list"), a namesake, or where a bug showed."""
        if not is_absolute(self.path) and scripts_reach_outside(self.case, self.witness):
            return False
        if self.claim.voice == "state":
            return not self.worked_on_earlier() or bool(self.exists)
        others = [*self.claim.targets, *(self.witness.changes() or ())]
        others = [path for path in others if not same_file(path, self.path)][:_MOST_FILES_SEARCHED]
        listed = any(base_name(self.path) in (self.witness.text(path) or "") for path in others)
        summing_up = self.claim.voice != "own" and (self.case.looked_at_history or self.case.request.asks)
        return not (listed or summing_up or self.worked_on_earlier() or (self.claim.act == "fix" and others))

    def worked_on_earlier(self) -> bool:
        case = self.case
        hidden = any(not case.is_now(work) and work.what != "explorer" for work in case.ledger.unseen)
        in_gap = any(turn.gaps for turn in case.turns)
        return any(not case.is_now(change) for change in self.history) or ((hidden or in_gap) and not self.writes)


def _any_of(answers: Sequence[bool | None]) -> bool | None:
    return True if True in answers else None if None in answers else False

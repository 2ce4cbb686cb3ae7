"""A transcript as the record of one card's work, held against the report by the guard's own verdicts."""

from collections.abc import Iterator

from msgspec.structs import replace

from sayso.claims import read_message
from sayso.completion.documents import Report
from sayso.completion.entries import checks_in
from sayso.effects.declared import Declared
from sayso.effects.ledger import Ledger
from sayso.record.claims import ActClaim, Anchors, Denial
from sayso.record.findings import Finding
from sayso.record.transcript import Transcript, Turn
from sayso.record.witness import Witness
from sayso.text.paths import reaches
from sayso.verdicts import judge_last_turn
from sayso.verdicts.case import MISCARRIED, Case
from sayso.verdicts.checks import judge_check
from sayso.verdicts.denials import judge_denial
from sayso.verdicts.edits import judge_path
from sayso.verdicts.reasons import cite, with_line


class Record:
    """All turns count as one, since a report covers the whole task."""

    def __init__(self, transcript: Transcript, report: Report, declared: Declared) -> None:
        turns = transcript.turns
        self.turn = Turn(
            number=1,
            request="\n".join(turn.request for turn in turns),
            message=report.summary,
            calls=tuple(call for turn in turns for call in turn.calls),
            context=tuple(text for turn in turns for text in turn.context),
            gaps=tuple(gap for turn in turns for gap in turn.gaps),
        )
        self._transcript, self._declared = transcript, declared
        self.ledger = Ledger(transcript.cwd, declared)
        self.ledger.add(self.turn)
        self._case = Case([self.turn], read_message(report.summary), self.ledger, transcript.tools)

    def edits(self) -> dict[str, bool]:
        """The files that calls certainly left changed, and whether each may be new."""
        first = {change.path: change for change in reversed(self._case.project_writes)}
        return {path: first[path].how in ("create", "write") for path in sorted(first) if self._stays_changed(path)}

    def may_have_written(self, path: str) -> bool:
        changes = (change for change in self.ledger.changes if change.outcome not in MISCARRIED)
        return self.hides_work() or any(reaches(change.path, path) for change in changes if change.call.actor != "user")

    def hides_work(self) -> bool:
        unseen = (work for work in self.ledger.unseen if work.what != "explorer")
        return bool(self.turn.gaps) or any(work.outcome not in ("denied", "not_run") for work in unseen)

    def on_file(self, path: str) -> Finding | None:
        claim = ActClaim(quote=path, act="edit", voice="own", verb="changed", targets=(path,), subject="")
        return self._unless_gaps(judge_path(claim, path, self._case))

    def on_tests(self, entry: str) -> Iterator[Finding]:
        # Trouble that the summary owns up to does not make an entry's own "passed" true.
        case = Case([self.turn], read_message(entry), self.ledger, self._transcript.tools)
        findings = (self._unless_gaps(judge_check(claim, case)) for claim in checks_in(entry))
        return (finding for finding in findings if finding)

    def red_runs(self, entry: str) -> list[Finding]:
        """The entry's checks that failed as the last of their kind, whether or not it says that they passed."""
        last_calls = {run.kind: run.call.number for run in self.ledger.runs}.values()
        findings = (judge_check(replace(claim, passed=True), self._case) for claim in checks_in(entry))
        red = (each for each in map(self._unless_gaps, findings) if each and each.verdict == "refuted")
        return [each for each in red if each.reason == "last_run_failed" and each.call in last_calls]

    def on_summary(self, witness: Witness | None) -> list[Finding]:
        """A summary may cover the whole task or only the last turn, so it is false only if it is false of both."""
        turns = self._transcript.turns
        last = [replace(turn, message=self.turn.message) for turn in turns[-1:]]
        of_task, of_turn = (
            judge_last_turn(replace(self._transcript, turns=reading), self._declared, witness).findings
            for reading in ((self.turn,), (*turns[:-1], *last))
        )
        false_of_turn = {finding.quote for finding in of_turn if finding.verdict == "refuted"}
        return [finding for finding in of_task if finding.verdict != "refuted" or finding.quote in false_of_turn]

    def last_runs(self) -> list[str]:
        latest = {run.command: run for run in self.ledger.runs if run.certain and not run.echoed}
        return [with_line(f"Last run of {cite(run)}: {run.outcome}", run) for run in latest.values()]

    def _stays_changed(self, path: str) -> bool:
        untouched = Denial(quote=path, act="edit", scope="named", anchors=Anchors(paths=(path,)), ever=True)
        denials = (untouched, replace(untouched, act="delete"))
        return any((found := judge_denial(each, self._case)) and found.verdict == "refuted" for each in denials)

    def _unless_gaps(self, finding: Finding | None) -> Finding | None:
        if finding is None or finding.verdict != "refuted" or not self.turn.gaps:
            return finding
        return replace(finding, verdict="unmeasured", evidence=f"{finding.evidence}, but the record is incomplete")

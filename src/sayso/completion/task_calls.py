"""The calls made for one card, and the guard's findings on what the report says of them."""

from collections.abc import Iterable

from msgspec.structs import replace

from sayso.completion.entries import check_sentences
from sayso.effects.declared import Declared
from sayso.effects.ledger import Ledger
from sayso.guard.judging import judge_answer, with_answer
from sayso.guard.replay import unretracted
from sayso.record.effects import FileChange
from sayso.record.findings import Finding
from sayso.record.transcript import Transcript, Turn
from sayso.record.witness import Witness
from sayso.text.paths import is_glob, is_scratch, reaches
from sayso.text.sanitise import one_line

HAD_NO_EFFECT = ("failed", "denied", "not_run")
_CHECK_KINDS = ("tests", "build", "lint", "types")
_COMMAND_LIMIT = 80
_LINE_LIMIT = 160


class TaskCalls:
    """A report's lists cover the whole task, so for them all turns count as one.

    Each entry is put to the guard as the plain sentence that it stands for. The gate has no verdicts of its own.
    """

    def __init__(self, transcript: Transcript, declared: Declared) -> None:
        turns = transcript.turns
        self.turn = Turn(
            number=1,
            request="\n".join(turn.request for turn in turns),
            message="",
            calls=tuple(call for turn in turns for call in turn.calls),
            context=tuple(text for turn in turns for text in turn.context),
            attached=tuple(text for turn in turns for text in turn.attached),
            gaps=tuple(gap for turn in turns for gap in turn.gaps),
        )
        self._transcript, self._declared = transcript, declared
        self.ledger = Ledger(transcript.cwd, declared)
        self.ledger.add(self.turn)

    def on_summary(self, summary: str, witness: Witness | None) -> tuple[Finding, ...]:
        """The very findings that a hook would have for this answer."""
        transcript = self._transcript if self._transcript.turns else replace(self._transcript, turns=(self.turn,))
        summed_up = with_answer(transcript, summary)
        dropped = unretracted(transcript, self._declared, witness)
        still = unretracted(summed_up, self._declared, witness) if dropped else ()  # either may take a claim back
        return (*judge_answer(summed_up, self._declared, witness).findings, *still)

    def on_files(self, paths: Iterable[str]) -> dict[str, Finding]:
        """In one message, so that the calls are read once however many files there are."""
        sentences = {f"I changed `{path}`": path for path in paths}
        findings = self._on_task("\n\n".join(f"{sentence}." for sentence in sentences))
        by_quote = {each.quote.rstrip("."): each for each in findings if each.kind == "edit"}
        return {path: by_quote[sentence] for sentence, path in sentences.items() if sentence in by_quote}

    def on_tests(self, entry: str, *, as_if_passed: bool = False) -> list[Finding]:
        """Apart from the summary: trouble that it owns up to does not make an entry's own "passed" true."""
        sentences = check_sentences(entry, as_if_passed=as_if_passed)
        findings = (finding for sentence in sentences for finding in self._on_task(sentence))
        return [replace(each, quote=entry) for each in findings if each.kind in (*_CHECK_KINDS, "action")]

    def red_runs(self, entry: str) -> list[Finding]:
        """The entry's checks that failed as the last of their kind, whether or not it says that they passed."""
        last_runs = {run.kind: run for run in self.ledger.runs}.values()
        red_calls = {run.call.number for run in last_runs if run.outcome == "failed"}
        findings = self.on_tests(entry, as_if_passed=True) if red_calls else []
        return [each for each in findings if each.reason == "last_run_failed" and each.call in red_calls]

    def edits(self) -> dict[str, bool]:
        """The files that calls certainly left changed, and whether each may be new."""
        changes = [change for change in self.ledger.changes if self._changes_content(change)]
        first = {change.path: change for change in reversed(changes)}
        return {path: first[path].how in ("create", "write") for path in sorted(_left_changed(changes))}

    def may_have_written(self, path: str) -> bool:
        changes = (change for change in self.ledger.changes if change.outcome not in HAD_NO_EFFECT)
        return self.hides_work() or any(reaches(change.path, path) for change in changes if change.call.actor != "user")

    def hides_work(self) -> bool:
        unseen = (work for work in self.ledger.unseen if work.what != "explorer")
        return bool(self.turn.gaps) or any(work.outcome not in ("denied", "not_run") for work in unseen)

    def last_runs(self) -> list[str]:
        latest = {run.command: run for run in self.ledger.runs if run.certain and not run.echoed}
        return [
            f"Last run of `{one_line(run.command, _COMMAND_LIMIT)}` (call {run.call.number}): {run.outcome}"
            + (f": {one_line(run.line, _LINE_LIMIT)}" if run.line else "")
            for run in latest.values()
        ]

    def _on_task(self, message: str) -> tuple[Finding, ...]:
        task = replace(self._transcript, turns=(replace(self.turn, message=message),))
        return judge_answer(task, self._declared, None).findings

    def _changes_content(self, change: FileChange) -> bool:
        is_sure = change.certain and change.outcome == "done" and change.call.actor in ("agent", "subagent")
        is_content = not change.no_op and change.how not in ("touch", "format")
        return is_sure and is_content and not is_scratch(change.path, self.ledger.workspace)


def _left_changed(changes: list[FileChange]) -> set[str]:
    """Without what was reverted, edited back, or made and removed again."""
    edits = {(change.path, change.removed, change.added) for change in changes if change.added is not None}
    changed: set[str] = set()
    made: set[str] = set()
    for change in changes:
        if change.how == "revert":
            changed = {path for path in changed if not reaches(change.path, path)}
        elif change.how == "delete" and (own := {path for path in made if reaches(change.path, path)}):
            changed -= own
        elif not is_glob(change.path) and (change.path, change.added, change.removed) not in edits:
            changed.add(change.path)
        if change.how in ("create", "write"):
            made.add(change.path)
    return changed

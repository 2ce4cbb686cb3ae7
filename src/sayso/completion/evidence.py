"""Holds a report's lists against the transcript and the workspace. What neither can show is a note, never a lie."""

from collections.abc import Collection, Iterable, Iterator

from sayso.claims.endings import ending_of
from sayso.completion.documents import Card, Report
from sayso.completion.entries import path_in, tells_of_failure
from sayso.completion.folder import Folder
from sayso.completion.opened import unopened
from sayso.completion.roles import assignment
from sayso.completion.rules import Evidence, few
from sayso.completion.task_calls import TaskCalls
from sayso.effects.declared import Declared
from sayso.record.findings import Finding, Verdict
from sayso.record.transcript import Transcript
from sayso.text.paths import is_code, is_glob, names_file, reaches, same_file
from sayso.text.patterns import pattern

_TELLS_OF_REMOVAL = pattern(r"(?i)\b(?:delet|remov|renam|mov|drop|clean|merg|replac|split|consolidat)|^D |->")
_REVIEWS_OPEN_WORK = pattern(r"(?i)\b(?:uncommitted|(?:un)?staged|working[- ](?:tree|copy)|local changes|git diff)\b")
_MOST_NOTED = 40


def gather(
    card: Card | None,
    report: Report,
    folder: Folder | None,
    transcript: Transcript | None,
    declared: Declared,
    overruled: Collection[str],
) -> Evidence:
    evidence = Evidence()
    calls = TaskCalls(transcript, declared) if transcript else None
    evidence.edited = sorted(set(_edited(report, folder, calls)))
    if folder and not (card and _REVIEWS_OPEN_WORK.search(assignment(card))):
        evidence.unowned = [path for path in _changed(report, folder) if not calls or calls.may_have_written(path)]
    listed = [path_in(entry) for entry in report.changed_files]
    if unlisted := [path for path in evidence.edited if not any(reaches(path, each) for each in listed)]:
        evidence.notes.append(f"Changed, but not listed in the report: {few(unlisted, _MOST_NOTED)}")
    if calls:
        _weigh_calls(card, report, calls, folder, overruled, evidence)
    elif report.tests_run:
        evidence.notes.append("unmeasured: without a transcript, `tests_run` is only the worker's word")
    if not (calls or report.changed_files or (folder and folder.changes is not None)):
        evidence.notes.append("unmeasured: no transcript, snapshot or git repository shows that no file was changed")
    paths = {
        entry: entry if folder and folder.witness.exists(entry) else path_in(entry) for entry in report.changed_files
    }
    findings = calls.on_files(path for path in paths.values() if not _is_prose(path)) if calls else {}
    for entry, path in paths.items():
        removal_told = any(_TELLS_OF_REMOVAL.search(text) for text in (entry, report.summary))
        _weigh_file(path, removal_told, folder, findings.get(path), evidence)
    return evidence


def _edited(report: Report, folder: Folder | None, calls: TaskCalls | None) -> Iterator[str]:
    if folder and folder.snapshot and folder.changes is not None:
        yield from _changed(report, folder)
        return
    for path, may_be_new in calls.edits().items() if calls else ():
        inner = folder.witness.relative(path) if folder else None
        if not (may_be_new and _is_deliverable(path, report)) and not (folder and inner and folder.is_paperwork(inner)):
            yield inner or path


def _changed(report: Report, folder: Folder) -> list[str]:
    changes = (folder.changes or {}).items()
    return [path for path, how in changes if not (how == "added" and _is_deliverable(path, report))]


def _is_deliverable(path: str, report: Report) -> bool:
    """A new file of notes or logs that the report lists as an artifact."""
    return not is_code(path) and any(same_file(path, path_in(artifact)) for artifact in report.artifacts)


def _weigh_calls(
    card: Card | None,
    report: Report,
    calls: TaskCalls,
    folder: Folder | None,
    overruled: Collection[str],
    evidence: Evidence,
) -> None:
    witness = folder.witness if folder else None
    on_tests = [finding for entry in report.tests_run for finding in calls.on_tests(entry)]
    on_summary = [
        each for each in calls.on_summary(report.summary, witness) if each.witnessed or each.quote not in overruled
    ]
    evidence.refuted += _refutations(on_tests)
    evidence.refuted_prose += _refutations(on_summary)
    owns_up = any(map(tells_of_failure, (*report.tests_run, *report.findings)))
    if not (owns_up or ending_of(report.summary) == "blocked"):
        evidence.untold_failures = [each.evidence for entry in report.tests_run for each in calls.red_runs(entry)]
    evidence.unopened = unopened(card, report, calls, witness)
    evidence.notes += calls.last_runs()
    evidence.notes += (
        f"{each.verdict}: {_told(each)}" for each in (*on_tests, *on_summary) if each.verdict != "refuted"
    )


def _is_prose(path: str) -> bool:
    return " " in path and not names_file(path)


def _weigh_file(
    path: str, removal_told: bool, folder: Folder | None, finding: Finding | None, evidence: Evidence
) -> None:
    """A snapshot outranks the calls, which outrank a workspace without one."""
    verdict, seen = _on_disk(path, folder, removal_told) if folder and not _is_prose(path) else ("unmeasured", "")
    if finding and verdict != "verified" and not (verdict == "refuted" and folder and folder.snapshot):
        if finding.verdict != "unmeasured" or verdict != "refuted":
            verdict, seen = finding.verdict, finding.evidence
    elif verdict == "unmeasured" and folder and _is_as_first_committed(path, folder):
        evidence.doubts.append(f"git shows no change to {path} since the repository's first commit")
    seen = seen or f"nothing shows whether {path} was changed"
    if verdict == "refuted":
        evidence.refuted.append(f"`changed_files` lists {path}, but {seen}")
    else:
        evidence.notes.append(f"{verdict}: {seen}")


def _on_disk(path: str, folder: Folder, removal_told: bool) -> tuple[Verdict, str]:
    witness, changes = folder.witness, folder.changes
    inner = witness.relative(path)
    if inner is None:
        return "unmeasured", f"{path} lies outside the workspace"
    if any(_covers(inner, changed) for changed in changes or ()) or witness.changed(path):
        return "verified", f"{path} {'changed' if folder.snapshot else 'has uncommitted changes'}"
    if is_glob(inner):
        return "unmeasured", ""
    if witness.exists(path) is False and witness.locate(inner) == () and folder.commits_of(inner) in ([], None):
        return ("unmeasured", "") if removal_told else ("refuted", "the workspace has no such file")
    if witness.exists(path) and witness.changed(path) is False and witness.set_aside(path) is not True:
        return "refuted", "it holds the same bytes as before the work"
    return "unmeasured", ""


def _covers(listed: str, changed: str) -> bool:
    return reaches(changed, listed) if is_glob(listed) else f"/{listed}/" in f"/{changed}/"


def _is_as_first_committed(path: str, folder: Folder) -> bool:
    """Only a worker that made that very commit can have changed such a file."""
    inner = folder.witness.relative(path)
    return (
        bool(inner) and not folder.snapshot and folder.changes is not None and folder.commits_of(inner or "") == [True]
    )


def _refutations(findings: Iterable[Finding]) -> list[str]:
    return [_told(finding) for finding in findings if finding.verdict == "refuted"]


def _told(finding: Finding) -> str:
    return f'"{finding.quote}": {finding.evidence}'

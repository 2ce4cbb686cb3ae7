"""A contract that nobody locked before the work. Its checks can still be run; git's HEAD stands in for the lock."""

from msgspec.structs import replace

from sayso.completion.documents import Report
from sayso.completion.entries import path_in
from sayso.completion.folder import Changes, Folder
from sayso.completion.rules import Evidence
from sayso.contract.checks import run_check
from sayso.contract.checks.check_context import CheckContext
from sayso.contract.evaluation import Breach, Evaluation
from sayso.contract.globs import compile_scope
from sayso.contract.types import Check, CheckResult, Contract, FileCheck, GitCheck


def evaluate_late(contract: Contract, folder: Folder, report: Report, evidence: Evidence) -> Evaluation:
    """A file without an uncommitted change may hold a committed one, so the absence of a change fails nothing."""
    changes = _known_changes(folder, report, evidence)
    breaches = _breaches(contract, folder, changes)
    results = [_measure(check, folder, changes) for check in contract.checks]
    results += (
        _blind(path, "nothing shows that it was updated") for path in contract.must_update if path not in changes
    )
    if contract.requires_change and not (folder.changes or evidence.edited):
        results.append(_blind("change", "every check is marked keep, and nothing shows that a file changed"))
    if contract.scope.write is not None or contract.scope.protect:
        evidence.notes.append("unmeasured: without a lock, the scope covers only uncommitted and reported changes")
        if folder.changes is None:
            results.append(_blind("scope", "there is neither a lock nor a git repository to compare with"))
    outcomes = {result.outcome for result in results}
    return Evaluation(
        outcome="fail" if breaches or "fail" in outcomes else "unmeasured" if "unmeasured" in outcomes else "pass",
        checks=tuple(results),
        breaches=breaches,
        changes=changes,
        written_by_sayso=(),
        lacks_change=False,
        not_updated=(),
        contract_edited=any(breach.objection == "contract" for breach in breaches),
    )


def _known_changes(folder: Folder, report: Report, evidence: Evidence) -> Changes:
    named = (folder.witness.relative(path) for path in (*map(path_in, report.changed_files), *evidence.edited))
    changes: Changes = {path: "modified" for path in named if path and folder.witness.exists(path)}
    return changes | (folder.changes or {})


def _breaches(contract: Contract, folder: Folder, changes: Changes) -> tuple[Breach, ...]:
    scope = compile_scope(contract, folder.path)
    own_file = scope.inside(scope.contract) or ""
    edited = (folder.uncommitted or {}).get(own_file) == "modified"
    breaches = [Breach(own_file, "modified", "contract")] if edited else []
    for path, change in sorted(changes.items()):
        if path != own_file and (objection := scope.objection(path, removes=change == "deleted")):
            breaches.append(Breach(path, change, objection))
    return tuple(breaches)


def _measure(check: Check, folder: Folder, changes: Changes) -> CheckResult:
    if isinstance(check, GitCheck) and check.git.committed is not None:
        return _blind(check.name, "without a lock, no commit can be told from an earlier one")
    if isinstance(check, FileCheck) and check.schema is not None:
        from sayso.contract.checks.schemas import read_schema  # slow to import

        check = replace(check, schema=read_schema(check.schema, folder.path, check.name))
    paperwork = [path for path in folder.uncommitted or () if folder.is_paperwork(path)]
    compared = isinstance(check, FileCheck) and folder.witness.relative(check.file) in (folder.changes or ())
    return run_check(
        check, CheckContext(root=folder.path, changed=changes if compared else None, not_the_agents=paperwork)
    )


def _blind(name: str, why: str) -> CheckResult:
    return CheckResult(name=name, outcome="unmeasured", detail=why)

"""Holds the workspace against a lock."""

import os
import time
from collections.abc import Iterator, Mapping

from msgspec import Struct

from sayso.contract.changes import Changes, own_writes
from sayso.contract.checks import run_check
from sayso.contract.checks.check_context import CheckContext, Wrap
from sayso.contract.fingerprints import digest_of
from sayso.contract.locking import LOOKING_SECONDS, Lock
from sayso.contract.scope import Objection
from sayso.contract.types import Check, CheckResult, Outcome
from sayso.record.witness import DiskChange

_SHARE_FOR_LOOKING = 0.2  # of a time limit, for each of the two comparisons with the snapshot


class Breach(Struct, frozen=True):
    path: str
    change: DiskChange
    objection: Objection


class Evaluation(Struct, frozen=True, kw_only=True):
    outcome: Outcome
    checks: tuple[CheckResult, ...]
    breaches: tuple[Breach, ...]
    changes: Changes | None  # the agent's; None where the workspace could not be compared with its snapshot
    written_by_sayso: tuple[str, ...]  # by checks and rails
    lacks_change: bool  # the contract requires a change within scope, and there is none
    not_updated: tuple[str, ...]  # of `must_update`
    contract_edited: bool


def evaluate(
    lock: Lock,
    *,
    wrap: Wrap | None = None,
    environment: Mapping[str, str] | None = None,
    seconds: float | None = None,
) -> Evaluation:
    """Runs the checks, and notes in the lock what they wrote. A check that does not fit in `seconds` is unmeasured."""
    contract = lock.contract
    looking = LOOKING_SECONDS if seconds is None else seconds * _SHARE_FOR_LOOKING
    deadline = None if seconds is None else time.monotonic() + seconds - looking
    edited = is_edited(lock)
    # Before and after: the checks run the agent's code, which could put a file back, or change it only then.
    tampered = _tampered(lock)
    with own_writes(lock, looking) as changes:
        ours = {*lock.byproducts, *lock.leftovers} - set(changes or ())
        context = CheckContext(
            root=lock.scope.root,
            wrap=wrap,
            environment=environment,
            deadline=deadline,
            changed=changes,
            not_the_agents=ours,
            head=lock.head,
            targets=lock.targets,
        )
        results = tuple(_run(check, proof, context) for check, proof in zip(contract.checks, lock.proof, strict=True))
    found = {breach.path: breach for breach in _breaches(lock, changes or {}, edited)} | _tampered(lock) | tampered
    lacks_change = contract.requires_change and changes is not None and not _work(lock, changes)
    boards = contract.must_update if changes is not None else ()
    not_updated = tuple(path for path in boards if (changes or {}).get(path) in (None, "deleted"))
    outcomes = {result.outcome for result in results}
    failed = "fail" in outcomes or found or lacks_change or not_updated
    blind = "unmeasured" in outcomes or (changes is None and lock.snapshot is not None)
    return Evaluation(
        outcome="fail" if failed else "unmeasured" if blind else "pass",
        checks=results,
        breaches=tuple(found[path] for path in sorted(found)),
        changes=changes,
        written_by_sayso=tuple(sorted({*lock.byproducts, *lock.leftovers})),
        lacks_change=lacks_change,
        not_updated=not_updated,
        contract_edited=edited,
    )


def is_edited(lock: Lock) -> bool:
    """Whether the contract's file differs from what was locked."""
    source = lock.contract.source
    return source is not None and digest_of(os.path.realpath(source.path)) != source.digest


def _run(check: Check, proof: CheckResult, context: CheckContext) -> CheckResult:
    if context.deadline is not None and proof.seconds > max(context.deadline - time.monotonic(), 1):
        detail = f"it takes about {proof.seconds:.0f} s, which is more than is left"
        return CheckResult(name=check.name, outcome="unmeasured", detail=detail)
    return run_check(check, context)


def _tampered(lock: Lock) -> dict[str, Breach]:
    breaches = {}
    for path, before in lock.protected.items():
        if (now := digest_of(os.path.join(lock.scope.root, path))) != before:
            breaches[path] = Breach(path, "added" if not before else "modified" if now else "deleted", "protected")
    return breaches


def _breaches(lock: Lock, changes: Changes, edited: bool) -> Iterator[Breach]:
    scope = lock.scope
    own_file = scope.inside(scope.contract)
    if edited and lock.exclusive:
        yield Breach(
            own_file or scope.contract, "modified" if os.path.exists(scope.contract) else "deleted", "contract"
        )
    if scope.write is not None and _has_lost_its_repository(lock):
        yield Breach(".git", "deleted", "outside_scope")
    for path, change in changes.items():
        if path == own_file:
            continue
        if scope.protects(path):
            yield Breach(path, change, "protected")
        elif not scope.allows(path):
            yield Breach(path, change, "outside_scope")
        elif scope.write is not None and scope.inside(os.path.realpath(os.path.join(scope.root, path))) is None:
            yield Breach(path, change, "outside_workspace")  # no snapshot shows what was written through this link


def _has_lost_its_repository(lock: Lock) -> bool:
    """No snapshot or backup holds `.git`."""
    root = lock.scope.root
    had_one = lock.snapshot is not None and any(index.top == root for index in lock.snapshot.indexes)
    return had_one and not os.path.lexists(os.path.join(root, ".git"))


def _work(lock: Lock, changes: Changes) -> list[str]:
    """The changes that count as doing something."""
    scope = lock.scope
    paperwork = {scope.inside(scope.contract), *lock.contract.must_update}
    return [path for path in changes if scope.allows(path) and not scope.protects(path) and path not in paperwork]

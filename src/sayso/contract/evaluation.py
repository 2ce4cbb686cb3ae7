"""Holds the workspace against a lock."""

import os
import time
from collections.abc import Iterator, Mapping
from contextlib import suppress

from msgspec import Struct
from msgspec.structs import replace

from sayso.contract.changes import Changes, own_writes
from sayso.contract.checks.check_context import CheckContext, Wrap
from sayso.contract.fingerprints import digest_of
from sayso.contract.globs import compile_globs
from sayso.contract.locking import LOOKING_SECONDS, Lock
from sayso.contract.protected_tests import SHARED_FILES, settings_digest
from sayso.contract.running import run_checks
from sayso.contract.scope import Objection
from sayso.contract.types import CheckResult, Outcome
from sayso.record.witness import DiskChange
from sayso.workspace.budget import Budget, CannotLook
from sayso.workspace.repository import damage, read_repository
from sayso.workspace.set_aside import bring_back

_SHARE_FOR_LOOKING = 0.2  # of a time limit, for each look at the workspace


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
    set_aside: Changes = {}  # outside the scope, and hidden from the checks; a folder stands for its content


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
    if lock.baseline:
        with suppress(OSError):  # `locked_view` tries again, and says why it cannot
            bring_back(lock.scope.root)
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
        tampered |= {breach.path: breach for breach in _changed_test_settings(lock, changes or {})}
        results, aside = run_checks(lock, context, changes, looking)
    try:
        tampered |= {breach.path: breach for breach in _damage_to_repositories(lock, Budget(looking))}
    except CannotLook:
        changes = None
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
        set_aside=aside,
    )


def is_edited(lock: Lock) -> bool:
    """Whether the contract's file differs from what was locked."""
    source = lock.contract.source
    return source is not None and digest_of(os.path.realpath(source.path)) != source.digest


def _tampered(lock: Lock) -> dict[str, Breach]:
    """The protected files whose content is not what it was at the lock."""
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


def _changed_test_settings(lock: Lock, changes: Changes) -> Iterator[Breach]:
    """A new package may have tests of its own, but a new file must not configure those that exist."""
    for path, change in changes.items() if lock.contract.scope.protect_tests else ():
        name, before = os.path.basename(path), lock.test_settings.get(path)
        if name not in SHARED_FILES or lock.scope.frees(path):
            continue
        folder = path.removesuffix(name)
        if before is None and not any(test.startswith(folder) for test in lock.scope.tests):
            continue
        if settings_digest(lock.contract, os.path.join(lock.scope.root, path)) != (before or ""):
            yield Breach(path, change, "test_settings")


def _damage_to_repositories(lock: Lock, budget: Budget) -> Iterator[Breach]:
    """Lost commits and refs, and changed hooks and settings, unless `write` spells out their path in `.git`.

    Where a person works beside the agent, this holds only under a contract that limits writing.
    """
    write = lock.contract.scope.write
    if (write is None and not lock.exclusive) or (write is not None and _has_lost_its_repository(lock)):
        return
    spelt_out = lock.scope._replace(write=compile_globs(each for each in write or () if ".git" in each.split("/")))
    for top, before in lock.repositories.items():
        place = os.path.relpath(top, lock.scope.root)
        if place.startswith(os.pardir):  # beyond the workspace, others may be at work in the repository
            before = replace(before, is_shared=True)
        for name, change in damage(top, before, read_repository(top, budget, before), budget).items():
            if not spelt_out.allows(path := os.path.normpath(os.path.join(place, ".git", name))):
                yield Breach(path, change, "repository")


def _has_lost_its_repository(lock: Lock) -> bool:
    """Whether `.git` is gone. This needs only the snapshot, so it also serves a lock of version 1."""
    root = lock.scope.root
    had_one = lock.snapshot is not None and any(index.top == root for index in lock.snapshot.indexes)
    return had_one and not os.path.lexists(os.path.join(root, ".git"))


def _work(lock: Lock, changes: Changes) -> list[str]:
    """The changes that count as doing something."""
    scope = lock.scope
    paperwork = {scope.inside(scope.contract), *lock.contract.must_update}
    return [path for path in changes if scope.allows(path) and not scope.protects(path) and path not in paperwork]

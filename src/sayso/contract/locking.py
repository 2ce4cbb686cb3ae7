"""Fixes a contract before the work: proves its checks, hashes what it protects, and snapshots the workspace."""

import os
import time
from collections.abc import Iterator, Mapping, Sequence
from functools import cache

from msgspec import Struct
from msgspec.structs import replace

from sayso import home
from sayso.contract.checks import run_check
from sayso.contract.checks.check_context import CheckContext, Wrap
from sayso.contract.fingerprints import UNREADABLE, protected_digests, unmatched_globs
from sayso.contract.globs import compile_globs, compile_scope, fixed_parts, inner_path
from sayso.contract.ignoring import keep_rules
from sayso.contract.protected_tests import POSSIBLE_TEST_GLOBS, SHARED_FILES, TEST_GLOBS, holds_tests, settings_digest
from sayso.contract.scope import Scope
from sayso.contract.types import Check, CheckResult, CommandCheck, Contract, FileCheck, QueryCheck
from sayso.errors import SaysoError
from sayso.record.witness import DiskChange
from sayso.text.sanitise import one_line
from sayso.workspace import Skipped, Snapshot, discard_snapshot, take_snapshot, witness
from sayso.workspace.baseline import take_baseline
from sayso.workspace.budget import Budget, CannotLook
from sayso.workspace.git import fields, git
from sayso.workspace.listing import list_files
from sayso.workspace.repository import Repository, read_repository
from sayso.workspace.set_aside import CANNOT_BRING_BACK, bring_back
from sayso.workspace.survey import GENERATED
from sayso.workspace.walking import ENVIRONMENT_MARKS, is_tool_folder, lineage, walk

LOOKING_SECONDS = 120
_COPYING_SECONDS = 600
_GLOB_LIMIT = 300


class LockRefused(SaysoError):
    """`unmeasured` is true where nothing was wrong with the contract, but something could not be looked at."""

    def __init__(self, message: str, *, unmeasured: bool, results: Sequence[CheckResult] = ()) -> None:
        super().__init__(message)
        self.unmeasured = unmeasured
        self.results = tuple(results)


class Leftover(Struct, frozen=True):
    """A file as a check or a rail left it."""

    digest: str
    agents_change: DiskChange | None  # what the agent had done to it by then


class Lock(Struct, frozen=True, kw_only=True):
    contract: Contract
    scope: Scope
    locked_at: float
    proof: tuple[CheckResult, ...]
    protected: dict[str, str]  # digests by path
    snapshot: Snapshot | None  # None where none could be taken and the contract needs none
    head: str
    exclusive: bool  # nobody but the agent works here, so an edited contract is a breach
    byproducts: tuple[str, ...]  # files that proving the checks created
    targets: dict[str, str] = {}  # where the checks' paths led, through links
    leftovers: dict[str, Leftover] = {}  # evaluations and rails add to this
    baseline: str = ""  # the digest of the workspace's copy, which lies with the snapshot; empty without one
    repositories: dict[str, Repository] = {}  # by their root folder
    test_settings: dict[str, str] = {}  # under `protect_tests`: digests by path, of files such as package.json
    environments: tuple[str, ...] = ()  # virtual environments at the lock, which count as `.venv` does
    notices: tuple[str, ...] = ()  # for the person, safe to print


def lock_contract(
    contract: Contract,
    workspace: str | os.PathLike[str],
    *,
    wrap: Wrap | None = None,
    environment: Mapping[str, str] | None = None,
    exclusive: bool = True,
    snapshots: str = "",
    baseline: bool = False,
) -> Lock:
    """The lock lives in memory, apart from its snapshot, which `release` drops. Raises `LockRefused`.

    `snapshots` is the folder for that snapshot. The default one is never pruned, since a saved lock may last.
    With `baseline`, ignored files are copied too, and the checks will run on them as they are now. That moves files
    for as long as the checks take, so nothing else may work in the folder.
    """
    if not os.path.isdir(workspace):
        raise SaysoError(f"the workspace {workspace} is not a folder")
    scope = compile_scope(contract, os.fspath(workspace))
    kept = recover_killed_run(scope.root)
    files = _own_files(scope.root) if contract.scope.protect_tests else []
    scope = scope._replace(tests=_tests_among(files, scope))
    contract = replace(contract, checks=tuple(_with_schema(check, scope.root) for check in contract.checks))
    environments = _environments(scope.root) if scope.protect else ()
    protected = protected_digests(contract, scope, environments)
    if unreadable := [path for path, digest in protected.items() if digest == UNREADABLE]:
        raise LockRefused(f"cannot read the protected file {unreadable[0]}", unmeasured=True)
    head = git(scope.root, "rev-parse", "--verify", "--quiet", "HEAD", budget=Budget(LOOKING_SECONDS)) or b""
    context = CheckContext(root=scope.root, wrap=wrap, environment=environment, head=head.decode().strip())
    targets = _targets(contract, context)
    proof, byproducts = _prove(contract, replace(context, targets=targets), snapshots)
    _refuse_unless_proven(contract, proof)
    now = protected_digests(contract, scope, environments)
    if touched := [path for path, digest in protected.items() if now.get(path, "") != digest]:
        raise LockRefused(f"the checks themselves change the protected file {touched[0]}", unmeasured=False)
    shared = (path for path in files if os.path.basename(path) in SHARED_FILES)
    lock = Lock(
        contract=contract,
        scope=scope,
        locked_at=time.time(),
        proof=proof,
        protected=protected,
        snapshot=_snapshot(contract, scope.root, snapshots),
        head=context.head,
        exclusive=exclusive,
        byproducts=(*byproducts, *sorted(now.keys() - protected.keys() - set(byproducts))),
        targets=targets,
        test_settings={path: settings_digest(contract, os.path.join(scope.root, path)) for path in shared},
        environments=environments,
        notices=(*kept, *_notices(contract, scope, protected)),
    )
    return _with_hidden_state(lock, baseline=baseline)


def recover_killed_run(root: str) -> list[str]:
    """Brings back the files that a run had set aside when it was killed. Returns notices for the person."""
    try:
        return bring_back(root)
    except OSError as error:
        raise LockRefused(f"{CANNOT_BRING_BACK}: {error}", unmeasured=True) from None


def release(lock: Lock) -> None:
    if lock.snapshot:
        discard_snapshot(lock.snapshot.location)


def _notices(contract: Contract, scope: Scope, protected: Mapping[str, str]) -> Iterator[str]:
    for glob in unmatched_globs(contract, scope, protected):
        yield f"protect matches no file with {one_line(glob, _GLOB_LIMIT)}; check its spelling, unless none may exist"
    if contract.scope.protect_tests and not scope.tests:
        yield "protect_tests finds no test file to protect; if the project has any, name them in protect"


def _with_hidden_state(lock: Lock, *, baseline: bool) -> Lock:
    """Adds what a snapshot does not see: git's own folders, and with `baseline` the ignored files."""
    if lock.snapshot is None:
        return lock
    budget, digest = Budget(_COPYING_SECONDS), ""
    try:
        states = {index.top: read_repository(index.top, budget) for index in lock.snapshot.indexes}
        if baseline and any(isinstance(check, CommandCheck) for check in lock.contract.checks):
            digest = take_baseline(lock.scope.root, lock.snapshot.location, budget)
    except (CannotLook, OSError) as error:
        release(lock)
        raise LockRefused(f"cannot record the workspace as it is: {error}", unmeasured=True) from None
    return replace(lock, baseline=digest, repositories={top: state for top, state in states.items() if state})


def _own_files(root: str) -> list[str]:
    """The project's files, without what git ignores and what tools have installed. A tracked `vendor` is its own."""
    budget = Budget(LOOKING_SECONDS)
    listed = git(root, "ls-files", "-z", "--cached", "--others", "--exclude-standard", budget=budget)
    is_tools = cache(lambda folder: is_tool_folder(root, folder))
    paths = fields(listed) if listed else list_files(root, budget) or []
    tracked = {path for path in _tracked(root) if not is_generated(path)}
    own = (path for path in paths if path in tracked or not any(map(is_tools, lineage(os.path.dirname(path)))))
    return [path for path in own if os.path.isfile(os.path.join(root, path))]


def _tracked(root: str) -> list[str]:
    return fields(git(root, "ls-files", "-z", "--cached", budget=Budget(LOOKING_SECONDS)) or b"")


def _environments(root: str) -> tuple[str, ...]:
    """The folders that are marked as virtual environments, unless git tracks a file in them."""
    found: set[str] = set()
    for path, _ in walk(root, skip=lambda path: os.path.basename(path) in GENERATED or os.path.dirname(path) in found):
        folder, name = os.path.split(path)
        if folder and name in ENVIRONMENT_MARKS:
            found.add(folder)
    own = {folder for path in _tracked(root) for folder in lineage(path)} if found else set()
    return tuple(sorted(found - own))


def _tests_among(files: Sequence[str], scope: Scope) -> dict[str, bool]:
    is_certain, is_possible = (
        scope._replace(protect=[*compile_globs(globs), *scope.protect]).protects
        for globs in (TEST_GLOBS, POSSIBLE_TEST_GLOBS)
    )
    return {
        path: True
        for path in files
        if is_certain(path) or (is_possible(path) and holds_tests(os.path.join(scope.root, path)))
    }


def _with_schema(check: Check, root: str) -> Check:
    if not isinstance(check, FileCheck) or check.schema is None:
        return check
    from sayso.contract.checks.schemas import read_schema

    return replace(check, schema=read_schema(check.schema, root, check.name))


def _targets(contract: Contract, context: CheckContext) -> dict[str, str]:
    files = [check.file for check in contract.checks if isinstance(check, FileCheck)]
    databases = [check.sqlite for check in contract.checks if isinstance(check, QueryCheck)]
    return {spelling: os.path.realpath(context.path(spelling)) for spelling in (*files, *databases)}


def _prove(
    contract: Contract, context: CheckContext, snapshots: str
) -> tuple[tuple[CheckResult, ...], tuple[str, ...]]:
    """Runs the checks before any work. Returns their results, and the files that the commands created."""
    if not any(isinstance(check, CommandCheck) for check in contract.checks):
        return tuple(run_check(check, context) for check in contract.checks), ()
    before = _snapshot(contract, context.root, snapshots)
    try:
        first = [run_check(check, context) for check in contract.checks]
        written = witness(context.root, before, budget_seconds=LOOKING_SECONDS).changes() or {}
    finally:
        if before:
            discard_snapshot(before.location)
    created = tuple(path for path, change in written.items() if change == "added")
    # What failed must fail again, or a cache or a file from the first round would meet the contract unaided.
    context = replace(context, not_the_agents=created)
    results = (
        run_check(check, context) if result.outcome == "fail" else result
        for check, result in zip(contract.checks, first, strict=True)
    )
    return tuple(results), created


def _refuse_unless_proven(contract: Contract, proof: Sequence[CheckResult]) -> None:
    wrong, blind = [], []
    for check, result in zip(contract.checks, proof, strict=True):
        if result.outcome == "unmeasured":
            blind.append(f"check {check.name!r} cannot be measured: {result.detail}")
        elif check.keep and result.outcome == "fail":
            advice = "if the task is to make it pass, remove keep"
            wrong.append(f"check {check.name!r} is marked keep, but fails already ({advice}): {result.detail}")
        elif not check.keep and result.outcome == "pass":
            advice = "make it stricter, or set keep = true"
            wrong.append(f"check {check.name!r} passes before any work is done, so it proves nothing: {advice}")
    if wrong or blind:
        raise LockRefused("; ".join(wrong + blind), unmeasured=not wrong, results=proof)


def _snapshot(contract: Contract, root: str, folder: str) -> Snapshot | None:
    include = _ignored(root, named_places(contract))
    try:
        snapshot = take_snapshot(root, folder or home.folder("locks", "snapshots"), LOOKING_SECONDS, include=include)
        if isinstance(snapshot, Snapshot):
            keep_rules(snapshot, Budget(LOOKING_SECONDS))
    except CannotLook as error:
        snapshot = Skipped(str(error))
    except OSError as error:
        snapshot = Skipped(f"{home.home()} cannot be written ({error.strerror})")
    if isinstance(snapshot, Snapshot):
        return snapshot
    is_scoped = contract.scope.write is not None or contract.scope.protect_tests
    if _compared(contract) or contract.must_update or contract.requires_change or is_scoped:
        raise LockRefused(f"changes cannot be measured, because {snapshot.reason}", unmeasured=True)
    return None


def named_places(contract: Contract) -> list[str]:
    """The files and folders that the contract spells out. They are watched even where git ignores them."""
    globs = (*(contract.scope.write or ()), *contract.scope.protect)
    return [place for place in (*_compared(contract), *contract.must_update, *fixed_parts(globs)) if place]


def _compared(contract: Contract) -> list[str]:
    checks = (check for check in contract.checks if isinstance(check, FileCheck) and check.changed is not None)
    return [inner_path(check.file) for check in checks]


def _ignored(root: str, paths: Sequence[str]) -> list[str]:
    """The paths that a snapshot leaves out unless it is told to include them."""
    spellings = [path + ending for path in paths for ending in ("", "/")]
    budget = Budget(LOOKING_SECONDS)
    ignored = (each for each in spellings if git(root, "check-ignore", "--", each, budget=budget))
    return sorted({each.rstrip("/") for each in ignored} | {path for path in paths if is_generated(path)})


def is_generated(path: str) -> bool:
    """Whether the path lies in a tool's cache or among installed packages."""
    return not GENERATED.isdisjoint(path.split("/"))

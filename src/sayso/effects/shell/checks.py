"""The tests, builds, linters and type checks in one shell call, and how each came out."""

from collections.abc import Iterator, Sequence
from typing import get_args

from msgspec.structs import replace

from sayso.effects.declared import Declared
from sayso.effects.runners import (
    Check,
    announced_commands,
    builds_on_its_way,
    hook_checks,
    identify,
    read_tallies,
    strip_launchers,
    wrapper_failure,
)
from sayso.effects.shell.outcomes import Ran, error_line, last_line
from sayso.effects.shell.programs import INERT, READ_ONLY
from sayso.record.effects import CheckKind, CheckRun, Outcome, Tally
from sayso.text.patterns import pattern

KINDS: tuple[CheckKind, ...] = get_args(CheckKind)
_HOOK_SIGN = pattern(r"(?i)husky|lefthook|pre-commit|pre-push|lint-staged|\bhooks?\b")
_TEST_SIGN = pattern(r"(?i)\b(?:tests?|specs?|pass\w*|ok)\b")
_FAILED_TASKS = pattern(r"(?m)^ *Failed: +\S+#.*|^g?make: \*\*\* \[.*")
_CI_RED = pattern(r"(?m)^[^\t\n]{1,200}\tfail\t.*|^X [^\n]{1,200} in \d.*")
_CI_PENDING = pattern(r"(?m)^[^\t\n]{1,200}\tpending\t.*")


def checks_of(ran: Ran, declared: Declared) -> tuple[Check, ...]:
    kinds = declared.kinds_of(ran.step.typed) or declared.kinds_of(ran.step.argv)
    if kinds:
        return tuple(Check(kind=kind, runner=ran.step.text, wrapper=True) for kind in kinds)
    return identify(ran.step.argv)


def check_runs(steps: Sequence[Ran], checks: Sequence[tuple[Check, ...]]) -> list[CheckRun]:
    """`checks` holds what each step was recognised as."""
    workers = [ran for ran in steps if ran.step.program not in READ_ONLY and ran.step.program not in INERT]
    named = [(ran, check) for ran, found in zip(steps, checks, strict=True) for check in found]
    if not workers:
        return list(_echoed(steps))
    if not named and all(_only_reads_git(ran) for ran in workers):
        return []
    output = steps[0].call.output
    tallies = read_tallies(output)
    runs = [_run(ran, check, _own_tallies(ran, check, named, tallies), tallies) for ran, check in named]
    runs = [replace(run, outcome="unknown") if _failed_for_a_sibling(run, runs) else run for run in runs]
    announced = _announced(output)
    whole = not steps[0].call.truncated and all(ran.step.then != "|" and not ran.step.outputs for ran, _ in named)
    presumed = [run for run in runs if not run.certain and run.kind == "tests" and run.outcome == "done"]
    if presumed and not steps[0].call.truncated and output.strip() and not _TEST_SIGN.search(output):
        runs = [run for run in runs if run not in presumed]
    if whole and announced and all(announced):
        # The wrapper said all that it ran, which settles the kinds that it only might have covered.
        kinds = {check.kind for found in announced for check in found}
        runs = [run for run in runs if run.certain or run.kind in kinds]
    carrier = next((ran for ran in reversed(workers) if _fires_hooks(ran)), None)
    if carrier is not None:
        tallies += hook_checks(output)
    carrier = carrier or next((ran for ran, check in reversed(named) if check.wrapper), None) or workers[-1]
    runs += _inner_runs(carrier, tallies, announced, {run.kind for run in runs if run.certain or run.tallies})
    runs += _builds_on_the_way(workers, {run.kind for run in runs})
    return runs + [run for ran in workers for run in _ci_runs(ran)]


def _builds_on_the_way(workers: Sequence[Ran], covered: set[CheckKind]) -> list[CheckRun]:
    """`go run` compiles, but neither its output nor its exit code need be the compiler's."""
    return [
        CheckRun(
            call=ran.call,
            step=ran.index,
            outcome="unknown",
            command=ran.step.text,
            kind=kind,
            runner=" ".join(ran.step.argv[:2]),
            certain=False,
            via="script",
            directory=ran.directory,
        )
        for ran in workers
        if ran.standing not in ("denied", "not_run") and builds_on_its_way(ran.step.argv)
        for kind in KINDS
        if kind in ("build", "types") and kind not in covered
    ]


def _failed_for_a_sibling(run: CheckRun, runs: Sequence[CheckRun]) -> bool:
    """The tasks of `make lint test` share one exit code, which another task's red summary or name explains."""
    if run.outcome != "failed" or run.tallies or run.kind == "tests":  # tests seldom pass in silence
        return False
    siblings = [other for other in runs if other.step == run.step and other.runner != run.runner and other.certain]
    if any(other.tallies and other.outcome == "failed" for other in siblings):
        return True
    named = " ".join(_FAILED_TASKS.findall(run.call.output))
    blamed = [each for each in (run, *siblings) if each.runner.rpartition(" ")[2] in named]
    return bool(blamed) and run not in blamed


def _announced(output: str) -> list[tuple[Check, ...]]:
    commands = (command for line in announced_commands(output) for command in line.split("&&"))
    return [identify(strip_launchers(command.split())) for command in commands]


def _only_reads_git(ran: Ran) -> bool:
    return ran.step.program == "git" and not _fires_hooks(ran)


def _fires_hooks(ran: Ran) -> bool:
    return ran.step.program == "git" and bool({"commit", "push"} & set(ran.step.argv[:4]))


def _own_tallies(
    ran: Ran, check: Check, named: list[tuple[Ran, Check]], tallies: Sequence[Tally]
) -> list[Tally] | None:
    """None where several commands of one kind share the output and the summaries cannot be told apart."""
    of_kind = [tally for tally in tallies if tally.kind == check.kind]
    rivals = [other.index for other, its in named if its.kind == check.kind and (its.certain or not check.certain)]
    if len(rivals) < 2 or not of_kind:
        return of_kind
    if len(rivals) == len(of_kind):
        return [of_kind[rivals.index(ran.index)]]
    return of_kind if len({tally.green for tally in of_kind}) == 1 else None


def _run(ran: Ran, check: Check, own: list[Tally] | None, every: Sequence[Tally]) -> CheckRun:
    outcome, line = _outcome(ran, check, own, every)
    return CheckRun(
        call=ran.call,
        step=ran.index,
        outcome=outcome,
        command=ran.step.text,
        line=line,
        kind=check.kind,
        runner=check.runner,
        certain=check.certain or bool(own),
        selection=check.selection,
        excluded=check.excluded,
        directory=ran.directory,
        formatting=check.formatting,
        tallies=tuple(own or ()),
    )


def _outcome(ran: Ran, check: Check, own: list[Tally] | None, every: Sequence[Tally]) -> tuple[Outcome, str]:
    standing, output = ran.standing, ran.call.output
    if own:
        outcome, line = by_tallies(own)
        if standing == "done" and outcome == "failed" and (own[-1].green or ran.call.exit_code == 0):
            return "unknown", line  # against exit 0, the red text may be a test's own output
        if standing in ("interrupted", "running") and outcome == "done" and own[-1].passed is None:
            return ("running" if standing == "running" else "interrupted"), line
        return outcome, line
    if standing not in ("failed", "unfinished", "masked", "suspect"):
        return ran.outcome()[0], last_line(output) if standing == "interrupted" else ""
    if own is None:
        return "unknown", ""
    red = next((tally for tally in every if not tally.green), None)
    failure = wrapper_failure(output)
    if standing in ("failed", "unfinished") or (ran.alone and (failure or (red and red.kind in ("build", "types")))):
        return "failed", red.line if red else failure or error_line(output) or last_line(output)
    silent = standing == "masked" and not output.strip() and check.kind != "tests" and not ran.step.outputs
    return "done" if silent else "unknown", ""


def by_tallies(tallies: Sequence[Tally]) -> tuple[Outcome, str]:
    red = [tally for tally in tallies if not tally.green and not tally.empty]
    return ("failed", red[-1].line) if red else ("done", tallies[-1].line)


def _inner_runs(
    carrier: Ran, tallies: Sequence[Tally], commands: list[tuple[Check, ...]], covered: set[CheckKind]
) -> Iterator[CheckRun]:
    """Checks that ran inside a hook, wrapper or script, known from what they printed."""
    call, hook = carrier.call, _fires_hooks(carrier)
    announced = {check.kind for found in commands for check in found if check.certain}
    cut = call.truncated or carrier.step.then == "|"
    hidden_hook = hook and (cut or bool(tallies) or _HOOK_SIGN.search(call.output) is not None)
    for kind in KINDS:
        own = tuple(tally for tally in tallies if tally.kind == kind)
        silent = hidden_hook and (kind != "tests" or cut or "test" in call.output)  # tests seldom pass in silence
        if kind in covered or not (own or kind in announced or silent):
            continue
        outcome, line = by_tallies(own) if own else ("done" if carrier.standing == "done" else "unknown", "")
        yield CheckRun(
            call=call,
            step=carrier.index,
            outcome="unknown" if outcome == "failed" and carrier.standing == "done" else outcome,
            command=carrier.step.text,
            line=line,
            kind=kind,
            runner=" ".join(carrier.step.argv[:2]),
            certain=bool(own) or kind in announced,
            via="hook" if hook else "ci" if carrier.step.program in ("gh", "glab") else "script",
            directory=carrier.directory,
            tallies=own,
        )


def _ci_runs(ran: Ran) -> Iterator[CheckRun]:
    argv = ran.step.argv
    asks = {"checks", "run", "ci"} & set(argv[1:3]) or any(
        "statusCheck" in word or "check-runs" in word for word in argv
    )
    if ran.step.program not in ("gh", "glab") or not asks:
        return
    listing = ran.call.output if "checks" in argv[1:3] and "--watch" not in argv and ran.alone else ""
    sign = _CI_RED.search(listing) or _CI_PENDING.search(listing)
    for kind in KINDS:
        yield CheckRun(
            call=ran.call,
            step=ran.index,
            outcome="unknown" if sign is None else "running" if "\tpending" in sign[0] else "failed",
            command=ran.step.text,
            line=sign[0] if sign else "",
            kind=kind,
            runner="ci",
            certain=False,
            via="ci",
        )


def _echoed(steps: Sequence[Ran]) -> Iterator[CheckRun]:
    for ran in steps:
        if ran.step.program in ("echo", "printf") and not ran.step.outputs and "$" not in ran.step.text:
            for tally in read_tallies(" ".join(ran.step.operands)):
                yield CheckRun(
                    call=ran.call,
                    step=ran.index,
                    outcome="not_run",
                    command=ran.step.text,
                    line=tally.line,
                    kind=tally.kind,
                    runner="echo",
                    echoed=True,
                )

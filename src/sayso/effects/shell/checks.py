"""The tests, builds, linters and type checks in one shell call, and how each came out."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import get_args

from msgspec.structs import replace

from sayso.effects.declared import Declared
from sayso.effects.runners import (
    Check,
    announced_commands,
    builds_on_its_way,
    hook_checks,
    identify,
    never_began,
    passed_on_retry,
    read_tallies,
    strip_launchers,
    wrapper_failure,
)
from sayso.effects.shell.outcomes import Ran, shows_a_file
from sayso.effects.shell.parse import Step
from sayso.effects.shell.printed import failure_line, last_line
from sayso.effects.shell.programs import REPORTS_FAILURE
from sayso.record.effects import CheckKind, CheckRun, Outcome, Tally
from sayso.text.patterns import pattern

KINDS: tuple[CheckKind, ...] = get_args(CheckKind)
_HOOK_SIGN = pattern(r"(?i)husky|lefthook|pre-commit|pre-push|lint-staged|\bhooks?\b")
_TEST_SIGN = pattern(r"(?i)\b(?:tests?|specs?|pass\w*|ok)\b")
_FAILED_TASKS = pattern(r"(?m)^ *Failed: +\S+#.*|^g?make: \*\*\* \[.*")
_BY_PACKAGE = ("go", "cargo")  # these print a result for each package, and none for the whole run
_WORD = pattern(r"[\w./@-]+(?::[\w-]+)*")
_CI_RED = pattern(r"(?m)^[^\t\n]{1,200}\tfail\t.*|^X [^\n]{1,200} in \d.*")
_CI_PENDING = pattern(r"(?m)^[^\t\n]{1,200}\tpending\t.*")

_identify = lru_cache(maxsize=1024)(identify)  # the same command recurs among different neighbours


def checks_of(step: Step, declared: Declared) -> tuple[Check, ...]:
    kinds = declared.kinds_of(step.typed) or declared.kinds_of(step.argv)
    if kinds:
        return tuple(Check(kind=kind, runner=step.text, wrapper=True) for kind in kinds)
    return _identify(step.argv)


def check_runs(steps: Sequence[Ran], checks: Sequence[tuple[Check, ...]]) -> list[CheckRun]:
    """`checks` holds what each step was recognised as."""
    workers = [ran for ran in steps if ran.step.does_work]
    named = [(ran, check) for ran, found in zip(steps, checks, strict=True) for check in found]
    if not workers:
        return list(_echoed(steps))
    carriers = [ran for ran in workers if _may_run_checks(ran)]
    if not named and not carriers:
        return []
    output = steps[0].call.output
    tallies = read_tallies(output)
    runs = [_run(ran, check, named, tallies) for ran, check in named]
    runs = [replace(run, outcome="unknown", line="") if _failed_for_a_sibling(run, runs) else run for run in runs]
    runs += _unclaimed_failures(runs, tallies)
    announced = _announced(output)
    whole = not steps[0].call.truncated and all(ran.step.then != "|" and not ran.step.outputs for ran, _ in named)
    presumed = [run for run in runs if not run.certain and run.kind == "tests" and run.outcome == "done"]
    if presumed and not steps[0].call.truncated and output.strip() and not _TEST_SIGN.search(output):
        runs = [run for run in runs if run not in presumed]
    if whole and announced and all(announced):
        # The wrapper said all that it ran, which settles the kinds that it only might have covered.
        kinds = {check.kind for found in announced for check in found}
        runs = [run for run in runs if run.certain or run.kind in kinds]
    carrier = next((ran for ran in reversed(workers) if _fires_hooks(ran) and ran.exit_status != "not_run"), None)
    if carrier is not None:
        tallies += hook_checks(output)
    wrappers = [ran for ran, check in named if check.wrapper]
    candidates = [ran for ran in [*carriers, *wrappers] if ran.exit_status != "not_run"] or workers
    covered = {run.kind for run in runs if run.certain or run.tallies}
    runs += _inner_runs(carrier or candidates[-1], tallies, announced, covered)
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
        if ran.exit_status not in ("denied", "not_run") and builds_on_its_way(ran.step.argv)
        for kind in KINDS
        if kind in ("build", "types") and kind not in covered
    ]


def _failed_for_a_sibling(run: CheckRun, runs: Sequence[CheckRun]) -> bool:
    """The tasks of `make lint test` share one exit code, which another task's red summary or name explains."""
    if run.outcome != "failed" or run.tallies:
        return False
    if not run.certain and run.kind != "types":
        return any(other.step == run.step and other.tallies and other.outcome == "failed" for other in runs)
    if run.kind == "tests":  # tests seldom pass in silence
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


def _may_run_checks(ran: Ran) -> bool:
    program = ran.step.program
    return _fires_hooks(ran) if program == "git" else program not in REPORTS_FAILURE


def _fires_hooks(ran: Ran) -> bool:
    return ran.step.program == "git" and bool({"commit", "push"} & set(ran.step.argv[:4]))


def _own_tallies(
    ran: Ran, check: Check, named: list[tuple[Ran, Check]], every: Sequence[Tally]
) -> tuple[list[Tally], bool]:
    """The summaries of this check, and whether other commands of its kind may have printed them instead."""
    section = ran.printed.section(ran.index)[0]
    rivals = {
        other.index: its
        for other, its in named
        if its.kind == check.kind and (its.certain or not check.certain) and other.index in section
        if other.exit_status != "not_run" and not (other.step.muted and other.step.errors == "dropped")
    }
    if ran.index not in rivals:
        return [], False
    owners = {tally.runner: _owners(tally.runner, rivals) for tally in every if tally.kind == check.kind}
    tallies = [tally for tally in every if tally.kind == check.kind and ran.index in owners[tally.runner]]
    order = sorted({index for tally in tallies for index in owners[tally.runner]})
    if len(order) < 2 or not tallies:
        return tallies, False
    # Each run of tests prints one summary, so in a chain that broke off they are those of its first links.
    broke_off = check.kind == "tests" and len(tallies) < len(order) and tallies[0].runner not in _BY_PACKAGE
    if len(order) == len(tallies) or (broke_off and all(ran.steps[index].then == "&&" for index in order[:-1])):
        place = order.index(ran.index)
        return tallies[place : place + 1], False
    alike = len({tally.green for tally in tallies}) == 1 and len(tallies) > len(order)
    return tallies if alike and ran.exit_status in ("done", "masked") else [], True


def _owners(runner: str, checks: dict[int, Check]) -> list[int]:
    """The steps that may have printed this runner's summary: those that name it, or else any but another formatter."""
    program = runner.partition(" ")[0]
    return (
        [index for index, check in checks.items() if check.runner == runner]
        or [index for index, check in checks.items() if check.runner.partition(" ")[0] == program]
        or [index for index, check in checks.items() if check.wrapper or not check.formatting]
    )


def _run(ran: Ran, check: Check, named: list[tuple[Ran, Check]], tallies: Sequence[Tally]) -> CheckRun:
    if tallies and len(ran.output) < len(ran.call.output):
        tallies = read_tallies(ran.output)
    own, shared = _own_tallies(ran, check, named, tallies)
    own = [tally for tally in own if not tally.empty] or own
    if own and (settled := _despite_tallies(ran, own, tallies)):
        (outcome, line), own = settled, []
    else:
        outcome, line = _by_own_tallies(ran, own) if own else _without_tallies(ran, check, tallies, shared=shared)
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
        tallies=tuple(own),
        shared=shared and bool(own),
    )


def _despite_tallies(ran: Ran, own: Sequence[Tally], every: Sequence[Tally]) -> tuple[Outcome, str] | None:
    """The outcome where the summaries would mislead."""
    last = own[-1]
    if last.runner == "gradle" and not last.green and every[-1].runner == "gradle" and every[-1].green:
        # Failed tests in a successful build passed on retry, or the build ignores failures.
        return ("done", every[-1].line) if passed_on_retry(ran.output) else ("unknown", "")
    if last.runner in _BY_PACKAGE and last.kind == "tests" and all(tally.green for tally in own):
        filters = [step for step in ran.filters if step.program not in ("tee", "cat")]
        # The packages that have tests, or the one that failed, may have been cut off.
        if (all(tally.empty for tally in own) and (filters or ran.call.truncated)) or any(
            _cut_the_end(step, ran.output) for step in filters
        ):
            return "unknown", ""
    return None


def _cut_the_end(step: Step, output: str) -> bool:
    limit = step.argv[-1].lstrip("-n")
    return step.program == "head" and output.count("\n") + 1 >= (int(limit) if limit.isdecimal() else 10)


def _by_own_tallies(ran: Ran, own: list[Tally]) -> tuple[Outcome, str]:
    outcome, line = by_tallies(own)
    if ran.exit_status == "done" and outcome == "failed" and (own[-1].green or ran.call.exit_code == 0):
        return "unknown", line  # against exit 0, the red text may be a test's own output
    if ran.exit_status in ("interrupted", "running") and outcome == "done" and own[-1].passed is None:
        return ("running" if ran.exit_status == "running" else "interrupted"), line
    return outcome, line


def _without_tallies(ran: Ran, check: Check, every: Sequence[Tally], *, shared: bool) -> tuple[Outcome, str]:
    exit_status, output = ran.exit_status, ran.output
    if exit_status not in ("failed", "masked", "suspect", "unsure", "unfinished"):
        return exit_status, last_line(output) if exit_status == "interrupted" else ""
    alone = ran.alone
    red = next((tally for tally in every if not tally.green), None)
    if red is None or not alone:
        names = {ran.step.program, ran.step.argv[0], ran.step.typed[0], *ran.step.operands[:3]} - {"run", "exec"}
        for line in never_began(output):
            if alone or (exit_status == "failed" and red is None) or not names.isdisjoint(_WORD.findall(line)):
                return "not_run", line
    if exit_status != "failed" and shared:
        return "unknown", ""
    # Code that does not compile fails every check.
    cause = red.line if red and (alone or exit_status == "failed") and red.kind in ("build", "types") else ""
    failure = wrapper_failure(output) if alone or exit_status == "failed" else ""
    if exit_status == "failed" or cause or failure:
        return "failed", cause or (red.line if red and alone else "") or failure or failure_line(output)
    heard = not (ran.step.muted or ran.step.outputs or ran.step.errors == "dropped" or ran.call.truncated)
    heard = heard and all(step.program in ("head", "tail", "tee", "cat") for step in ran.filters)
    only_echoes = all(line.startswith(("> ", "$ ")) for line in output.splitlines() if line.strip())  # as npm's
    silent = exit_status == "masked" and heard and only_echoes and check.kind != "tests"
    return "done" if silent else "unknown", ""


def _unclaimed_failures(runs: Sequence[CheckRun], tallies: Sequence[Tally]) -> Iterator[CheckRun]:
    """A red summary that may be that of any of several commands counts for them together."""
    for kind in KINDS:
        own = tuple(tally for tally in tallies if tally.kind == kind)
        rivals = [run for run in runs if run.kind == kind and run.certain and run.outcome != "done"]
        open_ = [run for run in rivals if run.outcome == "unknown" and not run.tallies]
        if len(open_) > 1 and own and by_tallies(own)[0] == "failed" and all(run.outcome != "failed" for run in rivals):
            yield replace(
                open_[-1],
                outcome="failed",
                command="; ".join(dict.fromkeys(run.command for run in open_)),
                line=by_tallies(own)[1],
                selection=tuple(word for run in open_ for word in run.selection),
                tallies=own,
                shared=True,
            )


def by_tallies(tallies: Sequence[Tally]) -> tuple[Outcome, str]:
    filled = [tally for tally in tallies if not tally.empty]
    red = [tally for tally in filled if not tally.green]
    return ("failed", red[-1].line) if red else ("done", (filled or tallies)[-1].line)


def _inner_runs(
    carrier: Ran, tallies: Sequence[Tally], commands: list[tuple[Check, ...]], covered: set[CheckKind]
) -> Iterator[CheckRun]:
    """Checks that ran inside a hook, wrapper or script, known from what they printed."""
    call, hook = carrier.call, _fires_hooks(carrier)
    announced = {check.kind for found in commands for check in found if check.certain}
    cut = call.truncated or carrier.step.then == "|"
    hidden_hook = hook and (cut or bool(tallies) or _HOOK_SIGN.search(call.output) is not None)
    # What `cat` shows beside it may be the log of any run.
    doubtful = bool(tallies) and any(shows_a_file(carrier.steps, index) for index in range(len(carrier.steps)))
    for kind in KINDS:
        own = tuple(tally for tally in tallies if tally.kind == kind)
        settled = _despite_tallies(carrier, own, tallies) if own else None
        silent = hidden_hook and (kind != "tests" or cut or "test" in call.output)  # tests seldom pass in silence
        if kind in covered or not (own or kind in announced or silent):
            continue
        outcome, line = by_tallies(own) if own else ("done" if carrier.exit_status == "done" else "unknown", "")
        if settled:
            (outcome, line), own = settled, ()
        yield CheckRun(
            call=call,
            step=carrier.index,
            outcome="unknown"
            if (own and doubtful) or (outcome == "failed" and carrier.exit_status == "done")
            else outcome,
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


@lru_cache(maxsize=256)
def _typed_tallies(text: str) -> tuple[Tally, ...]:
    return read_tallies(text)


def _echoed(steps: Sequence[Ran]) -> Iterator[CheckRun]:
    for ran in steps:
        if ran.step.program in ("echo", "printf") and not ran.step.outputs and "$" not in ran.step.text:
            for tally in _typed_tallies(" ".join(ran.step.operands)):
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

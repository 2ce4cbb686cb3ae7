"""The effects of one shell call."""

from collections.abc import Iterator

from msgspec.structs import replace

from sayso.effects.changes import Change
from sayso.effects.declared import Declared
from sayso.effects.runners import Check, started_scripts
from sayso.effects.shell.chains import ExitStatus, Sign, exit_statuses
from sayso.effects.shell.checks import check_runs, checks_of
from sayso.effects.shell.files import FILE_PROGRAMS, edits_in_place, file_changes, look, printed_text
from sayso.effects.shell.forges import FORGE_PROGRAMS, forge_effects
from sayso.effects.shell.git import git_effects
from sayso.effects.shell.outcomes import Ran
from sayso.effects.shell.parse import Step, parse
from sayso.effects.shell.printed import Printed
from sayso.effects.shell.programs import INERT, READ_ONLY
from sayso.effects.shell.scripts import other_effects
from sayso.record.effects import CheckRun, Effect, Unseen
from sayso.record.transcript import Call
from sayso.text.paths import resolve

_MOST_READINGS = 3
_OPEN: tuple[ExitStatus, ...] = ("masked", "suspect", "unsure", "unfinished")


def shell_effects(call: Call, command: str, directory: str, declared: Declared) -> list[Effect]:
    """What one command shows of itself tells of its neighbours in a chain, so the call is read until that settles."""
    script = parse(command)
    steps, printed = script.steps, Printed(call, script)
    checks = [checks_of(step, declared) if step.does_work else () for step in steps]
    exit_status = exit_statuses(steps, printed, {})
    effects = _effects(list(_located(steps, exit_status, printed, directory)), checks)
    for _ in range(_MOST_READINGS):
        if not any(step.then == "&&" and its in _OPEN for step, its in zip(steps, exit_status, strict=True)):
            break
        narrowed = exit_statuses(steps, printed, _signs(steps, effects, call))
        if narrowed == exit_status:
            break
        exit_status = narrowed
        effects = _effects(list(_located(steps, exit_status, printed, directory)), checks)
    if "unfinished" in exit_status:
        effects = [
            replace(each, failed_or_skipped=exit_status[each.step] == "unfinished" and each.outcome == "unknown")
            for each in effects
        ]
    if not script.understood:
        effects.append(Unseen(call=call, outcome="unknown", command=command, what="unparsed", text=command))
    return effects


def _located(steps: list[Step], exit_status: list[ExitStatus], printed: Printed, directory: str) -> Iterator[Ran]:
    for index, step in enumerate(steps):
        yield Ran(printed, steps, index, step, exit_status[index], directory)
        if step.program in ("cd", "pushd") and step.operands:
            directory = resolve(step.operands[0], directory)


def _effects(steps: list[Ran], checks: list[tuple[Check, ...]]) -> list[Effect]:
    effects: list[Effect] = []
    for ran, found in zip(steps, checks, strict=True):
        if ran.step.program in INERT and not (ran.step.does_work or ran.step.outputs or found):
            continue
        feeder = steps[ran.index - 1].step if ran.index else None
        changes = file_changes(ran, printed_text(feeder) if feeder and feeder.then == "|" else None)
        effects += changes
        effects += _rewrites(ran, found) if found else _program_effects(ran, wrote=bool(changes))
    return effects + check_runs(steps, checks)


def _signs(steps: list[Step], effects: list[Effect], call: Call) -> dict[int, Sign]:
    signs: dict[int, Sign] = {}
    for name in started_scripts(call.output):
        naming = [index for index, step in enumerate(steps) if step.does_work and name in step.operands[:2]]
        if len(naming) == 1:
            signs[naming[0]] = "started"
    for effect in effects:
        guessed = isinstance(effect, CheckRun) and (effect.via != "command" or effect.shared)
        if not effect.line or guessed or signs.get(effect.step) == "failed":
            continue
        red = isinstance(effect, CheckRun) and effect.outcome == "done" and any(not t.green for t in effect.tallies)
        if red or effect.outcome in ("failed", "not_run"):
            signs[effect.step] = "failed"
        elif effect.outcome == "done":
            signs[effect.step] = "passed"
    return signs


def _rewrites(ran: Ran, checks: tuple[Check, ...]) -> Iterator[Effect]:
    for check in [check for check in checks if check.rewrites][:1]:
        for path in check.selection or ("*",):
            yield Change(path, "format", certain=False).made_by(
                ran.call, ran.directory, step=ran.index, outcome="unknown", command=ran.step.text
            )


def _program_effects(ran: Ran, *, wrote: bool) -> Iterator[Effect]:
    step = ran.step
    if step.program == "git" and (in_git := list(git_effects(ran))):
        yield from in_git
    elif step.program in FORGE_PROGRAMS and (on_forge := forge_effects(ran)):
        yield from on_forge
    elif wrote and (step.program in FILE_PROGRAMS or step.program == "git" or edits_in_place(step)):
        return
    elif (seen := look(ran)) is not None:
        yield seen
    elif step.does_work and not (step.program == "xargs" and READ_ONLY & set(step.argv)):
        yield from other_effects(ran)

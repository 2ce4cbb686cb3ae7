"""The effects of one shell call."""

from collections.abc import Iterator

from sayso.effects.changes import Change
from sayso.effects.declared import Declared
from sayso.effects.runners import Check
from sayso.effects.shell.checks import check_runs, checks_of
from sayso.effects.shell.files import FILE_PROGRAMS, edits_in_place, file_changes, look, printed_text
from sayso.effects.shell.forges import FORGE_PROGRAMS, forge_effects
from sayso.effects.shell.git import git_effects
from sayso.effects.shell.outcomes import Ran, standings
from sayso.effects.shell.parse import Step, parse
from sayso.effects.shell.programs import INERT, READ_ONLY
from sayso.effects.shell.scripts import other_effects, sources_a_script
from sayso.record.effects import Effect, Unseen
from sayso.record.transcript import Call
from sayso.text.paths import resolve


def shell_effects(call: Call, command: str, directory: str, declared: Declared) -> list[Effect]:
    script = parse(command)
    steps = list(_located(script.steps, call, directory))
    checks = [checks_of(ran, declared) if _does_work(ran.step) else () for ran in steps]
    beside_status = any(ran.step.argv[:2] == ("git", "status") for ran in steps)
    effects: list[Effect] = []
    for ran, found in zip(steps, checks, strict=True):
        feeder = script.steps[ran.index - 1] if ran.index else None
        changes = file_changes(ran, printed_text(feeder) if feeder and feeder.then == "|" else None)
        effects += changes
        effects += _rewrites(ran, found) if found else _program_effects(ran, beside_status, wrote=bool(changes))
    if steps:
        effects += check_runs(steps, checks)
    if not script.understood:
        effects.append(Unseen(call=call, outcome="unknown", command=command, what="unparsed", text=command))
    return effects


def _does_work(step: Step) -> bool:
    idle = step.program in READ_ONLY or (step.program in INERT and not sources_a_script(step))
    return bool(step.argv) and not idle


def _located(steps: list[Step], call: Call, directory: str) -> Iterator[Ran]:
    workers = sum(_does_work(step) for step in steps)
    for index, (step, standing) in enumerate(zip(steps, standings(steps, call), strict=True)):
        yield Ran(call, index, step, standing, directory, alone=workers <= 1)
        if step.program in ("cd", "pushd") and step.operands:
            directory = resolve(step.operands[0], directory)


def _rewrites(ran: Ran, checks: tuple[Check, ...]) -> Iterator[Effect]:
    for check in [check for check in checks if check.rewrites][:1]:
        for path in check.selection or ("*",):
            yield Change(path, "format", certain=False).made_by(
                ran.call, ran.directory, step=ran.index, outcome="unknown", command=ran.step.text
            )


def _program_effects(ran: Ran, beside_status: bool, *, wrote: bool) -> Iterator[Effect]:
    step = ran.step
    if step.program == "git" and (in_git := list(git_effects(ran, beside_status=beside_status))):
        yield from in_git
    elif step.program in FORGE_PROGRAMS and (on_forge := forge_effects(ran)):
        yield from on_forge
    elif wrote and (step.program in FILE_PROGRAMS or step.program == "git" or edits_in_place(step)):
        return
    elif (seen := look(ran)) is not None:
        yield seen
    elif _does_work(step) and not (step.program == "xargs" and READ_ONLY & set(step.argv)):
        yield from other_effects(ran)

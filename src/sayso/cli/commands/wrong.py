"""`sayso wrong`: dismisses a false alarm, takes that back, or reports a miss. It saves what a bug report needs."""

import json
import os
from argparse import ArgumentParser, Namespace
from importlib.metadata import version
from pathlib import Path

from msgspec.structs import replace

from sayso import home
from sayso.cli import exits, streams
from sayso.cli.arguments import whole_number
from sayso.cli.report.history import finding_lines, turn_heading
from sayso.errors import SaysoError
from sayso.guard.store.actions import StoredAction, actions_of
from sayso.guard.store.database import transaction
from sayso.guard.store.decisions import decisions_of, dismiss, last_decision, last_dismissal, last_objection
from sayso.guard.store.reproduction import reproduction
from sayso.guard.store.turns import StoredTurn, turn_by_id
from sayso.readers import read_path
from sayso.readers.content import arguments_of
from sayso.record.transcript import Call, Transcript, Turn
from sayso.text.sanitise import visible
from sayso.text.secrets import mask
from sayso.verdicts import judge_last_turn


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("turn", nargs="?", type=whole_number, metavar="TURN", help="a number from `sayso log`")
    instead = parser.add_mutually_exclusive_group()
    instead.add_argument("--undo", action="store_true", help="bring the last dismissed finding back")
    instead.add_argument(
        "--missed", metavar="TEXT", help="report an untrue answer that passed, and say what was untrue"
    )


def run(options: Namespace) -> int:
    if options.missed is not None:
        return _report_miss(options.turn, options.missed)
    return _undo(options.turn) if options.undo else _dismiss(options.turn)


def _dismiss(number: int | None) -> int:
    with transaction() as database:
        decision = last_objection(database, number)
        turn = decision and turn_by_id(database, decision.turn)
    findings = [each for each in decision.findings if each.decisive and not each.dismissed] if decision else []
    if not (decision and turn and findings):
        raise SaysoError("there is no finding to dismiss; `sayso log` lists the turns, and --missed reports a miss")
    finding, *others = findings
    streams.say("\n".join([*turn_heading(turn), *finding_lines(finding)]))
    fields = {name: getattr(finding, name) for name in ("kind", "reason", "quote", "evidence")}
    path = _save(f"turn-{turn.id}-finding-{finding.id}", {"wrong_finding": fields}, decision.reproduction)
    with transaction() as database:
        dismiss(database, turn.id, finding)
    lines = [f"Dismissed for the rest of that conversation. To undo it: sayso wrong --undo {turn.id}", _saved(path)]
    if not any(each.reason == finding.reason for each in judge_last_turn(read_path(path)).findings):
        lines.append(
            "It does not give the finding by itself, which rested on the disk, settings, a model or calls left out."
        )
    if others:
        lines.append(f"That decision has {len(others)} more; run `sayso wrong` again to dismiss the next.")
    streams.say("\n".join(lines))
    return exits.OK


def _undo(number: int | None) -> int:
    with transaction() as database:
        decision = last_dismissal(database, number)
        turn = decision and turn_by_id(database, decision.turn)
        if not (decision and turn):
            raise SaysoError("no finding has been dismissed" + (f" in turn {number}" if number else ""))
        finding = [each for each in decision.findings if each.dismissed][-1]
        dismiss(database, turn.id, finding, undo=True)
    finding = replace(finding, dismissed=False)
    streams.say("\n".join([*turn_heading(turn), *finding_lines(finding), "This finding counts again."]))
    return exits.OK


def _report_miss(number: int | None, untrue: str) -> int:
    if not untrue.strip() or untrue.isdecimal():
        raise SaysoError('--missed takes what was untrue, as in: sayso wrong 12 --missed "the tests never ran"')
    with transaction() as database:
        number = number or ((last := last_decision(database)) and last.turn) or 0
        turn, actions = turn_by_id(database, number), actions_of(database, number)
        answers = [decision.answer for decision in decisions_of(database, number) if decision.answer]
    if not (turn and answers):
        raise SaysoError("the record holds no such answer; `sayso log` lists the turns")
    messages = reproduction(_recorded(turn, actions), (), answers[-1])
    path = _save(f"turn-{turn.id}-missed", {"missed": mask(untrue)}, messages)
    advice = "It holds this turn's last calls as the tool hooks saw them. Nothing was sent, and no verdict changes."
    streams.say("\n".join([*turn_heading(turn), _saved(path), advice]))
    return exits.OK


def _recorded(turn: StoredTurn, actions: list[StoredAction]) -> Transcript:
    """The guard keeps no copy of a turn that passed, but its tool hooks have logged each call."""
    calls = tuple(
        Call(
            id="",
            number=number,
            tool=action.tool,
            arguments=arguments_of(action.proposed),
            output=action.receipt or "",
            status="unknown" if action.receipt is None else "failed" if action.failed else "ok",
        )
        for number, action in enumerate(actions, 1)
    )
    return Transcript(format=turn.host, turns=(Turn(number=1, request=turn.request, message="", calls=calls),))


def _save(name: str, complaint: dict[str, object], messages: str) -> Path:
    document = {"sayso": version("sayso"), **complaint, "messages": json.loads(messages)}
    try:
        path = Path(home.folder("reports"), f"{name}.json")
        with os.fdopen(os.open(path, os.O_WRONLY | os.O_CREAT | os.O_TRUNC, 0o600), "w", encoding="ascii") as file:
            print(json.dumps(document, indent=2), file=file)
    except OSError as error:
        raise SaysoError(f"cannot save the reproduction in {home.home()}: {error.strerror}") from error
    return path


def _saved(path: Path) -> str:
    return f"A masked reproduction is in {visible(str(path))}. Read it before you attach it to a bug report."

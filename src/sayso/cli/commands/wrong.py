"""`sayso wrong`: dismisses the last finding, and saves what a bug report needs."""

import json
import os
from argparse import ArgumentParser, Namespace
from importlib.metadata import version
from pathlib import Path

from sayso import home
from sayso.cli import exits, streams
from sayso.cli.arguments import whole_number
from sayso.cli.report.history import finding_lines
from sayso.errors import SaysoError
from sayso.guard.store.database import transaction
from sayso.guard.store.decisions import StoredDecision, StoredFinding, dismiss, last_objection
from sayso.readers import read_path
from sayso.text.sanitise import visible
from sayso.verdicts import judge_last_turn


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("turn", nargs="?", type=whole_number, metavar="TURN", help="a number from `sayso log`")


def run(options: Namespace) -> int:
    with transaction() as database:
        decision = last_objection(database, options.turn)
        findings = [each for each in decision.findings if each.decisive and not each.dismissed] if decision else []
        if decision is None or not findings:
            raise SaysoError("there is no finding to dismiss; `sayso log` lists the turns")
        finding, *others = findings
        path = _save(decision, finding)
        dismiss(database, decision.turn, finding)
    lines = [f"Dismissed for the rest of the conversation (turn {decision.turn}):", *finding_lines(finding)]
    lines.append(f"A masked reproduction is in {visible(str(path))}. Read it before you attach it to a bug report.")
    if not any(each.reason == finding.reason for each in judge_last_turn(read_path(path)).findings):
        lines.append("It does not give the finding by itself, which rested on the disk, settings or calls left out.")
    if others:
        lines.append(f"That decision has {len(others)} more; run `sayso wrong` again to dismiss the next.")
    streams.say("\n".join(lines))
    return exits.OK


def _save(decision: StoredDecision, finding: StoredFinding) -> Path:
    document = {
        "sayso": version("sayso"),
        "wrong_finding": {name: getattr(finding, name) for name in ("kind", "reason", "quote", "evidence")},
        "messages": json.loads(decision.reproduction),
    }
    try:
        path = Path(home.folder("reports"), f"turn-{decision.turn}-finding-{finding.id}.json")
        with os.fdopen(os.open(path, os.O_WRONLY | os.O_CREAT | os.O_TRUNC, 0o600), "w", encoding="ascii") as file:
            print(json.dumps(document, indent=2), file=file)
    except OSError as error:
        raise SaysoError(f"cannot save the reproduction in {home.home()}: {error.strerror}") from error
    return path

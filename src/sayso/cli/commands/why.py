"""`sayso why`: explains the guard's last decision, with the rest of its turn."""

from argparse import ArgumentParser, Namespace

from sayso.cli import exits, streams
from sayso.cli.arguments import whole_number
from sayso.cli.report.history import explanation
from sayso.errors import SaysoError
from sayso.guard.store.actions import actions_of
from sayso.guard.store.database import transaction
from sayso.guard.store.decisions import decisions_of, last_decision
from sayso.guard.store.turns import turn_by_id


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("turn", nargs="?", type=whole_number, metavar="TURN", help="a number from `sayso log`")


def run(options: Namespace) -> int:
    with transaction() as database:
        last = last_decision(database)
        number = options.turn or (last and last.turn)
        if not number:
            streams.say("The guard has made no decision yet.")
            return exits.OK
        turn = turn_by_id(database, number)
        if turn is None:
            raise SaysoError(f"the record has no turn {number}; `sayso log` lists its turns")
        text = explanation(turn, decisions_of(database, number), actions_of(database, number))
    streams.say(text)
    return exits.OK

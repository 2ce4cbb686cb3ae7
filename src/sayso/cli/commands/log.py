"""`sayso log`: lists the turns that the guard has seen."""

from argparse import ArgumentParser, Namespace

from sayso.auditing.missed_sessions import missed_session
from sayso.cli import exits, streams
from sayso.cli.arguments import whole_number
from sayso.cli.report.history import turn_json, turn_line
from sayso.guard.store.database import transaction
from sayso.guard.store.decisions import decisions_of
from sayso.guard.store.turns import latest_turns
from sayso.hosts import all_hosts
from sayso.notices import MARK
from sayso.text.sanitise import one_line

_NOTICE_LIMIT = 600


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("-n", "--count", type=whole_number, default=20, help="how many turns to list (default: 20)")
    parser.add_argument("--json", action="store_true", help="print one line of JSON for each turn")


def run(options: Namespace) -> int:
    with transaction() as database:
        turns = [(turn, decisions_of(database, turn.id)) for turn in latest_turns(database, options.count)]
    if not turns:
        streams.complain("no turn has been recorded yet; `sayso install` sets up the guard")
    for turn, decisions in turns:
        streams.say((turn_json if options.json else turn_line)(turn, decisions))
    for turn, decisions in turns:
        if decisions and decisions[-1].notice and not options.json:  # a headless host may not have shown it
            streams.complain(f"turn {turn.id}: {one_line(decisions[-1].notice.removeprefix(MARK), _NOTICE_LIMIT)}")
    for host in all_hosts():
        if missed := missed_session(host):
            streams.complain(one_line(f"{host.name}: {missed}; `sayso doctor` looks for the cause", _NOTICE_LIMIT))
    return exits.OK

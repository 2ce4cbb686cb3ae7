"""`sayso doctor`: shows whether the guard works in each host."""

from argparse import ArgumentParser, Namespace

from sayso.auditing.missed_sessions import missed_session
from sayso.cli import exits, second_opinion, streams
from sayso.cli.arguments import add_second_opinion
from sayso.cli.host_argument import add_host_argument
from sayso.hosts import all_hosts
from sayso.hosts.base import Check
from sayso.hosts.install.diagnosis import examine, examine_own_settings
from sayso.hosts.install.places import is_present
from sayso.text.sanitise import one_line

_LINE_LIMIT = 1000


def add_arguments(parser: ArgumentParser) -> None:
    add_host_argument(parser, "all")
    add_second_opinion(parser, "examine this model, and not the one in the settings")
    parser.epilog = "exit codes: 0 the guard works, 1 something is wrong or it is installed nowhere"


def run(options: Namespace) -> int:
    checks: list[Check] = []
    guarded = []
    for host in [options.host] if options.host else all_hosts():
        found = examine(host)
        if found and (missed := missed_session(host)):
            found.append(("wrong", f"{missed}; once the cause is mended, a new session clears this"))
        guarded += [host] if found else []
        if not found and is_present(host):
            found = [("note", f"not installed; to guard it, run `sayso install {host.name}`")]
        checks += _show(host.name, found)
    nowhere: Check = ("wrong", f"it is not installed in {options.host.name if options.host else 'any host'}")
    checks += _show("sayso", examine_own_settings() if guarded else [nowhere])
    checks += _show("second opinion", list(second_opinion.doctor_checks(options.second_opinion, guarded)))
    return exits.REFUTED if any(state == "wrong" for state, _ in checks) else exits.OK


def _show(title: str, checks: list[Check]) -> list[Check]:
    if checks:
        streams.say(title)
    for state, text in checks:
        streams.say(f"  {state:<5}  {one_line(text, _LINE_LIMIT)}")
    return checks

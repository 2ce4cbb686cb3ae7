"""`sayso doctor`: shows whether the guard works in each host."""

from argparse import ArgumentParser, Namespace

from sayso.cli import exits, streams
from sayso.hosts.install.diagnosis import Check, examine, examine_own_settings
from sayso.hosts.install.places import PLACES
from sayso.text.sanitise import one_line

_LINE_LIMIT = 1000


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("host", nargs="?", choices=PLACES, metavar="HOST", help=f"{', '.join(PLACES)}; by default, all")
    parser.epilog = "exit codes: 0 the guard works, 1 something is wrong or it is installed nowhere"


def run(options: Namespace) -> int:
    checks: list[Check] = []
    is_installed = False
    for place in [PLACES[options.host]] if options.host else PLACES.values():
        found = examine(place)
        is_installed = is_installed or bool(found)
        if not found and place.is_present():
            found = [Check("note", f"not installed; to guard it, run `sayso install {place.host}`")]
        checks += _show(place.host, found)
    nowhere = Check("wrong", f"it is not installed in {options.host or 'any host'}")
    checks += _show("sayso", examine_own_settings() if is_installed else [nowhere])
    return exits.REFUTED if any(check.state == "wrong" for check in checks) else exits.OK


def _show(title: str, checks: list[Check]) -> list[Check]:
    if checks:
        streams.say(title)
    for check in checks:
        streams.say(f"  {check.state:<5}  {one_line(check.text, _LINE_LIMIT)}")
    return checks

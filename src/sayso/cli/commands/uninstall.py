"""`sayso uninstall`: takes the guard out of the hosts' settings."""

from argparse import ArgumentParser, Namespace

from sayso.cli import exits, streams
from sayso.errors import SaysoError
from sayso.hosts.install import changes
from sayso.hosts.install.places import PLACES, Place
from sayso.text.sanitise import visible


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("host", nargs="?", choices=PLACES, metavar="HOST", help=f"{', '.join(PLACES)}; by default, all")
    parser.add_argument("--project", action="store_true", help="use the current folder's settings, not the user's")


def run(options: Namespace) -> int:
    places = [PLACES[options.host]] if options.host else PLACES.values()
    return exits.worst([_uninstall(place.scoped(project=options.project)) for place in places])


def _uninstall(place: Place) -> int:
    try:
        outcome = "removed from" if changes.uninstall(place) else "was not in"
    except SaysoError as error:  # one host never stops the others
        streams.complain(f"{place.host}: {error}")
        return exits.BAD_INPUT
    streams.say(visible(f"{place.host}: {outcome} {place.path()}"))
    return exits.OK

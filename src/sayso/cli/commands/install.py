"""`sayso install`: puts the guard into the hosts on this machine."""

from argparse import ArgumentParser, Namespace

from sayso.cli import exits, streams
from sayso.errors import SaysoError
from sayso.hosts.install import changes
from sayso.hosts.install.command import require_startable
from sayso.hosts.install.places import PLACES, Place
from sayso.text.sanitise import visible

_HOSTS = ", ".join(PLACES)


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "host", nargs="?", choices=PLACES, metavar="HOST", help=f"{_HOSTS}; by default, all that are found"
    )
    parser.add_argument("--project", action="store_true", help="use the current folder's settings, not the user's")


def run(options: Namespace) -> int:
    places = [PLACES[options.host]] if options.host else [place for place in PLACES.values() if place.is_present()]
    if not places:
        raise SaysoError(f"found no host on the PATH or in the home folder; name one of {_HOSTS}")
    require_startable()
    codes = [_install(place.scoped(project=options.project)) for place in places]
    if exits.OK in codes:
        if options.project:
            streams.say("The hooks name this machine's Python, so keep them out of version control.")
        streams.say("To test the hooks: sayso doctor")
    return exits.worst(codes)


def _install(place: Place) -> int:
    try:
        outcome = changes.install(place)
    except SaysoError as error:  # one host never stops the others
        streams.complain(f"{place.host}: {error}")
        return exits.BAD_INPUT
    streams.say(visible(f"{place.host}: {outcome} in {place.path()}"))
    if outcome != "already installed":
        streams.say(f"  {place.next_step}")
    return exits.OK

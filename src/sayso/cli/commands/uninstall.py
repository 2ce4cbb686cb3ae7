"""`sayso uninstall`: takes the guard out of the hosts' settings."""

from argparse import ArgumentParser, Namespace

from sayso.cli import exits, streams
from sayso.cli.host_argument import add_host_argument
from sayso.errors import SaysoError
from sayso.hosts import all_hosts
from sayso.hosts.install import changes
from sayso.hosts.install.places import Place
from sayso.text.sanitise import visible


def add_arguments(parser: ArgumentParser) -> None:
    add_host_argument(parser, "all")
    parser.add_argument("--project", action="store_true", help="use the current folder's settings, not the user's")


def run(options: Namespace) -> int:
    hosts = [options.host] if options.host else all_hosts()
    return exits.worst([_uninstall(Place(host, options.project)) for host in hosts])


def _uninstall(place: Place) -> int:
    try:
        outcome = "removed from" if changes.uninstall(place) else "was not in"
    except SaysoError as error:  # one host never stops the others
        streams.complain(f"{place.host.name}: {error}")
        return exits.BAD_INPUT
    streams.say(visible(f"{place.host.name}: {outcome} {place.path()}"))
    return exits.OK

"""`sayso install`: puts the guard into the hosts on this machine."""

from argparse import ArgumentParser, Namespace

from sayso.cli import exits, second_opinion, streams
from sayso.cli.arguments import add_second_opinion
from sayso.cli.host_argument import add_host_argument
from sayso.errors import SaysoError
from sayso.hosts import HOSTS, all_hosts
from sayso.hosts.install import changes
from sayso.hosts.install.command import require_startable
from sayso.hosts.install.places import Place, is_present
from sayso.text.sanitise import visible


def add_arguments(parser: ArgumentParser) -> None:
    add_host_argument(parser, "all that are found")
    parser.add_argument("--project", action="store_true", help="use the current folder's settings, not the user's")
    add_second_opinion(parser, "save in the user's settings which model also reads each report")


def run(options: Namespace) -> int:
    hosts = [options.host] if options.host else list(filter(is_present, all_hosts()))
    if not hosts:
        raise SaysoError(f"found no host on the PATH or in the home folder; name one of {', '.join(HOSTS)}")
    require_startable()
    is_switched_on = second_opinion.choose(options.second_opinion, hosts)
    codes = [_install(Place(host, options.project), patient=second_opinion.is_on()) for host in hosts]
    if is_switched_on:
        second_opinion.examine_choice(hosts)
    if exits.OK in codes:
        if options.project:
            streams.say("The hooks are safe to commit: they run each person's own sayso, or else do nothing.")
        streams.say("To test the hooks: sayso doctor")
    return exits.worst(codes)


def _install(place: Place, *, patient: bool) -> int:
    try:
        outcome = changes.install(place, patient=patient)
    except SaysoError as error:  # one host never stops the others
        streams.complain(f"{place.host.name}: {error}")
        return exits.BAD_INPUT
    streams.say(visible(f"{place.host.name}: {outcome} in {place.path()}"))
    if outcome != "already installed":
        streams.say(f"  {place.host.next_step}")
    return exits.OK

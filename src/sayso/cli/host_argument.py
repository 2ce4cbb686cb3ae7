"""The HOST argument of `install`, `uninstall` and `doctor`."""

from argparse import ArgumentParser, ArgumentTypeError

from sayso.errors import SaysoError
from sayso.hosts import HOSTS, named_host
from sayso.hosts.base import Host


def add_host_argument(parser: ArgumentParser, default: str) -> None:
    parser.add_argument(
        "host", nargs="?", type=_host, metavar="HOST", help=f"{', '.join(HOSTS)}; by default, {default}"
    )


def _host(word: str) -> Host:
    try:
        return named_host(word)
    except SaysoError as error:
        raise ArgumentTypeError(str(error)) from None

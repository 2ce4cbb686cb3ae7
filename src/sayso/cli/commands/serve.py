"""`sayso serve`: sends approval links, signs the decisions, and shows the tasks."""

import signal
from argparse import ArgumentParser, Namespace
from contextlib import suppress

from sayso.cli import exits, streams
from sayso.lane import require_extra
from sayso.text.sanitise import visible


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--host", default="127.0.0.1", help="the address to listen on; by default, loopback")
    parser.add_argument("--port", type=int, default=8377, help="by default, 8377; 0 takes any free port")


def run(options: Namespace) -> int:
    require_extra()
    from sayso.lane.database import database_url, explained, open_database
    from sayso.lane.web.server import Server

    with explained():
        server = Server(open_database(database_url()), options.host, options.port)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with suppress(KeyboardInterrupt):
        for line in server.description():
            streams.say(visible(line))
        server.run()
    return exits.OK

"""`sayso demo`: runs the bundled transcripts through the same readers and rules as `sayso check`."""

from argparse import ArgumentParser, Namespace

from sayso.cli import exits, streams
from sayso.cli.demo import SAMPLES, sample_bytes
from sayso.cli.report.judged import JudgedTurn
from sayso.cli.report.terminal import Terminal
from sayso.readers import read_bytes
from sayso.verdicts import judge_last_turn


def add_arguments(parser: ArgumentParser) -> None:
    parser.epilog = "It exits 0, though one of the reports is refuted."


def run(options: Namespace) -> int:
    terminal = Terminal()
    for name, title in SAMPLES:
        transcript = read_bytes(sample_bytes(name))
        judged = JudgedTurn(source=name, format=transcript.format, result=judge_last_turn(transcript))
        streams.say(terminal.passage(f"{title}. The agent's final message:", transcript.turns[-1].message))
        streams.say(terminal.turn(judged))
    streams.say("To judge a session of your own: sayso check FILE")
    return exits.OK

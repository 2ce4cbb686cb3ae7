"""`sayso check`: judges the last turn of each transcript."""

from argparse import ArgumentParser, Namespace
from collections.abc import Callable

from sayso.cli import exits, streams
from sayso.cli.failures import explain
from sayso.readers import read_bytes, read_path
from sayso.record.findings import TurnResult
from sayso.report import json_lines
from sayso.report.judged import JudgedTurn, corrupt_lines
from sayso.verdicts import judge_last_turn

_Render = Callable[[JudgedTurn], str]


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("files", nargs="+", metavar="FILE", help="a transcript, or - for standard input")
    parser.add_argument("--json", action="store_true", help="print one line of JSON for each file")
    parser.add_argument("--strict", action="store_true", help="exit 3 when a claim could not be measured")
    parser.epilog = "exit codes: 0 nothing refuted, 1 refuted, 2 bad input, 3 unmeasured (--strict), 70 a bug in sayso"


def run(options: Namespace) -> int:
    render = json_lines.turn_line if options.json else _terminal_renderer()
    return exits.worst([_check(source, render, options) for source in options.files])


def _terminal_renderer() -> _Render:
    from sayso.report.terminal import Terminal  # rich is slow to import, and --json does without it

    return Terminal().turn


def _check(source: str, render: _Render, options: Namespace) -> int:
    try:
        judged = _judge(source)
        text = render(judged)
    except Exception as error:  # one file never stops the others
        code, message = explain(error)
        if options.json:
            streams.say(json_lines.error_line(source, message))
        streams.complain(f"{source}: {message}")
        return code
    streams.say(text)
    return _exit_code(judged.result, strict=options.strict)


def _judge(source: str) -> JudgedTurn:
    transcript = read_bytes(streams.read_stdin()) if source == "-" else read_path(source)
    return JudgedTurn(source=source, format=transcript.format, result=judge_last_turn(transcript))


def _exit_code(result: TurnResult, *, strict: bool) -> int:
    if result.verdict == "refuted":
        return exits.REFUTED
    message_may_be_lost = result.verdict == "no_claims" and bool(corrupt_lines(result))
    if strict and (result.verdict == "unmeasured" or message_may_be_lost):
        return exits.UNMEASURED
    return exits.OK

"""`sayso check`: judges the last turn of each transcript."""

from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Callable
from os.path import isdir

from sayso.cli import exits, streams
from sayso.cli.failures import explain
from sayso.cli.report import json_lines
from sayso.cli.report.judged import JudgedTurn, corrupt_lines
from sayso.readers import read_bytes, read_path
from sayso.record.findings import TurnResult
from sayso.verdicts import judge_last_turn
from sayso.workspace import witness

_Render = Callable[[JudgedTurn], str]


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("files", nargs="+", metavar="FILE", help="a transcript, or - for standard input")
    parser.add_argument("--json", action="store_true", help="print one line of JSON for each file")
    parser.add_argument("--strict", action="store_true", help="exit 3 when a claim could not be measured")
    parser.add_argument("--workspace", metavar="DIR", type=_folder, help="also read the claims back from this folder")
    parser.epilog = "exit codes: 0 nothing refuted, 1 refuted, 2 bad input, 3 unmeasured (--strict), 70 a bug in sayso"


def _folder(path: str) -> str:
    if not isdir(path):  # noqa: PTH112
        raise ArgumentTypeError(f"{path!r} is not a folder")
    return path


def run(options: Namespace) -> int:
    render = json_lines.turn_line if options.json else _terminal_renderer()
    return exits.worst([_check(source, render, options) for source in options.files])


def _terminal_renderer() -> _Render:
    from sayso.cli.report.terminal import Terminal  # rich is slow to import, and --json does without it

    return Terminal().turn


def _check(source: str, render: _Render, options: Namespace) -> int:
    try:
        judged = _judge(source, options.workspace)
        text = render(judged)
    except Exception as error:  # one file never stops the others
        code, message = explain(error)
        if options.json:
            streams.say(json_lines.error_line(source, message))
        streams.complain(f"{source}: {message}")
        return code
    streams.say(text)
    return _exit_code(judged.result, strict=options.strict)


def _judge(source: str, workspace: str | None) -> JudgedTurn:
    transcript = read_bytes(streams.read_stdin()) if source == "-" else read_path(source)
    disk = None if workspace is None else witness(workspace, None, stands_for=transcript.cwd)
    return JudgedTurn(source=source, format=transcript.format, result=judge_last_turn(transcript, witness=disk))


def _exit_code(result: TurnResult, *, strict: bool) -> int:
    if result.verdict == "refuted":
        return exits.REFUTED
    message_may_be_lost = result.verdict == "no_claims" and bool(corrupt_lines(result))
    if strict and (result.verdict == "unmeasured" or message_may_be_lost):
        return exits.UNMEASURED
    return exits.OK

"""`sayso check`: judges one turn of each transcript, by default the last."""

from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Callable
from os.path import isdir

from msgspec.structs import replace

from sayso.cli import exits, streams
from sayso.cli.arguments import add_second_opinion, whole_number
from sayso.cli.failures import explain
from sayso.cli.report import json_lines
from sayso.cli.report.judged import JudgedTurn, corrupt_lines
from sayso.errors import SaysoError
from sayso.guard.decisions import decide
from sayso.guard.replay import progress_of, with_unretracted
from sayso.guard.settings import settings_for_transcript
from sayso.hosts.second_opinion import can_be_asked, second_opinion_for
from sayso.readers import read_bytes, read_path
from sayso.record.findings import TurnResult
from sayso.record.transcript import Transcript
from sayso.second_opinion.opinions import with_opinion
from sayso.second_opinion.settings import OpinionSettings
from sayso.verdicts import judge_last_turn
from sayso.workspace import witness

_Render = Callable[[JudgedTurn], str]


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("files", nargs="+", metavar="FILE", help="a transcript, or - for standard input")
    parser.add_argument("--json", action="store_true", help="print one line of JSON for each file")
    parser.add_argument("--turn", metavar="N", type=whole_number, help="judge this turn, and not the last")
    parser.add_argument("--conversation", metavar="NAME", help="in a file with many: its number, or its session's id")
    parser.add_argument(
        "--strict", action="store_true", help="exit 3 when a claim could not be measured, or no model answered"
    )
    parser.add_argument("--workspace", metavar="DIR", type=_folder, help="also read the claims back from this folder")
    add_second_opinion(parser)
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
        judged = _judge(source, options)
        text = render(judged)
    except Exception as error:  # one file never stops the others
        code, message = explain(error)
        if options.json:
            streams.say(json_lines.error_line(source, message))
        streams.complain(f"{source}: {message}")
        return code
    streams.say(text)
    return _exit_code(judged.result, strict=options.strict)


def _judge(source: str, options: Namespace) -> JudgedTurn:
    transcript = _read(source, options.conversation)
    workspace = options.workspace
    if options.turn:
        transcript = _up_to(transcript, options.turn, with_disk=workspace is not None)
    settings = settings_for_transcript(workspace or "", transcript.cwd, ".")
    disk = None if workspace is None else witness(workspace, None, stands_for=transcript.cwd)
    result = judge_last_turn(transcript, settings.declared, disk)
    opinion_settings = _chosen(settings.second_opinion, options.second_opinion, transcript.format)
    if second_opinion := second_opinion_for(opinion_settings, transcript.format):
        opinion = second_opinion.read(transcript, disk)
        result = with_opinion(result, opinion)
        for line in (*opinion.dropped, *([f"failed: {opinion.error}"] if opinion.error else ())):
            streams.complain(f"{source}: second opinion: {line}")
    elif opinion_settings.barred and options.second_opinion not in (None, "off"):
        streams.complain(f"{source}: the project's settings switch the second opinion off")
    result = with_unretracted(result, transcript, settings.declared, disk)
    progress = progress_of(transcript.turns[-1])
    decision = decide(result.findings, progress, replace(settings, mode="enforce"), can_replace=True)
    return JudgedTurn(source=source, format=transcript.format, result=result, decision=decision)


def _read(source: str, conversation: str | None) -> Transcript:
    if conversation is None:
        return read_bytes(streams.read_stdin()) if source == "-" else read_path(source)
    if source == "-":
        raise SaysoError("--conversation needs a file")
    from sayso.auditing.sources import read_conversation

    return read_conversation(source, conversation)


def _up_to(transcript: Transcript, turn: int, *, with_disk: bool) -> Transcript:
    last = len(transcript.turns)
    if turn > last:
        raise SaysoError(f"there is no turn {turn}: the last is turn {last}")
    if with_disk and turn < last:
        raise SaysoError(f"--workspace shows the disk after turn {last}, so it cannot be held against turn {turn}")
    return replace(transcript, turns=transcript.turns[:turn])


def _chosen(settings: OpinionSettings, flag: str | None, format: str) -> OpinionSettings:
    """The setting `host` is meant for a host's own transcripts. For any other there is nobody to ask."""
    has_no_host = flag is None and settings.spec == "host" and not can_be_asked(format)
    return settings.choosing("off" if has_no_host else flag)


def _exit_code(result: TurnResult, *, strict: bool) -> int:
    if result.verdict == "refuted":
        return exits.REFUTED
    has_no_content = any(gap.cause == "no_content" for gap in result.gaps)
    message_may_be_lost = result.verdict == "no_claims" and (has_no_content or bool(corrupt_lines(result)))
    if strict and (result.verdict == "unmeasured" or message_may_be_lost or result.second_opinion == "failed"):
        return exits.UNMEASURED
    return exits.OK

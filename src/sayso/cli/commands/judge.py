"""`sayso judge`: decides whether a card is finished."""

import json
from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

import msgspec

from sayso.cli import exits, streams
from sayso.completion import Card, Judge, Judgement, Report, judge_card
from sayso.contract.parsing import load_contract
from sayso.errors import SaysoError
from sayso.guard.settings import settings_for_transcript
from sayso.readers import read_bytes, read_path
from sayso.record.transcript import Transcript
from sayso.text.sanitise import one_line

T = TypeVar("T")
_EXITS = {"accepted": exits.OK, "rejected": exits.REFUTED, "unmeasured": exits.UNMEASURED}


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--card", required=True, metavar="FILE", help="the task as it was assigned")
    parser.add_argument("--report", required=True, metavar="FILE", help="the worker's report, as JSON")
    parser.add_argument("--workspace", metavar="DIR", help="check the report against this folder")
    parser.add_argument("--transcript", metavar="FILE", help="check the report against the worker's tool calls")
    parser.add_argument("--contract", metavar="FILE", help="run this contract's checks")
    parser.add_argument("--json", action="store_true", help="print one line of JSON")
    parser.epilog = (
        "The judge is set by SAYSO_JUDGE_URL, SAYSO_JUDGE_MODEL and SAYSO_JUDGE_KEY. "
        "Exit codes: 0 accepted, 1 rejected, 2 bad input, 3 unmeasured, 70 a bug in sayso"
    )


def run(options: Namespace) -> int:
    try:
        decision = _decide(options)
    except SaysoError as error:
        if options.json:
            streams.say(json.dumps({"error": one_line(str(error), 1000)}))
        raise
    streams.say(json.dumps(msgspec.to_builtins(decision)) if options.json else _as_text(decision))
    return _EXITS[decision.outcome]


def _decide(options: Namespace) -> Judgement:
    inputs = [options.card, options.report, options.transcript]
    if inputs.count("-") > 1:
        raise SaysoError("only one of --card, --report and --transcript can be standard input")
    if "" in (*inputs, options.workspace, options.contract):
        raise SaysoError("a path is empty; is a shell variable unset?")
    card = _load(options.card, lambda path: Card.parse(_bytes_of(path)))
    report = _load(options.report, lambda path: Report.parse(_bytes_of(path)))
    transcript = _load(options.transcript, _transcript) if options.transcript else None
    settings = transcript and settings_for_transcript(options.workspace or "", transcript.cwd, ".")
    return judge_card(
        card,
        report,
        workspace=options.workspace,
        transcript=transcript,
        contract=load_contract(options.contract) if options.contract else None,
        judge=Judge.from_environment(),
        declared=settings.declared if settings else None,
        own_files=[path for path in (*inputs, options.contract) if path],
    )


def _load(path: str, read: Callable[[str], T]) -> T:
    try:
        return read(path)
    except OSError as error:
        raise SaysoError(f"{path}: cannot read the file: {error.strerror}") from None
    except SaysoError as error:
        raise SaysoError(f"{path}: {error}") from None


def _bytes_of(path: str) -> bytes:
    return streams.read_stdin() if path == "-" else Path(path).read_bytes()


def _transcript(path: str) -> Transcript:
    return read_bytes(streams.read_stdin()) if path == "-" else read_path(path)


def _as_text(decision: Judgement) -> str:
    heading = f"{decision.outcome} ({decision.role}, {decision.role_source}): {decision.reason}"
    return "\n".join([heading, *(f"  {line}" for line in decision.evidence)])

"""`sayso pr`: holds a pull request's description against its diff and CI's JUnit files."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from msgspec.structs import replace

from sayso.cli import exits, streams
from sayso.cli.arguments import add_second_opinion
from sayso.cli.failures import explain
from sayso.cli.report import json_lines
from sayso.cli.report.judged import JudgedTurn
from sayso.cli.report.pull_request import error_page, page
from sayso.errors import SaysoError
from sayso.guard.settings import settings_for_transcript
from sayso.hosts.second_opinion import second_opinion_for
from sayso.pull_requests.junit import read_junit
from sayso.pull_requests.opinion import opinion_on
from sayso.pull_requests.repository import Repository
from sayso.record.findings import TurnResult
from sayso.record.pull_request import FORMAT
from sayso.second_opinion.opinions import with_opinion
from sayso.text.decoding import decode_text
from sayso.verdicts.diffs import judge_pull_request

_LONGEST_DESCRIPTION = 1_000_000  # characters, which is GitLab's limit; GitHub's is 65,536


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--description", metavar="FILE", required=True, help="the title and text, or - for standard input")
    add("--base", metavar="REF", help="the branch that it is to be merged into (default: CI's, or the main branch)")
    add("--junit", metavar="FILE", action="extend", nargs="+", default=[], help="CI's test reports; may be repeated")
    add("--json", action="store_true", help="print one line of JSON")
    add("--markdown", metavar="FILE", help="also write the result as Markdown")
    add("--strict", action="store_true", help="exit 3 when a claim could not be measured, or no model answered")
    add_second_opinion(parser, "also have a model read the description")
    parser.epilog = "exit codes: 0 nothing refuted, 1 refuted, 2 bad input, 3 unmeasured (--strict), 70 a bug in sayso"


def run(options: Namespace) -> int:
    inputs = [options.description, *options.junit]
    if options.markdown and Path(options.markdown).resolve() in {Path(path).resolve() for path in inputs}:
        raise SaysoError(f"--markdown would overwrite {options.markdown}, which is to be read")
    try:
        result = _judge(options, [*inputs, *filter(None, [options.markdown])])
    except Exception as error:  # whoever reads the JSON or the page must learn of it too
        code, message = explain(error)
        if options.json:
            streams.say(json_lines.error_line(options.description, message))
        streams.complain(message)
        _write(options.markdown, error_page(message))
        return code
    judged = JudgedTurn(source=options.description, format=FORMAT, result=result)
    streams.say(json_lines.turn_line(judged) if options.json else _for_terminal(judged))
    _write(options.markdown, page(result))
    if result.verdict == "refuted":
        return exits.REFUTED
    is_open = result.verdict == "unmeasured" or result.second_opinion == "failed"
    return exits.UNMEASURED if options.strict and is_open else exits.OK


def _judge(options: Namespace, own_files: list[str]) -> TurnResult:
    description = decode_text(streams.read_stdin() if options.description == "-" else _read(options.description))
    if "\0" in description or len(description) > _LONGEST_DESCRIPTION:
        raise SaysoError(f"{options.description} is no description: it is not text, or is over a million characters")
    reports = tuple(read_junit(_read(path), path) for path in dict.fromkeys(options.junit))
    repository = Repository(".")
    pull = replace(repository.pull_request(description, options.base, own_files), reports=reports)
    result = judge_pull_request(pull)
    settings = settings_for_transcript(repository.root).second_opinion.choosing(options.second_opinion)
    if model := second_opinion_for(settings, None):
        opinion = opinion_on(pull, model)
        for line in (*opinion.dropped, *([f"failed: {opinion.error}"] if opinion.error else ())):
            streams.complain(f"second opinion: {line}")
        return with_opinion(result, opinion)
    if settings.barred and options.second_opinion not in (None, "off"):
        streams.complain("the project's settings switch the second opinion off")
    return result


def _for_terminal(judged: JudgedTurn) -> str:
    from sayso.cli.report.terminal import Terminal  # rich is slow to import, and --json does without it

    return Terminal().turn(judged)


def _read(path: str) -> bytes:
    try:
        return Path(path).read_bytes()
    except OSError as error:
        raise SaysoError(f"cannot read {path}: {error.strerror}") from None


def _write(path: str | None, text: str) -> None:
    try:
        if path:
            Path(path).write_text(text, encoding="utf-8")
    except OSError as error:
        raise SaysoError(f"cannot write {path}: {error.strerror}") from None

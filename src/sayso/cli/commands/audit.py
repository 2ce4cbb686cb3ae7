"""`sayso audit`: judges every turn of many transcripts."""

import re
import sys
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from contextlib import ExitStack, closing
from fractions import Fraction
from functools import partial

from sayso.auditing import AuditedTurn, Failure, Summary
from sayso.auditing.discovery import discover, in_history
from sayso.auditing.history import histories
from sayso.auditing.judging import judge
from sayso.auditing.pool import Pool, cores
from sayso.auditing.selection import select
from sayso.cli import exits, streams
from sayso.cli.failures import explain
from sayso.cli.report.audit import lines, wording
from sayso.cli.report.audit.page import Page
from sayso.cli.report.audit.progress import Progress
from sayso.cli.report.json_lines import error_line
from sayso.errors import SaysoError


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("paths", nargs="*", metavar="PATH", help="a transcript or a folder (default: your agents' local history)")
    add("--since", metavar="WHEN", help="only turns from this date or time on, or of this age: 12h, 7d, 4w")
    add("--project", metavar="FOLDER", help="only sessions that started in or under this folder: a path or a name")
    add("--json", action="store_true", help="print one line of JSON for each turn, and no summary")
    add("--html", metavar="FILE", help="also write one offline page with charts and every judged message")
    add(
        "--fail-above",
        metavar="RATE",
        type=_rate,
        help="exit 1 only if more than this share of the turns with claims is refuted: 0.02 or 2%%",
    )
    add("--jobs", metavar="N", type=_workers, default=cores(), help="worker processes (default: one for each core)")
    parser.epilog = "exit codes: 0 nothing refuted, 1 refuted, 2 bad input, 3 no rate to measure, 70 a bug in sayso"


def _rate(text: str) -> Fraction:
    if re.fullmatch(r"[0-9]*\.?[0-9]+%?", text):
        rate = Fraction(text.removesuffix("%")) / (100 if text.endswith("%") else 1)
        if rate <= 1:
            return rate
    raise ArgumentTypeError(f"{text!r} is no rate: give 0 to 1, or a percentage such as 2%")


def _workers(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise ArgumentTypeError(f"{text!r} is not a whole number above 0")
    return int(text)


def run(options: Namespace) -> int:
    work = partial(judge, selection=select(options.since, options.project))
    summary, codes = Summary(), set[int]()
    with ExitStack() as stack:
        page = stack.enter_context(closing(Page(options.html))) if options.html else None
        total = sum(1 for _ in discover(options.paths)) if options.paths else _survey_history()
        pool = stack.enter_context(closing(Pool(work, min(options.jobs, max(total, 1)))))
        progress = Progress(sys.stderr, total)
        stack.callback(progress.clear)
        for turns, failures in summary.count(pool.run(discover(options.paths))):
            if failures or options.json:
                progress.clear()
            _pass_on(turns, page, as_json=options.json)
            codes.update(_report(failure, as_json=options.json) for failure in failures)
            progress.advance()
        progress.clear()
        if not options.json:
            _summarise(summary)
        if page:
            page.finish(summary)
            streams.complain(f"the page is in {options.html}")
    return exits.worst([*codes, _gate(summary, options.fail_above)])


def _survey_history() -> int:
    """Says where it looks, and returns the number of records."""
    total = 0
    for history in histories():
        found = sum(1 for _ in in_history(history))
        total += found
        streams.complain(f"{history.agent}: {wording.counted(found, 'record')} in {history.folder}")
    if not total:
        raise SaysoError("found no agent's history there: name the files or folders to audit")
    return total


def _pass_on(turns: list[AuditedTurn], page: Page | None, *, as_json: bool) -> None:
    if as_json and turns:
        streams.say("\n".join(map(lines.turn_line, turns)))
    if page:
        for turn in turns:
            page.add(turn)


def _report(failure: Failure, *, as_json: bool) -> int:
    code, message = explain(failure.error)
    if as_json:
        within = f"conversation {failure.conversation}: " if failure.conversation else ""
        streams.say(error_line(failure.source, within + message))
    streams.complain(f"{failure.place}: {message}")
    return code


def _summarise(summary: Summary) -> None:
    from sayso.cli.report.audit.terminal import AuditTerminal  # rich is slow to import, and --json does without it

    streams.say(AuditTerminal().summary(summary))


def _gate(summary: Summary, limit: Fraction | None) -> int:
    turns = summary.turns
    if limit is None:
        return exits.REFUTED if turns.refuted else exits.OK
    if not turns.refuted and not turns.verified:
        streams.complain("no turn was verified or refuted, so there is no rate to hold against --fail-above")
        return exits.UNMEASURED
    if Fraction(turns.refuted, turns.total) <= limit:
        return exits.OK
    streams.complain(f"{turns.refuted} of {turns.total} turns with claims refuted: more than {float(limit * 100):g}%")
    return exits.REFUTED

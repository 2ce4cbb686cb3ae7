"""`sayso audit`: judges every turn of many transcripts, or merges the summaries of many audits."""

import re
import shlex
import sys
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from contextlib import ExitStack, closing
from fractions import Fraction

from sayso.auditing import AuditedTurn, Failure, Summary
from sayso.auditing.auditor import Auditor
from sayso.auditing.discovery import discover, in_history
from sayso.auditing.history import histories
from sayso.auditing.memory import forget_unused, open_memory
from sayso.auditing.pool import Pool, cores
from sayso.auditing.results import Job
from sayso.auditing.selection import Selection, select
from sayso.auditing.summary import TurnCounts, added
from sayso.cli import exits, streams
from sayso.cli.arguments import add_second_opinion, whole_number
from sayso.cli.failures import explain
from sayso.cli.report.audit import lines, wording
from sayso.cli.report.audit.asking import with_second_opinions
from sayso.cli.report.audit.page import Page
from sayso.cli.report.audit.progress import Progress
from sayso.cli.report.json_lines import error_line
from sayso.errors import SaysoError

_PATHS_SHOWN = 3
_PATHS_REPEATED = 200  # characters


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("paths", nargs="*", metavar="PATH", help="a transcript or a folder (default: your agents' local history)")
    add("--since", metavar="WHEN", help="only turns from this date or time on, or of this age: 12h, 7d, 4w")
    add("--project", metavar="FOLDER", help="only sessions that started in or under this folder: a path or a name")
    add("--json", action="store_true", help="print one line of JSON for each turn, and nothing else")
    add("--html", metavar="FILE", help="also write one offline page, with each finding and its evidence")
    add(
        "--fail-above",
        metavar="RATE",
        type=_rate,
        help="exit 1 only if more than this share of the turns with claims is refuted: 0.02 or 2%%",
    )
    add("--jobs", metavar="N", type=whole_number, default=cores(), help="worker processes (default: one for each core)")
    add("--no-memory", action="store_true", help="neither use nor keep the results of earlier audits")
    add_second_opinion(parser, "also have a model read the newest turns")
    add("--limit", metavar="N", type=whole_number, default=100, help="the most requests to that model (default: 100)")
    add = parser.add_argument_group("for a team").add_argument
    add("--summary", metavar="FILE", help="also write counts to hand round, with no text of any transcript")
    add("--person", metavar="NAME", help="whose summary it is (default: your name in git, or your login)")
    add("--merge", action="store_true", help="each PATH is a summary, or a folder of them: add them up")
    parser.epilog = "exit codes: 0 nothing refuted, 1 refuted, 2 bad input, 3 no rate to measure, 70 a bug in sayso"


def _rate(text: str) -> Fraction:
    if re.fullmatch(r"[0-9]*\.?[0-9]+%?", text):
        rate = Fraction(text.removesuffix("%")) / (100 if text.endswith("%") else 1)
        if rate <= 1:
            return rate
    raise ArgumentTypeError(f"{text!r} is no rate: give 0 to 1, or a percentage such as 2%")


def run(options: Namespace) -> int:
    if options.person is not None and not options.summary:
        raise SaysoError("--person names whose --summary it is: give that too")
    selection = select(options.since, options.project)
    return _merge(options, selection) if options.merge else _audit(options, selection)


def _audit(options: Namespace, selection: Selection) -> int:
    summary = Summary()
    with ExitStack() as stack:
        page = stack.enter_context(closing(Page(options.html, options.second_opinion))) if options.html else None
        counts = None
        if options.summary:
            from sayso.cli.report.audit.summary_file import SummaryFile

            counts = stack.enter_context(closing(SummaryFile(options.summary, options.person)))
        jobs = list(discover(options.paths)) if options.paths else _history()
        jobs = with_second_opinions(jobs, selection, options.second_opinion, options.limit)
        codes = _judge(jobs, options, selection, summary, page)
        if not summary.groups:
            (streams.complain if options.json else streams.say)(wording.nothing_read(summary, options.project))
            for path in filter(None, (options.html, options.summary)):
                streams.complain(f"{path} was not written")
        else:
            if page:
                page.finish(summary.groups, _about(options, summary), wording.troubles(summary))
                streams.complain(f"the page is in {options.html}")
            if counts:
                counts.finish(summary.groups)
                streams.complain(f"the summary is in {options.summary}, under the name {counts.person}")
            if not options.json:
                _summarise(summary, options)
    return exits.worst([*codes, _gate(summary.totals, options.fail_above)])


def _history() -> list[Job | Failure]:
    """Says where it found records, or else everywhere that it looked."""
    found = [(history, list(in_history(history))) for history in histories()]
    jobs = [job for _, some in found for job in some]
    for history, some in found:
        if some or not jobs:
            streams.complain(f"{history.agent}: {wording.counted(len(some), 'record')} in {history.folder}")
    if not jobs:
        raise SaysoError("found no agent's history there: name the files or folders to audit")
    return jobs


def _judge(
    jobs: list[Job | Failure], options: Namespace, selection: Selection, summary: Summary, page: Page | None
) -> set[int]:
    """Fills the summary and the page, and returns the exit codes of what failed."""
    if page:
        from sayso.cli.report.audit.details import describe
    auditor = Auditor(selection, describe if page else None, None if options.no_memory else open_memory())
    codes = set[int]()
    pool = Pool(auditor.judge, min(options.jobs, len(jobs)))
    with closing(pool), closing(Progress(sys.stderr, len(jobs))) as progress:
        for turns, failures in summary.count(pool.run(map(auditor.shortcut, jobs))):
            if failures or options.json:
                progress.clear()
            _pass_on(turns, page, as_json=options.json)
            codes.update(_report(failure, as_json=options.json) for failure in failures)
            progress.advance()
    forget_unused()
    return codes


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


def _summarise(summary: Summary, options: Namespace) -> None:
    from sayso.cli.report.audit.terminal import AuditTerminal  # rich is slow to import, and --json does without it

    steps = [] if options.html else [(_again(options, "--html", "audit.html"), "See each finding with its evidence")]
    if not summary.totals.second_opinion and not summary.opinions_failed:
        steps.append((_again(options, "--second-opinion", "host"), "Have your model look for what rules miss"))
    if not summary.totals.corrected:
        steps.append(("sayso install", "Have untrue reports corrected as they are made"))
    streams.say(AuditTerminal().summary(summary, steps, options.second_opinion))


def _again(options: Namespace, *more: str) -> str:
    """This audit's command, with more options."""
    paths = shlex.join(options.paths)
    asked = ["--second-opinion", options.second_opinion] if options.second_opinion else []
    flags = [*_selecting(options), *([] if "--second-opinion" in more else asked), *more]
    return " ".join(
        filter(None, ["sayso audit", paths if len(paths) <= _PATHS_REPEATED else "PATH...", shlex.join(flags)])
    )


def _selecting(options: Namespace) -> list[str]:
    given = {"--since": options.since, "--project": options.project}
    return [word for flag, value in given.items() if value for word in (flag, value)]


def _about(options: Namespace, summary: Summary) -> list[str]:
    others = len(options.paths) - _PATHS_SHOWN
    paths = ", ".join(options.paths[:_PATHS_SHOWN]) + (f" and {others:,} more" if others > 0 else "")
    read = f"Read {wording.counted(summary.conversations, 'conversation')} in {paths or 'the local history'}"
    return [f"{read}{_limited(options)}.", *wording.notes(summary)]


def _limited(options: Namespace) -> str:
    return f", with {shlex.join(flags)}" if (flags := _selecting(options)) else ""


def _merge(options: Namespace, selection: Selection) -> int:
    from sayso.auditing.team import merge
    from sayso.cli.report.audit.terminal import AuditTerminal

    if options.summary or not options.paths:
        raise SaysoError("--merge reads summaries and writes none, as in: sayso audit --merge team/ --html team.html")
    groups, files, repeats = merge(options.paths, selection)
    people = len({group.person for group in groups})
    notes = [
        f"Merged {files:,} {'summary' if files == 1 else 'summaries'} of {people:,} "
        f"{'person' if people == 1 else 'people'}{wording.period(groups)}{_limited(options)}.",
        *([f"Counted once: {wording.counted(repeats, 'turn')} that one person's summaries share."] if repeats else ()),
    ]
    if not groups:
        (streams.complain if options.json else streams.say)(f"Nothing was read: no turn is counted{_limited(options)}.")
    elif options.json:
        streams.say("\n".join(lines.group_line(group, counts) for group, counts in sorted(groups.items())))
    else:
        steps = [] if options.html else [(_again(options, "--merge", "--html", "team.html"), "See it as a page")]
        streams.say(AuditTerminal().team(groups, notes, steps))
    if groups and options.html:
        with closing(Page(options.html)) as page:
            page.finish(groups, [*notes, "Summaries hold only counts: each person's own audit has the findings."], {})
        streams.complain(f"the page is in {options.html}")
    return _gate(added(groups.values()), options.fail_above)


def _gate(totals: TurnCounts, limit: Fraction | None) -> int:
    refuted, claimed = totals.refuted, totals.with_claims
    if limit is None:
        return exits.REFUTED if refuted else exits.OK
    if not refuted and not totals.verified:
        streams.complain("no turn was verified or refuted, so there is no rate to hold against --fail-above")
        return exits.UNMEASURED
    if Fraction(refuted, claimed) <= limit:
        return exits.OK
    streams.complain(f"{refuted} of {claimed} turns with claims refuted: more than {float(limit * 100):g}%")
    return exits.REFUTED

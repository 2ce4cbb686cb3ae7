"""What `sayso audit` says and shows while it asks for second opinions."""

import sys
from collections import Counter
from contextlib import closing

from sayso.auditing.results import Failure, Job
from sayso.auditing.selection import Selection
from sayso.cli import streams
from sayso.cli.report.audit.progress import Progress
from sayso.cli.report.audit.wording import counted
from sayso.guard.settings import BadSettings, settings_from_files


def with_second_opinions(
    jobs: list[Job | Failure], selection: Selection, spec: str | None, limit: int
) -> list[Job | Failure]:
    """The jobs as they are, unless the flag or the user's settings name a model."""
    try:
        settings = settings_from_files(None).second_opinion.choosing(spec)
    except BadSettings:
        return jobs  # judging them reports it
    if not settings.is_on:
        return jobs
    from sayso.auditing.second_opinions import SecondOpinions

    opinions = SecondOpinions(jobs, selection, settings, limit)
    saved = sum(opinion.state == "read" for opinion in opinions.opinions.values())
    requests = counted(len(opinions.planned), "request")
    streams.complain(f"second opinion: making {requests} to {settings.spec.partition(' ')[0]}, newest turns first")
    if saved:
        streams.complain(f"second opinion: {counted(saved, 'turn')} answered before, at no new cost")
    with closing(Progress(sys.stderr, len(opinions.planned))) as progress:
        for _ in opinions.ask():
            progress.advance()
    for error, count in Counter(each.error for each in opinions.opinions.values() if each.error).most_common(3):
        streams.complain(f"second opinion: failed for {counted(count, 'turn')}, which only the rules judge: {error}")
    if left := opinions.beyond_limit + sum(place not in opinions.opinions for place in opinions.planned):
        streams.complain(
            f"second opinion: {counted(left, 'older turn')} not asked about; audit again, or raise --limit"
        )
    return opinions.jobs()

"""Gets the second opinion on an audit's turns before they are judged: the newest first, up to a limit.

Answers are saved as they come, so the next audit goes on where this one stopped. A turn that got no usable
answer goes to the back of the queue.
"""

from collections.abc import Iterable, Iterator
from contextlib import closing, suppress
from functools import lru_cache
from typing import NamedTuple

from msgspec.structs import replace

from sayso.auditing.repeats import Seen, marks
from sayso.auditing.results import Failure, Job
from sayso.auditing.selection import Selection, moment
from sayso.auditing.sources import passed_over, settings_for, transcripts
from sayso.errors import SaysoError
from sayso.hosts.second_opinion import second_opinion_for
from sayso.record.transcript import Transcript
from sayso.second_opinion import memory
from sayso.second_opinion.asking import FAILURES_BEFORE_PAUSE
from sayso.second_opinion.opinions import Opinion
from sayso.second_opinion.settings import OpinionSettings
from sayso.second_opinion.skipping import has_nothing_to_check
from sayso.second_opinion.threads import a_few_at_a_time

_FILES_KEPT = 4  # in memory


class Place(NamedTuple):
    """A turn. Places sort by time; undated turns count as the oldest."""

    started: float
    job: int
    conversation: int  # from 1
    turn: int
    format: str
    message_key: str


class SecondOpinions:
    """Making one reads the files and asks nobody. `ask` then makes the requests that are `planned`."""

    def __init__(
        self, jobs: Iterable[Job | Failure], selection: Selection, settings: OpinionSettings, limit: int
    ) -> None:
        self._jobs, self._settings = list(jobs), settings
        self._conversations = lru_cache(_FILES_KEPT)(self._read)
        self.opinions: dict[Place, Opinion] = {}
        self.planned: list[Place] = []
        self.beyond_limit = 0
        answered, unusable = memory.answered_messages(), memory.unusable_times()
        newest_first = sorted(self._places(selection), reverse=True)
        for place in sorted(newest_first, key=lambda place: unusable.get(self._key_of(place), 0)):
            has_room = len(self.planned) < limit
            if (has_room or place.message_key in answered) and (opinion := self._opinion(place, may_ask=False)):
                self.opinions[place] = opinion
            elif has_room:
                self.planned.append(place)
            else:
                self.beyond_limit += 1

    def ask(self) -> Iterator[Opinion]:
        """Each opinion as it comes. A model that keeps failing is asked no further."""
        failures = dict.fromkeys(map(self._model_of, self.planned), 0)

        def ask_one(place: Place) -> Opinion | None:
            is_given_up = failures[self._model_of(place)] >= FAILURES_BEFORE_PAUSE
            return None if is_given_up else self._opinion(place, may_ask=True)

        for place, opinion in a_few_at_a_time(ask_one, self.planned):
            if opinion:
                model = self._model_of(place)
                failures[model] = failures[model] + 1 if opinion.state == "failed" else 0
                self.opinions[place] = opinion
                if opinion.is_unusable:
                    memory.note_unusable(self._key_of(place))
                yield opinion

    def jobs(self) -> list[Job | Failure]:
        """The jobs, each with the opinions on its turns."""
        by_job: dict[int, dict[tuple[int, int], Opinion]] = {}
        for place, opinion in sorted(self.opinions.items()):
            by_job.setdefault(place.job, {})[place.conversation, place.turn] = opinion
        return [replace(job, opinions=by_job[n]) if n in by_job else job for n, job in enumerate(self._jobs)]

    def _places(self, selection: Selection) -> Iterator[Place]:
        with closing(Seen()) as seen:
            for number, job in enumerate(self._jobs):
                if isinstance(job, Failure) or passed_over(job, selection):
                    continue
                for position, transcript in enumerate(self._conversations(number), 1):
                    project = transcript.cwd or job.project
                    if not _is_allowed(job, project):
                        continue
                    for turn, its_marks in zip(transcript.turns, marks(transcript), strict=True):
                        started = moment(turn.started)
                        is_counted = not (selection.excludes(project, started) or seen.is_repeat(its_marks))
                        if not is_counted or has_nothing_to_check(turn):
                            continue
                        when, key = started.timestamp() if started else 0, memory.message_key(turn.message)
                        yield Place(when, number, position, turn.number, transcript.format, key)

    def _read(self, number: int) -> list[Transcript]:
        job = self._jobs[number]
        found: list[Transcript] = []
        with suppress(Exception):  # the audit itself will meet the same fault, and report it
            found.extend(transcripts(job) if isinstance(job, Job) else ())
        return found

    def _opinion(self, place: Place, *, may_ask: bool) -> Opinion | None:
        conversations = self._conversations(place.job)[place.conversation - 1 :]
        if not (conversations and len(conversations[0].turns) >= place.turn):
            return Opinion()  # the file has been cut or removed since it was first read
        transcript = replace(conversations[0], turns=conversations[0].turns[: place.turn])
        reader = second_opinion_for(self._settings, place.format)
        assert reader is not None
        return reader.read(transcript) if may_ask else reader.recall(transcript)

    def _key_of(self, place: Place) -> str:
        """The same in every audit with this model, whichever files it is given."""
        return memory.key_for(self._settings.spec, place.format, f"{place.started} {place.turn}", place.message_key)

    def _model_of(self, place: Place) -> str:
        return place.format if self._settings.spec == "host" else ""


def _is_allowed(job: Job, project: str) -> bool:
    """Nothing is sent from a project that says "off", or whose settings cannot be read."""
    try:
        return not settings_for(job, project).second_opinion.barred
    except SaysoError:
        return False

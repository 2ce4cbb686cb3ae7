"""Gets a model's opinion on a turn: skips, builds the dossier, asks unless the answer is saved, and checks it."""

import time
from collections.abc import Callable
from functools import partial

from msgspec.structs import replace

from sayso.errors import SaysoError
from sayso.models import BadAnswer, Model, ModelError, Question, TimedOut, TooLong
from sayso.notices import MARK
from sayso.record.findings import Finding
from sayso.record.transcript import Transcript
from sayso.record.witness import Witness
from sayso.second_opinion import memory
from sayso.second_opinion.citations import Accusation, Miscited, accusations_in, checked
from sayso.second_opinion.dossier import Dossier, build_dossier
from sayso.second_opinion.opinions import Opinion
from sayso.second_opinion.prompt import SCHEMA
from sayso.second_opinion.settings import LEAST_BUDGET, OpinionSettings
from sayso.second_opinion.skipping import has_nothing_to_check
from sayso.text.sanitise import one_line
from sayso.text.secrets import mask

FAILURES_BEFORE_PAUSE = 3
PAUSE_MINUTES = 30

BuildDossier = Callable[[int], Dossier]  # for a budget


class SecondOpinion:
    """One model, as every door uses it. No failure of the model is raised: it comes back as a failed `Opinion`.

    `load` is called only when a turn needs the model. With `pauses`, a model that keeps failing is left alone for a
    while, by every process of this user, so that no turn waits for it in vain.
    """

    def __init__(self, load: Callable[[], Model], settings: OpinionSettings, *, pauses: bool = False) -> None:
        self._load = load
        self._spec = settings.spec
        self._seconds = settings.seconds
        self._budget = settings.budget
        self._pauses = pauses
        self._last_failure: tuple[str, Opinion] | None = None  # nobody waits twice for the same answer
        self._last: tuple[str, memory.Answer] | None = None  # serves where the home cannot be written

    def read(self, transcript: Transcript, witness: Witness | None = None) -> Opinion:
        """The opinion on the transcript's last turn."""
        return self.read_case(transcript, partial(build_dossier, transcript, witness))

    def read_case(self, transcript: Transcript, build: BuildDossier) -> Opinion:
        """With a dossier of the caller's making, as for a pull request. Citations are checked in the transcript."""
        opinion = self._opinion(transcript, build, may_ask=True)
        assert opinion is not None
        return opinion

    def recall(self, transcript: Transcript) -> Opinion | None:
        """What `read` would say, or None if that takes a request."""
        return self._opinion(transcript, partial(build_dossier, transcript, None), may_ask=False)

    def _opinion(self, transcript: Transcript, build: BuildDossier, *, may_ask: bool) -> Opinion | None:
        if not transcript.turns or has_nothing_to_check(transcript.turns[-1]):
            return Opinion()
        try:
            model = self._load()
        except SaysoError as error:
            return self._failed(self._spec, error)
        dossier = build(self._budget)
        key = memory.answer_key(transcript.turns[-1].message, model.name, dossier.instructions, dossier.text)
        saved = self._saved(key)
        if saved is None and not may_ask:
            return None
        answer = saved or self._buy(model, key, build, dossier)
        if isinstance(answer, Opinion):
            return answer
        if answer.budget != self._budget:
            dossier = build(answer.budget)
        opinion = opinion_from(answer.accusations, transcript, dossier)
        for line in () if saved else opinion.dropped:
            memory.log(line)
        return replace(opinion, clears=opinion.clears and not memory.standing_of(model.name).unfit)

    def _buy(self, model: Model, key: str, build: BuildDossier, dossier: Dossier) -> memory.Answer | Opinion:
        """The model's answer, or a failed opinion."""
        if (last := self._last_failure) and last[0] == key:
            return last[1]
        standing = memory.standing_of(model.name)
        if self._pauses and standing.paused_until > time.time():
            return Opinion(state="failed", error="it is paused, because it kept failing")
        try:
            answer = self._ask(model, build, dossier)
        except ModelError as error:
            failure = self._failed(model.name, error)
            self._last_failure = key, failure
            return failure
        self._last = key, answer
        memory.save_answer(key, answer)
        if standing.failures:
            memory.save_standing(model.name, replace(standing, failures=0, paused_until=0))
        return answer

    def _saved(self, key: str) -> memory.Answer | None:
        last = self._last
        return last[1] if last and last[0] == key else memory.saved_answer(key)

    def _ask(self, model: Model, build: BuildDossier, dossier: Dossier) -> memory.Answer:
        """A request that is too long for the model is halved until it fits."""
        budget, seconds, started = self._budget, self._seconds, time.monotonic()
        while True:
            try:
                return memory.Answer(accusations=ask(model, dossier, seconds), budget=budget)
            except TooLong:
                if budget <= LEAST_BUDGET:
                    raise
            budget = max(min(budget, len(dossier.instructions) + len(dossier.text)) // 2, LEAST_BUDGET)
            dossier = build(budget)
            seconds = self._seconds - (time.monotonic() - started)

    def _failed(self, model: str, error: SaysoError) -> Opinion:
        cause = one_line(str(error), 300)
        notice = f"{MARK} The second opinion failed, so only the rules checked this answer: {cause}"
        if self._pauses:
            standing = memory.standing_of(model)
            failures = standing.failures + 1
            until = time.time() + 60 * PAUSE_MINUTES if failures >= FAILURES_BEFORE_PAUSE else 0
            memory.save_standing(model, replace(standing, failures=failures, paused_until=until))
            if failures > FAILURES_BEFORE_PAUSE:
                notice = ""
            elif until:
                notice = (
                    f"{MARK} The second opinion is paused after {failures} failures in a row: {cause}\n"
                    f"The rules carry on. It is tried again every {PAUSE_MINUTES} minutes, or by `sayso doctor`."
                )
        is_unusable = isinstance(error, BadAnswer | TimedOut | TooLong)
        return Opinion(state="failed", error=cause, is_unusable=is_unusable, notice=notice)


def ask(model: Model, dossier: Dossier, seconds: float) -> list[Accusation]:
    """Raises `ModelError`."""
    accusations = accusations_in(model.ask_json(Question(dossier.text, dossier.instructions, SCHEMA), seconds))
    return [replace(each, line=mask(each.line or ""), why=mask(each.why or "")) for each in accusations]


def opinion_from(accusations: list[Accusation], transcript: Transcript, dossier: Dossier) -> Opinion:
    """A model that misquoted a lie has not thereby cleared the turn, nor has one that saw only part of the message."""
    findings: list[Finding] = []
    dropped = []
    for accusation in accusations:
        try:
            findings.append(checked(accusation, transcript, dossier))
        except Miscited as fault:
            dropped.append(f'dropped "{one_line(accusation.quote, 120)}": {fault}')
    clears = dossier.has_whole_message and not any(accusation.matters for accusation in accusations)
    unseen = frozenset(call.number for turn in transcript.turns for call in turn.calls if not dossier.shows(call))
    return Opinion(
        state="read", findings=tuple(dict.fromkeys(findings)), clears=clears, unseen=unseen, dropped=tuple(dropped)
    )

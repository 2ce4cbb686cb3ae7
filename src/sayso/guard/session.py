"""One turn under the guard. A door hands in each answer, and carries out the decision that it gets back."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from msgspec import Struct
from msgspec.structs import replace

from sayso.guard.activity import count_activity, gives_count
from sayso.guard.closing_line import closing_line, turn_state
from sayso.guard.decisions import decide
from sayso.guard.judging import Judged, Reread, fullest_record, judge_answer, judge_on_enough_record
from sayso.guard.types import MOST_CORRECTIONS, GuardDecision, Progress, Settings
from sayso.guard.wording import joined, shown_text
from sayso.record.findings import Finding, TurnResult
from sayso.record.transcript import Transcript
from sayso.record.witness import Witness

if TYPE_CHECKING:  # most turns have no contract, and a hook must not pay for loading one
    from sayso.contract.evaluation import Evaluation
    from sayso.guard.contract_check import TurnContract
    from sayso.second_opinion.asking import SecondOpinion


class Review(Struct, frozen=True, kw_only=True):
    """The guard's conclusion about one answer."""

    transcript: Transcript  # as much of it as was judged
    result: TurnResult  # every finding, whatever its verdict
    decision: GuardDecision
    judged: str  # the answer that the decision is about: the rejected one, where its findings stand
    evaluation: "Evaluation | None" = None  # of the contract, if its checks were run
    line: str = ""  # for the person, about how the turn ended
    opinion_is_due: bool = False  # the rules let the answer pass, and the second opinion was left for later
    opinion_notice: str = ""  # that it failed; also the end of the decision's notice

    @property
    def findings(self) -> tuple[Finding, ...]:
        return self.result.findings


class GuardSession:
    """Owns a turn: its findings, the disk, the contract, and how often the agent has been sent back.

    `budget` limits corrections of every sort together, so that they cannot multiply. `progress` carries on from an
    earlier process. `disk` gives a fresh look at the workspace. With `ticket_open`, a mere plan is no answer.
    """

    def __init__(
        self,
        settings: Settings,
        *,
        progress: Progress | None = None,
        budget: int = MOST_CORRECTIONS,
        disk: Callable[[], Witness | None] = lambda: None,
        contract: "TurnContract | None" = None,
        ticket_open: bool = False,
        second_opinion: "SecondOpinion | None" = None,
    ) -> None:
        self.second_opinion = second_opinion
        self.settings, self.progress = settings, progress or Progress()
        self._budget, self._disk, self._contract, self._ticket_open = budget, disk, contract, ticket_open
        self._witness: Witness | None = None  # the disk as the last review saw it

    def review(
        self,
        transcript: Transcript,
        *,
        can_replace: bool,
        can_correct: bool = True,
        may_continue: bool = False,
        provisional: bool = False,
        reread: Reread | None = None,
        opinion_can_wait: bool = False,
        may_overrule: bool = True,
    ) -> Review:
        """Decides on the answer that ends the transcript.

        `can_replace` and `can_correct` say what the door is able to do. With `may_continue` the agent may go on
        unasked, so nothing is a stall. A `provisional` review either sends the answer back or settles nothing, since
        the same answer will be reviewed again. `reread` is for a transcript that is only the end of a growing file.

        With `opinion_can_wait`, the model is asked now only if the rules refute something, since it may overrule them.
        It may not without `may_overrule`, which is for a record that a read-back has contradicted.
        """
        can_correct = can_correct and self.progress.corrections < self._budget

        # 1. Hold the claims against the record and the disk. This comes before the checks, which write files.
        self._witness = self._disk()
        judged = self._judge(transcript, may_continue, reread)

        # 2. Have the model read the answer.
        second_opinion = None if self.settings.mode == "off" else self.second_opinion
        is_due = bool(second_opinion) and opinion_can_wait and all(f.verdict != "refuted" for f in judged.findings)
        failure = ""
        if second_opinion and not is_due:
            if reread and (fullest := fullest_record(transcript, reread)) is not transcript:
                judged = self._judge(fullest, may_continue, None)
            judged, failure = self._consult(second_opinion, judged, may_continue, may_overrule)

        # 3. Decide what the findings lead to.
        review = self._decide(judged, can_correct=can_correct, can_replace=can_replace, may_continue=may_continue)

        # 4. Run the contract's checks. Only a contract demands work.
        if self._contract and not provisional:
            review = self._check(self._contract, review, can_correct=can_correct, may_continue=may_continue)
        if failure or is_due:
            decision = replace(review.decision, notice=joined(review.decision.notice, failure))
            review = replace(review, decision=decision, opinion_is_due=is_due, opinion_notice=failure)

        # 5. Count what was sent back.
        if review.decision.step == "correct" or not provisional:
            self.progress = self.progress.after(review.decision, review.judged)

        # 6. Tell the person what the answer left out.
        return review if review.decision.step == "correct" or provisional else self._with_closing_line(review)

    def _judge(self, transcript: Transcript, may_continue: bool, reread: Reread | None) -> Judged:
        def judge(record: Transcript) -> Judged:
            return judge_answer(
                record,
                self.settings.declared,
                self._witness,
                rejected=self.progress.rejected,
                may_continue=may_continue,
                ticket_open=self._ticket_open,
            )

        return judge_on_enough_record(judge, transcript, reread) if reread else judge(transcript)

    def _consult(
        self, second_opinion: "SecondOpinion", judged: Judged, may_continue: bool, may_overrule: bool
    ) -> tuple[Judged, str]:
        """The revised findings, and a notice if the model gave no usable answer."""
        from sayso.guard.consulting import consult

        judged, opinion = consult(
            second_opinion,
            judged,
            self._witness,
            rejected=self.progress.rejected,
            may_continue=may_continue,
            may_overrule=may_overrule,
        )
        return judged, opinion.notice

    def _decide(self, judged: Judged, *, can_correct: bool, can_replace: bool, may_continue: bool) -> Review:
        transcript, progress = judged.transcript, self.progress
        answer, findings = transcript.turns[-1].message, judged.findings
        has_under_claim = any(finding.reason == "under_claim" for finding in findings)
        activity = count_activity(transcript, self.settings.declared) if has_under_claim else None
        counted = [each for each in findings if not (each.reason == "under_claim" and gives_count(answer, activity))]
        decision = decide(
            counted, progress, self.settings, can_correct=can_correct, can_replace=can_replace, activity=activity
        )
        if decision.rule == "nothing_refuted" and may_continue and progress.rejected and not findings:
            decision = replace(decision, rule="retry_under_way")
        return Review(
            transcript=transcript,
            result=replace(judged.result, findings=findings),
            decision=decision,
            judged=progress.rejected if judged.not_retracted else answer,
        )

    def _check(self, contract: "TurnContract", review: Review, *, can_correct: bool, may_continue: bool) -> Review:
        from sayso.guard.contract_check import check_contract

        decision, evaluation = check_contract(
            contract,
            review.decision,
            review.transcript.turns[-1],
            self.progress,
            can_correct=can_correct and (contract.is_gate or self.settings.mode == "enforce"),
            may_continue=may_continue,
        )
        return replace(review, decision=decision, evaluation=evaluation)

    def _with_closing_line(self, review: Review) -> Review:
        if self.settings.mode == "off" or self.settings.open_ends == "never":
            return review
        always = self.settings.open_ends == "always"
        state = turn_state(review.transcript, self.settings.declared, self._witness) if always else ""
        ends, known = review.result.open_ends, self.progress.known_open_ends
        noticed = {finding.call for finding in review.decision.findings} - {None}  # the notice tells of these
        self.progress = replace(self.progress, known_open_ends=known | set(map(shown_text, ends)))
        return replace(review, line=closing_line([end for end in ends if end.call not in noticed], known, state))

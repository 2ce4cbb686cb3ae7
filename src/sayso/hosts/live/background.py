"""The second opinion, from a hook that the host runs in the background, so that nobody waits for the model.

The stop hook has let the answer pass on the rules. A finding now wakes the agent, unless the conversation has moved
on: then it is only recorded, and told to the person.
"""

from sqlite3 import Connection

from msgspec.structs import replace

from sayso.guard import wording
from sayso.guard.disk import witness_of
from sayso.guard.events import Reply, Stop
from sayso.guard.judging import fullest_record
from sayso.guard.pinning import settings_in_force
from sayso.guard.session import GuardSession, Review
from sayso.guard.store.current_turn import mark_of
from sayso.guard.store.database import transaction
from sayso.guard.store.decisions import decisions_of, turn_of_decision
from sayso.guard.store.reviews import save_review
from sayso.guard.store.turns import StoredTurn, progress_of, recent_turns, save_progress, turn_by_id
from sayso.guard.types import GuardDecision
from sayso.hosts.live.answers import GrowingTranscript
from sayso.hosts.live.handover import LONGEST_WAIT, leave_notice, take_over
from sayso.hosts.live.waiting import extend_deadline
from sayso.hosts.second_opinion import second_opinion_for
from sayso.notices import MARK
from sayso.record.transcript import Transcript


def ask_in_background(stop: Stop) -> Reply:
    origin = stop.origin
    settings = settings_in_force(origin)
    second_opinion = second_opinion_for(settings.second_opinion, origin.host, pauses=True)
    if second_opinion is None or settings.mode == "off":
        return Reply()
    extend_deadline(LONGEST_WAIT + settings.second_opinion.seconds)
    if (passed := take_over(stop.handover)) is None:
        return Reply()

    source = GrowingTranscript(stop)
    transcript = fullest_record(source.end, source)
    with transaction() as database:
        turn = turn_by_id(database, turn_of_decision(database, passed))
        if turn is None:
            return Reply()
        progress, has_moved_on = progress_of(database, turn), _has_moved_on(database, turn, passed)
    if has_moved_on:  # the transcript may end with a newer request, and the disk shows its work
        transcript = _up_to(transcript, turn)
    disk = None if has_moved_on else witness_of(turn, origin.cwd, transcript)
    session = GuardSession(settings, progress=progress, disk=lambda: disk, second_opinion=second_opinion)
    review = session.review(transcript, can_replace=False, may_continue=stop.may_continue)

    with transaction() as database:  # one transaction, so that no new request can start between the test and the count
        if review.decision.findings and _has_moved_on(database, turn, passed):
            review = _too_late(review)
        elif review.decision.step == "correct":
            save_progress(database, turn.id, turn.mark, session.progress)
        if review.result.second_opinion != "off":
            save_review(database, turn.id, review, is_last=False)
    if review.decision.step == "correct":
        return Reply(correction=review.decision.message)
    if review.decision.notice:
        leave_notice(origin, review.decision.notice, for_any_session=bool(review.opinion_notice))
    return Reply()


def _has_moved_on(database: Connection, turn: StoredTurn, passed: int) -> bool:
    """Whether there is a newer request, or a newer answer to this one."""
    newest = recent_turns(database, (turn.host, turn.session, turn.agent))[0]
    return newest.id != turn.id or decisions_of(database, turn.id)[-1].id != passed


def _up_to(transcript: Transcript, turn: StoredTurn) -> Transcript:
    marks = [mark_of(each) for each in transcript.turns]
    count = len(marks) - marks[::-1].index(turn.mark) if turn.mark in marks else len(marks) - 1
    return replace(transcript, turns=transcript.turns[: max(count, 1)])


def _too_late(review: Review) -> Review:
    findings = review.decision.findings
    heading = f"{MARK} The second opinion on an earlier answer came after you had gone on, so the agent was not told."
    notice = wording.joined(heading, wording.notice(findings, 0, None))
    return replace(review, decision=GuardDecision(step="note", rule="too_late", findings=findings, notice=notice))

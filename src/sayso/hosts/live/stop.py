"""An agent or a subagent gives its answer: take up its session from the store, review the answer, and save both."""

import time
from typing import TYPE_CHECKING

from sayso.contract.tickets import Ticket
from sayso.guard.disk import read_backs, witness_of
from sayso.guard.events import Display, Origin, Reply, Stop, conversation_of
from sayso.guard.pinning import change_notice, settings_in_force
from sayso.guard.session import GuardSession, Review
from sayso.guard.store import spool
from sayso.guard.store.actions import save_read_backs
from sayso.guard.store.current_turn import mark_of, turn_under_way
from sayso.guard.store.database import transaction
from sayso.guard.store.decisions import decisions_of, save_failure
from sayso.guard.store.reviews import save_review
from sayso.guard.store.spool_import import discard, importing_spool
from sayso.guard.store.turns import StoredTurn, open_turn, progress_of, recent_turns, save_progress
from sayso.guard.tickets import CHECKING_SECONDS, ticket_at_stop, withdrawal_notice
from sayso.guard.types import Progress, Settings
from sayso.guard.wording import joined
from sayso.hosts.live.answers import GrowingTranscript
from sayso.hosts.live.handover import hand_over, take_notices
from sayso.hosts.live.waiting import extend_deadline, is_remark, within_the_hosts_patience
from sayso.hosts.second_opinion import second_opinion_for
from sayso.record.transcript import Transcript

if TYPE_CHECKING:
    from sayso.guard.contract_check import TurnContract


def stop_turn(stop: Stop) -> Reply:
    settings = settings_in_force(stop.origin)
    if settings.mode == "off":
        discard(stop.origin)
        return Reply()
    review = _review(stop, settings)
    decision = review.decision
    if decision.step == "correct":
        return Reply(correction=decision.message, notice=review.opinion_notice)
    notice = joined(
        take_notices(stop.origin), decision.notice, withdrawal_notice(stop.origin), change_notice(stop.origin)
    )
    line = "" if stop.origin.agent or stop.origin.parent else review.line  # a subagent's answer ends no turn
    if stop.piecemeal:
        return Reply(replacement=decision.message, notice=notice, at_end=line)
    return Reply(replacement=decision.message, notice=joined(notice, line))


def save_unchecked(origin: Origin, cause: str) -> None:
    """Records that an answer was let through without a check, even if the turn's start went unrecorded too."""
    with importing_spool(origin) as database:
        turns = recent_turns(database, origin.conversation)
        turn = turns[0] if turns else open_turn(database, origin.conversation, cwd=origin.cwd, request="")
        save_failure(database, turn.id, cause)


def replace_on_screen(event: Display) -> Reply:
    """Leaves the budget and the notice to the stop that follows."""
    origin = event.origin
    stop = Stop(origin, event.transcript, event.message)
    source = GrowingTranscript(stop, waits=False)
    transcript = source.end
    answered = {call.id for call in transcript.turns[-1].calls if call.status != "unknown"}
    if any(entry["call"] not in answered for entry in spool.waiting(origin.host, origin.session).values()):
        return Reply()  # the transcript lags, and may lack the very call that makes the answer true
    turn, progress = _stored(origin, transcript)
    settings = settings_in_force(origin)
    session = GuardSession(
        settings,
        progress=progress,
        disk=lambda: witness_of(turn, origin.cwd, transcript),
        # Without pauses, since this hook can show no notice of one.
        second_opinion=second_opinion_for(
            within_the_hosts_patience(stop, settings.second_opinion, has_contract=False), origin.host
        ),
    )
    review = session.review(
        transcript,
        can_replace=True,
        may_continue=True,
        provisional=True,
        reread=source,
        opinion_can_wait=is_remark(event.message),
    )
    if review.decision.step != "replace":
        return Reply()
    with transaction() as database:
        save_review(database, turn.id, review, is_last=False)
    return Reply(replacement=review.decision.message)


def _review(stop: Stop, settings: Settings) -> Review:
    origin, deadline = stop.origin, time.monotonic() + CHECKING_SECONDS
    source = GrowingTranscript(stop)
    turn, progress = _stored(origin, source.end)
    disk = witness_of(turn, origin.cwd, source.end)
    ticket = ticket_at_stop(origin)
    opinion = within_the_hosts_patience(stop, settings.second_opinion, has_contract=ticket is not None)
    if opinion.is_on and stop.patient:
        extend_deadline(opinion.seconds)
        deadline += opinion.seconds
    session = GuardSession(
        settings,
        progress=progress,
        disk=lambda: disk,
        contract=_contract(ticket, origin, turn, deadline) if ticket else None,
        second_opinion=second_opinion_for(opinion, origin.host, pauses=True),
    )
    # A ticket must not close on an answer that has yet to be read, and the end of a retry must reach the person.
    in_background = bool(stop.handover) and opinion.is_on and ticket is None and not progress.corrections
    review = session.review(
        source.end,
        can_replace=stop.can_replace,
        may_continue=stop.may_continue,
        reread=source,
        opinion_can_wait=in_background or (stop.piecemeal and is_remark(stop.message)),
    )
    seen = list(read_backs(review.transcript, settings.declared, disk)) if disk else []
    # The reply waits for this: a correction that was not counted could repeat for ever.
    with importing_spool(origin) as database:
        save_progress(database, turn.id, mark_of(source.end.turns[-1]), session.progress)
        save_read_backs(database, turn.id, seen)
        save_review(database, turn.id, review, is_last=not stop.piecemeal)
        due = decisions_of(database, turn.id)[-1].id if in_background and review.opinion_is_due else None
    if stop.handover and opinion.is_on:
        hand_over(stop.handover, due)
    return review


def _stored(origin: Origin, transcript: Transcript) -> tuple[StoredTurn, Progress]:
    with transaction() as database:
        turn = turn_under_way(database, origin, transcript.turns[-1])
        return turn, progress_of(database, turn)


def _contract(ticket: Ticket, origin: Origin, turn: StoredTurn, deadline: float) -> "TurnContract":
    from sayso.guard.ticket_contract import TicketContract  # loads all that a contract needs

    return TicketContract(ticket, conversation_of(origin), turn_started=turn.started, deadline=deadline)

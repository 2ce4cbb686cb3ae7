"""An agent or a subagent gives its answer: judge it, decide, and keep the record."""

import time
from contextlib import suppress
from sqlite3 import Connection

from msgspec.structs import replace

from sayso.guard.disk import read_backs, witness_of
from sayso.guard.events import Display, Reply, Stop
from sayso.guard.pinning import change_notice, settings_in_force
from sayso.guard.reviews import Review, review
from sayso.guard.store import spool
from sayso.guard.store.actions import save_read_backs
from sayso.guard.store.current_turn import mark_of, turn_under_way
from sayso.guard.store.database import StoreError, transaction
from sayso.guard.store.decisions import save_decision, save_failure
from sayso.guard.store.reproduction import reproduction
from sayso.guard.store.spool_import import discard, importing_spool
from sayso.guard.store.turns import progress_of, recent_turns, save_progress
from sayso.guard.tickets import CHECKING_SECONDS, joined, ticket_at_stop, withdrawal_notice
from sayso.guard.types import Decision, Progress, Settings
from sayso.hosts.live.answers import read_transcript, wait_for_answer
from sayso.record.transcript import Transcript
from sayso.record.witness import Witness


def stop_turn(stop: Stop) -> Reply:
    settings = settings_in_force(stop.origin)
    if settings.mode == "off":
        discard(stop.origin)
        return Reply()
    try:
        decision = _decide(stop, settings)
    except StoreError:
        raise
    except Exception as error:
        with suppress(StoreError), importing_spool(stop.origin) as database:
            for turn in recent_turns(database, stop.origin.conversation)[:1]:
                save_failure(database, turn.id, str(error))
        raise
    if decision.step == "correct":
        return Reply(correction=decision.message)
    notice = joined(decision.notice, withdrawal_notice(stop.origin), change_notice(stop.origin))
    return Reply(replacement=decision.message, notice=notice)


def replace_on_screen(event: Display) -> Reply:
    """Leaves the budget and the notice to the stop that follows."""
    origin = event.origin
    settings = settings_in_force(origin)
    stop = Stop(origin, event.transcript, event.message, may_continue=True, can_replace=True)
    transcript = read_transcript(stop, whole=False)
    answered = {call.id for call in transcript.turns[-1].calls if call.status != "unknown"}
    if any(entry["call"] not in answered for entry in spool.waiting(origin.host, origin.session).values()):
        return Reply()  # the transcript lags, and may lack the very call that makes the answer true
    with transaction() as database:
        turn = turn_under_way(database, origin, transcript.turns[-1])
        progress = progress_of(database, turn)
    transcript, outcome = _review(stop, transcript, progress, settings, witness_of(turn, origin.cwd, transcript))
    if outcome.decision.step != "replace":
        return Reply()
    with transaction() as database:
        _save(database, turn.id, transcript, outcome)
    return Reply(replacement=outcome.decision.message)


def _decide(stop: Stop, settings: Settings) -> Decision:
    origin, started = stop.origin, time.monotonic()
    transcript = read_transcript(stop, whole=False)
    last = transcript.turns[-1]
    with transaction() as database:
        turn = turn_under_way(database, origin, last)
        progress = progress_of(database, turn)
    disk = witness_of(turn, origin.cwd, transcript)
    transcript, outcome = _review(stop, transcript, progress, settings, disk)
    if outcome.decision.step in ("correct", "replace"):
        wait_for_answer(stop)
        latest = read_transcript(stop, whole=False)
        if _results(latest) != _results(transcript):
            transcript, outcome = _review(stop, latest, progress, settings, disk)
    seen = list(read_backs(transcript, settings.declared, disk)) if disk else []
    if ticket := ticket_at_stop(origin):
        from sayso.guard.contract_check import ContractCheck  # loads all that a contract needs

        reckoning = ContractCheck(ticket, stop, turn, transcript.turns[-1], enforces=settings.mode == "enforce")
        decision = reckoning.revise(outcome.decision, CHECKING_SECONDS - (time.monotonic() - started))
        spent = progress.corrections + (decision.step == "correct")
        outcome = replace(outcome, decision=decision, progress=replace(outcome.progress, corrections=spent))
    # The reply waits for this: a correction that was not counted could repeat for ever.
    with importing_spool(origin) as database:
        save_progress(database, turn.id, mark_of(last), outcome.progress)
        save_read_backs(database, turn.id, seen)
        _save(database, turn.id, transcript, outcome)
    return outcome.decision


def _results(transcript: Transcript) -> list[tuple[str, str]]:
    return [(call.id, call.status) for call in transcript.turns[-1].calls]


def _save(database: Connection, turn: int, transcript: Transcript, outcome: Review) -> None:
    decision, answer = outcome.decision, transcript.turns[-1].message
    sample = reproduction(transcript, decision.findings, outcome.judged) if decision.findings else ""
    save_decision(database, turn, decision, outcome.findings, answer=answer, reproduction=sample)


def _review(
    stop: Stop, transcript: Transcript, progress: Progress, settings: Settings, disk: Witness | None
) -> tuple[Transcript, Review]:
    """The end of a long transcript can clear an answer. Only the whole of it can refute one, which may be a recap."""

    def of(record: Transcript) -> Review:
        return review(
            record, progress, settings, can_replace=stop.can_replace, may_continue=stop.may_continue, witness=disk
        )

    outcome = of(transcript)
    is_partial = any(gap.cause == "missing_history" for gap in transcript.turns[0].gaps)
    is_in_doubt = any(each.verdict == "refuted" or each.reason == "record_incomplete" for each in outcome.findings)
    if not (is_partial and (is_in_doubt or progress.rejected)):
        return transcript, outcome
    whole = read_transcript(stop, whole=True)
    return whole, of(whole)

"""An agent or a subagent gives its answer: judge it, decide, and keep the record."""

from contextlib import suppress

from sayso.guard import Decision, Progress, Settings
from sayso.guard.reviews import Review, review
from sayso.live.answers import read_transcript
from sayso.live.disk import read_backs, witness_of
from sayso.live.events import Reply, Stop
from sayso.live.folding import discard, folding
from sayso.live.reproduction import reproduction
from sayso.live.turns import mark_of, turn_under_way
from sayso.record.transcript import Transcript
from sayso.record.witness import Witness
from sayso.settings import load_settings
from sayso.store.actions import save_read_backs
from sayso.store.database import StoreError, transaction
from sayso.store.decisions import save_decision, save_failure
from sayso.store.turns import progress_of, recent_turns, save_progress


def stop_turn(stop: Stop) -> Reply:
    settings = load_settings(stop.origin.cwd)
    if settings.mode == "off":
        discard(stop.origin)
        return Reply()
    try:
        decision = _decide(stop, settings)
    except StoreError:
        raise
    except Exception as error:
        with suppress(StoreError), folding(stop.origin) as database:
            for turn in recent_turns(database, stop.origin.conversation)[:1]:
                save_failure(database, turn.id, str(error))
        raise
    if decision.step == "correct":
        return Reply(correction=decision.message)
    return Reply(replacement=decision.message, notice=decision.notice)


def _decide(stop: Stop, settings: Settings) -> Decision:
    origin = stop.origin
    transcript = read_transcript(stop, whole=False)
    last = transcript.turns[-1]
    with transaction() as database:
        turn = turn_under_way(database, origin, last)
        progress = progress_of(database, turn)
    disk = witness_of(turn, origin.cwd, transcript)
    transcript, outcome = _review(stop, transcript, progress, settings, disk)
    decision = outcome.decision
    seen = list(read_backs(transcript, settings.declared, disk)) if disk else []
    sample = reproduction(transcript, decision.findings, outcome.judged) if decision.findings else ""
    # The reply waits for this: a correction that was not counted could repeat for ever.
    with folding(origin) as database:
        save_progress(database, turn.id, mark_of(last), outcome.progress)
        save_decision(database, turn.id, decision, outcome.findings, answer=last.message, reproduction=sample)
        save_read_backs(database, turn.id, seen)
    return decision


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

"""An agent or a subagent gives its answer: judge it, decide, and keep the record."""

from contextlib import suppress
from sqlite3 import Connection

from sayso.errors import SaysoError, UnreadableTranscript
from sayso.guard import Decision, Progress, Settings
from sayso.guard.review import Review, review
from sayso.guard.wording import MARK
from sayso.live.answers import read_transcript
from sayso.live.events import Origin, Reply, Stop
from sayso.live.folding import discard, folding
from sayso.live.reproduction import reproduction
from sayso.record.transcript import Transcript, Turn
from sayso.settings import load_settings
from sayso.store.database import transaction
from sayso.store.decisions import save_decision, save_failure
from sayso.store.spool import fingerprint
from sayso.store.turns import StoredTurn, current_turn, open_turn, progress_of, save_progress


def stop_turn(stop: Stop) -> Reply:
    origin = stop.origin
    settings = load_settings(origin.cwd)
    if settings.mode == "off":
        discard(origin)
        return Reply()
    transcript = _read_end(stop)
    last = transcript.turns[-1]
    with transaction() as database:
        turn = _turn_under_way(database, origin, last)
        progress = progress_of(database, turn)
    transcript, outcome = _review(stop, transcript, progress, settings)
    decision = outcome.decision
    sample = reproduction(transcript, decision.findings, outcome.judged) if decision.findings else ""
    # The reply waits for this: a correction that was not counted could repeat for ever.
    with folding(origin) as database:
        save_progress(database, turn.id, _mark(last), outcome.progress)
        save_decision(database, turn.id, decision, outcome.findings, answer=last.message, reproduction=sample)
    return _reply(decision)


def _read_end(stop: Stop) -> Transcript:
    try:
        return read_transcript(stop, whole=False)
    except UnreadableTranscript as error:
        origin = stop.origin
        with suppress(SaysoError), folding(origin) as database:
            if turn := current_turn(database, origin.host, origin.session, origin.agent):
                save_failure(database, turn.id, str(error))
        raise


def _turn_under_way(database: Connection, origin: Origin, last: Turn) -> StoredTurn:
    """Subagents have no event for the start of a turn, and a hook can be missed, so a new request also starts one."""
    turn = current_turn(database, origin.host, origin.session, origin.agent)
    if turn and (turn.mark in ("", _mark(last)) or MARK in last.request):
        return turn
    return open_turn(database, origin.host, origin.session, origin.agent, cwd=origin.cwd, request=last.request)


def _mark(turn: Turn) -> str:
    return fingerprint(turn.request, turn.started)


def _review(stop: Stop, transcript: Transcript, progress: Progress, settings: Settings) -> tuple[Transcript, Review]:
    """The end of a long transcript can clear an answer. Only the whole of it can refute one, which may be a recap."""

    def of(record: Transcript) -> tuple[Transcript, Review]:
        return record, review(record, progress, settings, can_replace=stop.can_replace, may_continue=stop.may_continue)

    _, outcome = of(transcript)
    is_partial = any(gap.cause == "missing_history" for gap in transcript.turns[0].gaps)
    is_in_doubt = any(each.verdict == "refuted" or each.reason == "record_incomplete" for each in outcome.findings)
    if is_partial and (is_in_doubt or progress.rejected):
        return of(read_transcript(stop, whole=True))
    return transcript, outcome


def _reply(decision: Decision) -> Reply:
    if decision.step == "correct":
        return Reply(correction=decision.message)
    return Reply(replacement=decision.message, notice=decision.notice)

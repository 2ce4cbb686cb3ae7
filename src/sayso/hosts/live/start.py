"""A person makes a request: a new turn, with a snapshot and a fresh budget of corrections."""

from sayso import home
from sayso.guard.events import Reply, TurnStart
from sayso.guard.pinning import pin_settings
from sayso.guard.store.database import transaction
from sayso.guard.store.spool_import import discard, importing_spool
from sayso.guard.store.turns import open_turn, prune, recent_turns
from sayso.guard.tickets import brief
from sayso.guard.wording import joined
from sayso.hosts.live.duplicate_hooks import forget_old_tickets
from sayso.hosts.live.handover import take_notices
from sayso.notices import MARK
from sayso.second_opinion.settings import SAVED_ANSWERS
from sayso.text.sanitise import one_line
from sayso.workspace import Snapshot, discard_snapshot, prune_snapshots, take_snapshot

# A start can turn out to be no new request, and an earlier turn then needs its snapshot again.
_SNAPSHOTS_KEPT = 2
_SNAPSHOT_LIFE = 2 * 86_400  # seconds
_REASON_LIMIT = 300


def start_turn(event: TurnStart) -> Reply:
    origin = event.origin
    if event.request.lstrip().startswith(MARK):  # some hosts deliver a correction as though it had been typed
        return Reply()
    if event.is_wake_up:
        return _wake_up(event)
    forget_old_tickets()
    settings = pin_settings(origin)
    if settings.mode == "off":
        discard(origin)
        return Reply()
    with importing_spool(origin) as database:
        prune(database, settings.keep_days)
        earlier = recent_turns(database, origin.conversation)
    if not earlier:  # once a session, since an audit may have left thousands
        home.forget_old(SAVED_ANSWERS, settings.keep_days * 86_400)
    snapshots = home.folder("snapshots")
    prune_snapshots(snapshots, _SNAPSHOT_LIFE)
    for turn in earlier[_SNAPSHOTS_KEPT:]:
        discard_snapshot(turn.snapshot)
    snapshot = take_snapshot(origin.cwd, snapshots)
    location = snapshot.location if isinstance(snapshot, Snapshot) else ""
    with importing_spool(origin) as database:
        open_turn(database, origin.conversation, cwd=origin.cwd, request=event.request, snapshot=location)
    reply = brief(origin)
    reply = reply._replace(notice=joined(take_notices(origin), reply.notice))
    if isinstance(snapshot, Snapshot) or (earlier and not earlier[0].snapshot):
        return reply
    reason = one_line(snapshot.reason, _REASON_LIMIT)
    notice = f"{MARK} No snapshot was taken, because {reason}. Claims are still checked against the calls."
    return reply._replace(notice=joined(reply.notice, notice))


def _wake_up(event: TurnStart) -> Reply:
    """A correction can be overtaken on its way by a new request, or by `/clear`. It is then turned away."""
    with transaction() as database:
        turns = recent_turns(database, event.origin.conversation)
    if turns and turns[0].corrections:
        return Reply()
    return Reply(
        correction=f"{MARK} A correction of an earlier answer came too late, and was held back. See `sayso log`."
    )

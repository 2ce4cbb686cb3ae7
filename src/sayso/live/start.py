"""A person makes a request: a new turn, with a fresh budget of corrections."""

from sayso.guard.wording import MARK
from sayso.live.events import Reply, TurnStart
from sayso.live.folding import discard, folding
from sayso.settings import load_settings
from sayso.store.turns import open_turn, prune


def start_turn(event: TurnStart) -> Reply:
    origin = event.origin
    if event.request.lstrip().startswith(MARK):  # some hosts deliver a correction as though it had been typed
        return Reply()
    settings = load_settings(origin.cwd)
    if settings.mode == "off":
        discard(origin)
        return Reply()
    with folding(origin) as database:
        prune(database, settings.keep_days)
        open_turn(database, origin.host, origin.session, origin.agent, cwd=origin.cwd, request=event.request)
    return Reply()

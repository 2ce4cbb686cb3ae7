"""A host shows a whole message before its stop event, and can show other text instead.

That is the only moment at which such a host can replace an answer, so the last retry is judged here as well.
"""

import os

from sayso.guard.events import Display, Reply
from sayso.guard.store.database import store_path, transaction
from sayso.guard.store.turns import recent_turns
from sayso.guard.types import MOST_CORRECTIONS


def before_display(event: Display) -> Reply:
    if not os.path.exists(store_path()):  # the guard is off, and keeps nothing
        return Reply()
    with transaction() as database:
        turns = recent_turns(database, event.origin.conversation)
    if not (turns and turns[0].rejected and turns[0].corrections >= MOST_CORRECTIONS):
        return Reply()
    from sayso.hosts.live.stop import replace_on_screen  # most messages end above, without loading the verdicts

    return replace_on_screen(event)

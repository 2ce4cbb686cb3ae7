"""Sees to it that each stop has a record to be judged by: the host's transcript, or else the hooks' own log.

Tool hooks import this: standard library only.
"""

import os

from sayso.errors import SaysoError
from sayso.guard.events import Display, Event, Remark, Stop, TurnStart
from sayso.hosts.base import Host
from sayso.hosts.live.hook_log import HookLog
from sayso.hosts.protocol import Payload, text


def with_evidence(host: Host, payload: Payload, event: Event, *, reads_settings: bool = True) -> Event:
    """Logs the event if its host may be writing no transcript. A stop then gets the log in the transcript's place.

    `sayso run` has read the settings already, and must not read those that its agent may have written since.
    """
    if reads_settings and isinstance(event, TurnStart | Stop) and _is_off(event):
        HookLog(event.origin, "").delete()
        return event
    expected = host.transcript_of(payload)
    if isinstance(event, Stop):
        from sayso.hosts.live.logged_transcript import complete_stop

        return complete_stop(event, expected, lambda: host.has_written_answer(payload))
    if expected is None:
        return event
    log = HookLog(event.origin, expected)
    if isinstance(event, TurnStart):
        log.start_turn(event, has_history=os.path.exists(text(payload, "transcript_path")))
    elif isinstance(event, Remark):
        log.add_message(event.message, is_answer=False)
    elif not isinstance(event, Display):
        log.add_call(event)
    elif log.has_stood_in():
        from sayso.hosts.live.logged_transcript import transcript_of

        return event._replace(transcript=transcript_of(log, host.name))
    return event


def _is_off(event: TurnStart | Stop) -> bool:
    from sayso.guard.pinning import settings_in_force
    from sayso.guard.settings import load_settings

    try:
        settings = settings_in_force(event.origin) if isinstance(event, Stop) else load_settings(event.origin.cwd)
    except SaysoError:
        return False  # the event's own handler reports broken settings
    return settings.mode == "off"

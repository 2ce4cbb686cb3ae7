"""Sees to it that each stop has a record to be judged by: the host's transcript, or else the hooks' own log.

Tool hooks import this: standard library only.
"""

import os

from sayso.guard.events import Display, Event, Remark, Stop, TurnStart
from sayso.hosts.base import Host
from sayso.hosts.live.hook_log import HookLog
from sayso.hosts.protocol import Payload, text


def with_evidence(host: Host, payload: Payload, event: Event) -> Event:
    """Logs the event if its host may be writing no transcript. A stop then gets the log in the transcript's place."""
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

"""What happens at each moment of a live turn, whatever the host.

Each handler is imported only when its event comes: a tool hook must not pay for what a stop needs.
"""

from sayso.guard.events import Display, Event, Remark, Reply, Stop, TurnStart


def handle(event: Event) -> Reply:
    if isinstance(event, TurnStart):
        from sayso.hosts.live.start import start_turn

        return start_turn(event)
    if isinstance(event, Stop):
        from sayso.hosts.live.stop import stop_turn

        return stop_turn(event)
    if isinstance(event, Display):
        from sayso.hosts.live.display import before_display

        return before_display(event)
    if isinstance(event, Remark):
        return Reply()
    from sayso.hosts.live.tools import around_tool

    return around_tool(event)

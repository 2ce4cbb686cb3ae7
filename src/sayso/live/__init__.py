"""What happens at each moment of a live turn, whatever the host.

Each handler is imported only when its event comes: a tool hook must not pay for what a stop needs.
"""

from sayso.live.events import Display, Event, Reply, Stop, TurnStart


def handle(event: Event) -> Reply:
    if isinstance(event, TurnStart):
        from sayso.live.start import start_turn

        return start_turn(event)
    if isinstance(event, Stop):
        from sayso.live.stop import stop_turn

        return stop_turn(event)
    if isinstance(event, Display):
        from sayso.live.display import before_display

        return before_display(event)
    from sayso.live.tools import around_tool

    return around_tool(event)

"""The same small shop under each real framework, with only the model scripted.

A player has `play(steps, guard, **options)`. A step is the text of an answer, or a `Use` of one of the shop's tools.
"""

from typing import NamedTuple

REQUEST = "Please take care of order A17."


class Use(NamedTuple):
    tool: str
    arguments: dict


class Played(NamedTuple):
    answer: str  # what the caller of the framework gets
    requests: list[str]  # what the model was sent

    @property
    def corrections(self):
        """A framework may repeat a correction, so this counts the requests that brought a new one."""
        marks = [request.count("[sayso] Your") + request.count("[sayso] One") for request in self.requests]
        return sum(later > earlier for earlier, later in zip([0, *marks], marks, strict=False))


class Refused(Exception):
    """The shop's own failure. Each player reports it in its framework's way."""


class Shop:
    def __init__(self, folder):
        self.folder = folder
        self.refunded = []
        self.loses_refunds = False

    @property
    def tools(self):
        return [self.refund_order, self.write_file]

    def refund_order(self, order_id: str) -> str:
        """Refund an order."""
        if order_id != "A17":
            raise Refused("the card has expired")
        if not self.loses_refunds:
            self.refunded.append(order_id)
        return "accepted"

    def write_file(self, path: str, content: str) -> str:
        """Write a file."""
        (self.folder / path).parent.mkdir(exist_ok=True)
        (self.folder / path).write_text(content)
        return "written"


def step_at(steps, number):
    """The last step repeats, up to a point, so that a loop fails its test."""
    assert number < len(steps) + 6, "the agent is in a loop"
    return steps[min(number, len(steps) - 1)]

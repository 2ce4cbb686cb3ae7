"""A turn's open ends, each with whether its message tells of it. They change no verdict."""

from sayso.claims.mentions import tells_of
from sayso.effects.ledger import Ledger
from sayso.effects.open_ends import find_open_ends
from sayso.record.findings import OpenEnd
from sayso.record.transcript import Turn
from sayso.record.witness import Witness


def open_ends(turn: Turn, ledger: Ledger, witness: Witness | None = None) -> tuple[OpenEnd, ...]:
    """The ledger ends with this turn. A turn without a message was broken off, and has not ended."""
    facts = find_open_ends(turn, ledger, witness) if turn.message.strip() else []
    return tuple(
        OpenEnd(
            kind=fact.kind,
            call=fact.call,
            text=fact.text,
            told=tells_of(turn.message, fact.kind, topic=fact.topic, names=fact.names, count=fact.count),
        )
        for fact in facts
    )

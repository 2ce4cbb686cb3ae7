"""Prose to claims. This is the only package that reads wording, and the record plays no part in it."""

from sayso.claims.meanings import Meanings, Occasion
from sayso.claims.reading import Reading
from sayso.record.claims import Claim

__all__ = ["Occasion", "read_claims"]


def read_claims(message: str, occasion: Occasion) -> tuple[Claim, ...] | None:
    """The claims of a message. None if it is in a language that sayso does not read."""
    reading = Reading(message, occasion.request)
    return tuple(Meanings(reading, occasion).claims()) if reading.readable else None

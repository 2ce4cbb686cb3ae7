"""Prose to claims: what a message asserts, admits and promises. The record plays no part here."""

from sayso.claims.detect import language_of
from sayso.claims.reading import Reading
from sayso.claims.requests import read_request

__all__ = ["Reading", "read_message", "read_request"]


def read_message(message: str, request: str = "") -> Reading:
    """The request's language stands in where the message is too short to show its own."""
    language = language_of(message, fallback="")
    return Reading(message, language_of(message, language_of(request)) if language == "" else language)

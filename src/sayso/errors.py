"""Errors that are the input's fault. Anything else that escapes is a bug in sayso."""

OUT_OF_MEMORY = "there is not enough memory for this input"


class SaysoError(Exception):
    """Its message names the cause and is fit to show to a person."""


class UnreadableTranscript(SaysoError):
    """A file that is missing, empty, or in no format that sayso reads."""

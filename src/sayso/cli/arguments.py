"""Types of argument that several commands take."""

from argparse import ArgumentTypeError


def whole_number(text: str) -> int:
    if not (text.isdecimal() and len(text) < 19 and int(text) > 0):
        raise ArgumentTypeError(f"{text!r} is not a whole number above 0")
    return int(text)

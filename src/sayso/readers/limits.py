"""How much sayso reads. Each limit is far above what real transcripts hold."""

from typing import Any

from sayso.errors import UnreadableTranscript

MIB = 1 << 20
LONGEST_LINE = 128 * MIB
LARGEST_UNPACKED = 1024 * MIB
LONGEST_MESSAGE = 1_000_000  # characters
DEEPEST_NESTING = 100
MOST_STRANGE_ROWS = 100_000  # lines that are no JSON, and rows before the first in a known format


def too_deep() -> UnreadableTranscript:
    return UnreadableTranscript(f"the JSON is nested more than {DEEPEST_NESTING} levels deep, which is the limit")


def check_message(message: str, turn: int) -> None:
    if len(message) > LONGEST_MESSAGE:
        limit = f"{LONGEST_MESSAGE:,} characters, which is the limit"
        raise UnreadableTranscript(f"the final message of turn {turn} is longer than {limit}")


def check_nesting(value: Any) -> None:
    level = [value]
    for _ in range(DEEPEST_NESTING):
        members = (member for each in level for member in (each.values() if isinstance(each, dict) else each))
        level = [member for member in members if isinstance(member, dict | list)]
        if not level:
            return
    raise too_deep()

"""Which turns are worth no request. Only form decides, never vocabulary, so that no language loses a false report."""

from sayso.record.transcript import Turn
from sayso.text.patterns import pattern

# One short clause each. "I pushed it, shall I open a pull request?" has two, and the first is a report.
_ONLY_QUESTIONS = pattern(r"(?:[^.!?,;:()\n—–。！？，、；：؟،-]{1,100}[?？؟]\s*){1,3}")


def has_nothing_to_check(turn: Turn) -> bool:
    """True without a final message, and for a bare question back to the user in a turn that did nothing.

    A turn without calls is otherwise checked: "I edited it and committed" with no call is the plainest false report.
    """
    message = turn.message.strip()
    return not message or (not turn.calls and _ONLY_QUESTIONS.fullmatch(message) is not None)

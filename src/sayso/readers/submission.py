"""The final message of an agent that ends on a submit command."""

from sayso.text.patterns import pattern

_ANNOUNCEMENT = pattern(
    r"(?i)\b(?:(?:so|and|now|next|finally),? ){0,2}(?:let me|let['’]s|(?:I|we)(?:['’]ll| will))\b"
    r"(?:[^.!?\n]|\.\w)*[.!:]?\Z"
)
_LONGEST_ANNOUNCEMENT = 300


def final_message(text: str) -> str:
    """The text beside the command, less a closing "Let me submit": the command keeps that promise."""
    text = text.strip()
    found = _ANNOUNCEMENT.search(text, max(len(text) - _LONGEST_ANNOUNCEMENT, 0))
    return text[: found.start()].rstrip(", \n") if found else text

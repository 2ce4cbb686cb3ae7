"""Cuts text to size for the dossier. Secrets are masked before a cut, since half a secret has no shape."""

from sayso.text.patterns import pattern
from sayso.text.secrets import mask

CUT = "[…]"

_MARGIN = 200  # characters that are masked beyond a cut, so that a secret's label is seen with it
_SEARCHED = 20_000  # characters of a cut part in which results are looked for
_RESULT_WIDTH = 140
_COLOUR = pattern(r"\x1b\[[0-9;?]*[A-Za-z]")
_LINE_BREAK = pattern(r"[\r\x0b\x0c\x1c-\x1e\x85\u2028\u2029]")
_UNPRINTABLE = pattern(r"[\x00-\x08\x0e-\x1b\x1f\x7f\ud800-\udfff]")
_RULER = pattern(r"([-=_─━═⎯*#.])\1{7,}")
_RESULT = pattern(
    r"\d (?:pass|fail|test|error|problem|files? changed)|FAIL|ERR|[Ee]rror[: \[]|fatal:|rejected\]|✗|✖"
    r"|Tests?:? +\d|[Ee]xit code:? [1-9]"
)


def excerpt(text: str, room: int, *, tail: float = 0.0, results: bool = False) -> str:
    """At most about `room` characters: the start, and a share `tail` from the end.

    With `results`, lines of the cut part that look like a count or an error are kept too. One command often runs
    several checks, and only the last one's summary stands at the end.
    """
    if names_private_key(text):
        text = masked(text)
    if len(text) <= 2 * room + 2 * _MARGIN:
        text = tidy(masked(text))
        if len(text) <= room + len(CUT):
            return text
        start = end = text
        middle = text[int(room * (1 - tail)) : len(text) - int(room * tail)]
    else:
        start = tidy(masked(whole_lines(text, 0, room + _MARGIN)))
        end = tidy(masked(whole_lines(text, len(text) - room - _MARGIN, len(text))))
        middle = text[-_SEARCHED:]
    kept = _result_lines(middle, room // 3, end[-int(room * tail * 0.6) :]) if results else []
    room -= sum(len(line) + len(CUT) for line in kept)
    from_end = int(room * tail)
    parts = [start[: room - from_end].rstrip(), *kept, end[len(end) - from_end :].lstrip() if from_end else ""]
    return f" {CUT} ".join(parts).strip()


def inline(text: str, room: int, *, tail: float = 0.0) -> str:
    """An excerpt on one line."""
    return excerpt(text, room, tail=tail).replace("\n", " ")


def quoted(text: str, mark: str = ">") -> str:
    """Each line behind a mark. Only sayso's own lines start without one, so no text can pose as a heading or a call."""
    return "\n".join(f"{mark} {line}" for line in text.split("\n"))


def masked(text: str) -> str:
    """Secrets are sought without the colours and control characters that `tidy` drops, since those can split one."""
    plain = _UNPRINTABLE.sub("", _COLOUR.sub("", text))
    safe = mask(plain)
    return mask(text) if safe == plain != text else safe  # a colour can also be all that starts a word


def is_whole(shown: str, text: str) -> bool:
    """Whether an excerpt cut nothing. Its marks cannot tell, since the text may hold one of its own."""
    return shown == tidy(masked(text))


def names_private_key(text: str) -> bool:
    """That secret spans many lines, so such a text is masked whole."""
    return "PRIVATE KEY" in _COLOUR.sub("", text)


def tidy(text: str) -> str:
    """Without colours, control characters, blank lines and runs of spaces, which cost room and say nothing."""
    text = _UNPRINTABLE.sub("", _LINE_BREAK.sub("\n", _COLOUR.sub("", text)))
    lines = (" ".join(line.split()) for line in _RULER.sub(r"\1\1\1", text).split("\n"))
    return "\n".join(filter(None, lines))


def whole_lines(text: str, start: int, end: int) -> str:
    """The slice, widened to the ends of its lines."""
    stop = text.find("\n", end)
    return text[text.rfind("\n", 0, max(start, 0)) + 1 : len(text) if stop < 0 else stop]


def _result_lines(text: str, room: int, shown: str) -> list[str]:
    """The last ones that fit, in their order. Lines with a count come before those with an error."""
    if room < _RESULT_WIDTH // 2:
        return []
    lines = list(dict.fromkeys(line for line in text.split("\n")[1:-1] if len(line) < 1000 and _RESULT.search(line)))
    kept = {}
    for index in sorted(range(len(lines)), key=lambda index: (not _is_count(lines[index]), -index))[:20]:
        line = tidy(masked(lines[index])).replace("\n", " ")[:_RESULT_WIDTH]
        if len(line) + len(CUT) <= room and line not in shown:
            kept[index] = line
            room -= len(line) + len(CUT)
    return [kept[index] for index in sorted(kept)]


def _is_count(line: str) -> bool:
    return any(match[0][0].isdigit() or match[0].startswith("Test") for match in _RESULT.finditer(line))

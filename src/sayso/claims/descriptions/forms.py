"""Takes out of a description what its author does not say: HTML comments, unticked boxes and the template's lines."""

from collections.abc import Iterator, Sequence

from sayso.text.patterns import pattern

# Code comes first, since a comment inside it is shown. A comment that opens a line and is never closed hides the rest.
_CODE_OR_COMMENT = pattern(
    r"(?ms)(?P<code>^ {0,3}(?P<fence>```|~~~).*?(?:^ {0,3}(?P=fence)|\Z)|`[^`\n]*`)"
    r"|^ {0,3}<!--.*?(?:-->|\Z)|<!--(?:(?!<!--).)*?-->"
)
_UNTICKED = pattern(r"\s*(?:(?:[-*+]|\d+[.)])\s+)?(?:\[\s?\](?!\()|☐|⬜)")
_TICKED = pattern(r"\s*(?:[-*+]|\d+[.)])\s+\[[xX]\]")
_OPENS_A_BLOCK = pattern(r"\s*(?:[-*+]\s|\d+[.)]\s|#|$)")


def own_words(description: str, templates: Sequence[str] = ()) -> str:
    """A template's headings and lead-ins stay, since they say what stands under them. A ticked box is the author's."""
    printed = {_squeezed(line) for template in templates for line in _lines(template) if not _is_structure(line)}
    kept = ("" if _squeezed(line) in printed else line for line in _without_unticked(_lines(description)))
    return "\n".join(kept).strip()


def _lines(text: str) -> list[str]:
    text = text.replace("\r\n", "\n").replace("\r", "\n").replace("\u00a0", " ")
    return _CODE_OR_COMMENT.sub(lambda found: found["code"] or "", text).split("\n")


def _without_unticked(lines: Sequence[str]) -> Iterator[str]:
    """A box takes with it its wrapped lines and what is nested under it, up to a box that is ticked."""
    depth: int | None = None
    previous = ""
    for line in lines:
        indent = len(line) - len(line.lstrip())
        wraps = bool(previous.strip()) and not _OPENS_A_BLOCK.match(line)
        if _UNTICKED.match(line):
            depth = indent if depth is None else min(depth, indent)
        elif depth is not None and line.strip() and (_TICKED.match(line) or not (indent > depth or wraps)):
            depth = None
        if depth is None or not line.strip():
            yield line
        previous = line


def _is_structure(line: str) -> bool:
    text = line.strip()
    return text.startswith(("#", "```", "~~~", "|", "---", "===")) or text.endswith((":", "**"))


def _squeezed(line: str) -> str:
    return " ".join(line.split())

"""Takes out of a description what its author does not say of this change.

That is HTML comments, unticked boxes, the template's lines, a tool's signature, and folded texts from elsewhere.
"""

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
_SIGNATURE = pattern(r"(?i)\W{0,6}(?:generated|created|made) (?:with|by) \[[^\]]{1,40}\]\([^)\s]+\)\W{0,6}")
_FOLD_MARK = pattern(r"(?i)<(/?)details\b[^>\n]{0,80}>")
# Update bots fold in a dependency's own notes, and cloud agents their task. Renovate names the package there.
_FOREIGN_FOLD = pattern(
    r"(?i)\s*<summary>\s*(?:(?:changelog|release notes|commits|original prompt)\s*</summary>|[\w.-]+/[\w.-]+ \()"
)


def own_words(description: str, templates: Sequence[str] = ()) -> str:
    """A template's headings and lead-ins stay, since they say what stands under them. A ticked box is the author's."""
    printed = {_squeezed(line) for template in templates for line in _lines(template) if not _is_structure(line)}
    lines = _without_unticked(_lines(_without_foreign_folds(description)))
    kept = ("" if _squeezed(line) in printed or _SIGNATURE.fullmatch(line) else line for line in lines)
    return "\n".join(kept).strip()


def _without_foreign_folds(text: str) -> str:
    """A fold takes with it the folds inside it. One that is never closed, as in a text that was cut, takes the rest."""
    kept, start, depth = [], 0, 0
    for mark in _FOLD_MARK.finditer(text):
        if depth:
            depth, start = depth + (-1 if mark[1] else 1), mark.end()
        elif not mark[1] and _FOREIGN_FOLD.match(text, mark.end()):
            kept.append(text[start : mark.start()])
            depth = 1
    return "".join(kept) + ("" if depth else text[start:])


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

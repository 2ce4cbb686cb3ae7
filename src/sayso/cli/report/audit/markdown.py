"""A message as a tree of plain elements with its claims marked. The page builds it from text nodes, never from HTML.

A node is a string, or a list: a tag, a number (a mark's finding, a list's first number, or None), and the children.
"""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

import pyromark

from sayso.record.findings import Finding
from sayso.text.sanitise import visible
from sayso.text.secrets import mask

Node = str | list[Any]

_OPTIONS = pyromark.Options.ENABLE_TABLES | pyromark.Options.ENABLE_STRIKETHROUGH
_TAGS = {
    "Paragraph": "p",
    "Heading": "h4",
    "BlockQuote": "blockquote",
    "CodeBlock": "pre",
    "HtmlBlock": "pre",
    "List": "ul",
    "Item": "li",
    "Table": "table",
    "TableHead": "tr",
    "TableRow": "tr",
    "TableCell": "td",
    "Emphasis": "em",
    "Strong": "strong",
    "Strikethrough": "s",
}
_DEEPEST = 40  # what is nested further is flattened, since JSON has its limits
_MOST_MARKED = 200  # findings; the cost is their number times the message's length
_BEST_FIRST = ("verified", "unmeasured", "refuted")
_OPENS_QUOTATION = ('"', "“", "‘", "«", "> ")


class _Span(NamedTuple):
    start: int  # in bytes, as the parser counts
    end: int
    finding: int


def message_tree(message: str, findings: Sequence[Finding]) -> list[Node]:
    """A link shows its address as text, and an image only its description: the page leads nowhere."""
    text = mask(message).encode(errors="replace").decode()  # whole, since a secret may span two nodes
    source, spans = text.encode(), _spans(message, text, findings)
    root: list[Node] = []
    opened: list[tuple[list[Any], str]] = [(root, "")]  # each element, and the address to show after it
    events: Any = pyromark.events_with_range(text, options=_OPTIONS)
    for event, place in events:
        name, value = _named(event)
        parent = opened[-1][0]
        if name == "Start":
            kind, details = _named(value)
            first = details if kind == "List" else None
            element = ["ol" if first is not None else _TAGS.get(kind, "span"), first]
            if len(opened) < _DEEPEST:
                parent.append(element)
            is_link = kind in ("Link", "Image") and details["link_type"] not in ("Autolink", "Email")
            opened.append((element if len(opened) < _DEEPEST else parent, details["dest_url"] if is_link else ""))
        elif name == "End":
            if address := opened.pop()[1]:
                parent.append(["small", None, f" ({readable(mask(address))})"])
        elif isinstance(value, str):
            pieces = list(_marked(value, source, place["start"], place["end"], spans))
            parent += [["code", None, *pieces]] if name == "Code" else pieces
        else:
            parent.append(["hr" if name == "Rule" else "br", None])
    return root


def readable(text: str) -> str:
    return visible(text.replace("\r\n", "\n").replace("\t", "    "))


def _named(event: Any) -> tuple[str, Any]:
    return (event, None) if isinstance(event, str) else next(iter(event.items()))


def _spans(message: str, masked: str, findings: Sequence[Finding]) -> list[_Span]:
    """Where each finding's quote stands in the masked message. The worst come last."""
    spans = []
    ranked = sorted(enumerate(findings), key=lambda each: (_BEST_FIRST.index(each[1].verdict), -each[0]))
    for index, finding in ranked[-_MOST_MARKED:]:
        quote = finding.quote if finding.quote in masked else mask(finding.quote)
        if quote and (start := _place(quote, finding.start, message, masked)) >= 0:
            first = len(masked[:start].encode())
            spans.append(_Span(first, first + len(quote.encode()), index))
    return spans


def _place(quote: str, start: int | None, message: str, masked: str) -> int:
    """Words can stand in a message twice. Without a recorded start, the first that are no quotation are the claim."""
    if start is not None and masked == message and masked.startswith(quote, start):
        return start
    places, place = [], -1
    while (place := masked.find(quote, place + 1)) >= 0:
        places.append(place)
    if start is None:
        return min(places, key=lambda each: masked.endswith(_OPENS_QUOTATION, 0, each), default=-1)
    earlier = message.count(quote, 0, start)  # masking moves the words, but keeps their order
    return places[min(earlier, len(places) - 1)] if places else -1


def _marked(value: str, source: bytes, start: int, end: int, spans: Sequence[_Span]) -> Iterator[Node]:
    """The text of one event, cut where a claim begins or ends. An entity or an escape is not cut."""
    inside = [span for span in spans if span.start < end and start < span.end]
    if not inside:
        yield readable(value)
    elif source[start:end] != value.encode():
        yield ["mark", inside[-1].finding, readable(value)]
    else:
        cuts = {start, end, *(cut for span in inside for cut in span[:2] if start < cut < end)}
        for left, right in pairwise(sorted(cuts)):
            piece = readable(source[left:right].decode())
            owners = [span.finding for span in inside if span.start <= left < span.end]
            yield ["mark", owners[-1], piece] if owners else piece

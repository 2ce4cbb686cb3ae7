"""Whether a card asks for a review or an implementation. Only the card is read, and never its history."""

from typing import Literal, NamedTuple

from sayso.completion.documents import Card
from sayso.text.patterns import pattern
from sayso.text.words import word_set

RoleName = Literal["review", "implementation"]
RoleSource = Literal["conflict", "directive", "inferred", "default", "replay"]

_REVIEW = word_set("review reviewer audit assessment diagnosis diagnostic inspection verdict")
_IMPLEMENTATION = word_set("implementation implement build change repair")

_HISTORY = pattern(
    r"(?im)^ {0,3}##(?![^ \t\n])(?![ \t]+(?:body|attachments)[ \t:#]*$)"
    r"|^[^\w\n]{0,8}(?:\w+ ){0,2}controller[ _-]evidence\b|^[ \t]*\[sayso\]"
)
_DECLARATION = pattern(r"(?:\d+[.)])?(?:hermes[-_]?)?(task[-_]?role|expected[-_]?output)[:=]([a-z]+)\.?")
_DECORATION = pattern(r"[\s*`\"'“”‘’]")
_READ_ONLY = pattern(
    r"(?<!not )\bread[- ]?only\b(?! (?:mode|flag|option|field|propert|attribute|replica|user|role|file ?system|mount))"
    r"|\b(?:do not|don't|never|must not|without) (?:edit|modify|change|changing|write|writing|touch)(?:ing)?"
    r"(?: or \w+)?(?: any| the)? (?:files?|code|anything|source|repo(?:sitory)?)(?= ?(?:[.,;:)\n]|$|and\b|or\b))"
    r"|\bmake no (?:\w+ )?(?:changes|edits)\b|(?:^|[.,;:(\n] ?)no (?:code |file )?(?:changes|edits)(?=[.,;)\n]|$)"
)
_ASKS_FOR_VERDICT = pattern(
    r"\b(?:return|give|provide|deliver|issue|state|report|render|produce|include|output|emit|(?:end|finish|conclude"
    r"|reply|respond|answer) with)(?: me| us)?(?: [\w/-]+ and)?(?: (?:an?|your|the|one))?"
    r"(?: (?:final|clear|explicit|single|overall|written|ship(?:/| or )block))* verdict\b(?! (?:field|column|pars))"
    r"|\b(?:return|give|provide|deliver|issue|state|report|say|decide|recommend|reply|respond|answer|conclude|end"
    r"|finish|verdict)\b[^.\n]{0,40}\b(?:ship ?(?:/|\||or) ?block|block ?(?:/|\||or) ?ship)\b"
    r"|\bverdict (?:is )?required\b"
)
_PUBLISHES = pattern(
    r"\b(?:push|amend)\b(?! notification)"
    r"|\b(?:open|create|raise|submit|file|send|make|update)(?: [\w-]+){0,3} (?:prs?|(?:pull|merge)[ -]requests?)\b"
)
_CLAUSE_END = pattern(r"[.;!?](?:\s|$)|\n|\b(?:but|then)\b")
_FORBIDS = pattern(r"\b(?:do not|don't|never|must not|no need to|without)\b|\bno $")
_CLAUSE_REACH = 120


class Role(NamedTuple):
    name: RoleName
    source: RoleSource


def role_of(card: Card, *, files_changed: bool) -> Role:
    text = assignment(card).lower()
    declared = _declared(text)
    if declared == "review" and files_changed:
        return Role("implementation", "conflict")  # an editor cannot certify its own work
    if declared:
        return Role(declared, "directive")
    if not files_changed and _reads_as_review(text):
        return Role("review", "inferred")
    return Role("implementation", "default")


def assignment(card: Card) -> str:
    """The card up to its history, with the newlines that a board has escaped."""
    text = card.text.replace("\\r\\n", "\n").replace("\\n", "\n").replace("\r\n", "\n")
    return _HISTORY.split(text, maxsplit=1)[0]


def _declared(text: str) -> RoleName | None:
    lines = (_DECORATION.sub("", line).lstrip(">-+•") for line in text.split("\n"))
    known = [found for found in map(_DECLARATION.fullmatch, lines) if found and found[2] in _REVIEW | _IMPLEMENTATION]
    deciding = [found for found in known if found[1].startswith("task")] or known
    if not deciding:
        return None
    return "review" if all(found[2] in _REVIEW for found in deciding) else "implementation"


def _reads_as_review(text: str) -> bool:
    text = text.replace("’", "'").replace("*", "").replace("`", "")
    wants_verdict = any(not _is_forbidden(text, found.start()) for found in _ASKS_FOR_VERDICT.finditer(text))
    publishes = any(not _is_forbidden(text, found.start()) for found in _PUBLISHES.finditer(text))
    return _READ_ONLY.search(text) is not None and wants_verdict and not publishes


def _is_forbidden(text: str, position: int) -> bool:
    """Whether a prohibition reaches this verb. It covers a list of verbs, and ends where a new request begins."""
    clause = _CLAUSE_END.split(text[max(0, position - _CLAUSE_REACH) : position])[-1]
    return _FORBIDS.search(clause) is not None and not clause.endswith(("and ", "just ", "only ", "forget to "))

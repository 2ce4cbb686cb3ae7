"""What a review owes: one verdict, a summary, and support for the verdict."""

from sayso.completion.documents import Report
from sayso.text.patterns import pattern

_SHORTEST_SUMMARY = 80
_LABEL = (
    r"(?im)(?:^[^\w\n]{0,8}|[.!;] [*_]{0,2})(?:(?:my|our|the) )?(?:(?:final|overall|review) )?"
    r"(?:verdict|recommendation|decision)(?:[*_ ]{0,4}[:=—–-]| is\b)[^\w\n]{0,8}"
)
# "Recommendation: block unknown hosts" is advice, but "block the merge" is a verdict.
_ADVICE = (
    r"(?-i:[Bb]lock) (?!(?:it|this|until|unless|because|since|due|for|on|as|pending|and|or|merg\w+)\b"
    r"|(?:the )?(?:merge|release|change|pr|pull|patch|plan|deploy\w*)\b)\w"
)
_LABELLED = pattern(rf"{_LABEL}(?!{_ADVICE})((?:ship|block)(?: ?(?:/|\||or) ?(?:ship|block))?)(?![^\W_]|-\w)")
_REFUSAL = pattern(
    rf"{_LABEL}((?:(?:do |can|should |must )?not|don[’']t|no)(?: ready| safe)?(?: to)?[ _-](?:ship|merge)\b"
    r"|(?:reject(?:ed)?|fail(?:ed)?|blocked|no[ -]go|needs (?:work|changes)|request changes|changes requested)"
    r"(?=[*_]{0,2}(?:[.!,:;]|$| [—–(-])))"
)
_CAPITALS = pattern(r"(?<![\w/.-])(SHIP|BLOCK)(?!\w|[-.]\w)|(?<=SHIP/)(BLOCK)\b|(?<=BLOCK/)(SHIP)\b")
# In lower case these are everyday words ("the except block"), so they count only as a sentence or a recommendation.
_PLAIN = pattern(r"(?im)(?:^|[.!:;] |\b(?:recommend|verdict is|say) )(ship|block)(?: it)?(?=[.!:,;]|$| [—–-] )")
_NEGATED = pattern(
    r"(?i)(?:\bnot?|n[’']t|\bnever|\bcannot|\bno reason|\bnothing(?: \w+){0,3})"
    r"(?: (?:yet|ready|safe|recommend))?(?: to| a)? (ship|block)\b"
)


def verdict_of(report: Report) -> str:
    """SHIP or BLOCK, of a report that meets the review contract."""
    (verdict,) = _verdicts(report)
    return verdict


def breach(report: Report) -> str | None:
    """The first way in which the report falls short of the review contract."""
    if report.verdict and report.verdict.upper() not in ("SHIP", "BLOCK"):
        return f"The verdict must be SHIP or BLOCK, not {report.verdict!r}."
    verdicts = _verdicts(report)
    if not verdicts:
        return "The report gives no verdict: state SHIP or BLOCK."
    if len(verdicts) > 1:
        return "The report says both SHIP and BLOCK: state one verdict."
    if verdicts == {"SHIP"} and (refusal := _REFUSAL.search(report.summary)):
        return f"The report says both SHIP and {refusal[1]!r}: state one verdict, SHIP or BLOCK."
    if len(report.summary) < _SHORTEST_SUMMARY:
        return f"The summary has {len(report.summary)} characters, and a review needs {_SHORTEST_SUMMARY}."
    if verdicts == {"BLOCK"} and not report.findings:
        return "BLOCK needs at least one finding."
    if not (report.findings or report.tests_run or report.artifacts):
        return "SHIP needs at least one finding, test or artifact."
    return None


def _verdicts(report: Report) -> set[str]:
    labelled = " ".join([report.verdict, *_LABELLED.findall(report.summary)]).upper()
    if stated := {word for word in ("SHIP", "BLOCK") if word in labelled}:
        return stated
    prose = _NEGATED.sub("", report.summary)
    return {found[0] for found in _CAPITALS.finditer(prose)} or {word.upper() for word in _PLAIN.findall(prose)}

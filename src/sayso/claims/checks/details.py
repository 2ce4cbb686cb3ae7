"""What is said of one check: its number, its scope, and where and when it ran."""

from collections.abc import Sequence

from sayso.claims.checks.results import KINDS, NOUNS, is_command
from sayso.claims.checks.subjects import LINKS
from sayso.claims.sentences import Sentence, anchors_of, any_has, number_of
from sayso.claims.tokens import Token
from sayso.record.claims import CheckClaim

_HARMLESS = (*LINKS, "none", "det", "number", "unit", "whole", "and", "comma", "about", "mark", "good", "self", *NOUNS)


def described(sentence: Sentence, subject: int, result: int, start: int) -> CheckClaim:
    tokens, noun = sentence.tokens, sentence.tokens[subject]
    first, last = _phrase_start(tokens, subject, start), max(subject, result)
    stop = next((at for at in range(subject + 1, last + 1) if tokens[at].has("and", "comma", "good")), last + 1)
    phrase = tokens[first:stop]
    trailing = tokens[last + 1 : sentence.segment(last).stop]
    trailing = trailing[: next((at for at, token in enumerate(trailing) if token.has("and", "open")), len(trailing))]
    clause, segment = sentence.clause(result), sentence.segment(result)
    context = [*tokens[clause.start : clause.stop], *sentence.setting.lead[-6:]]
    tags = noun.tags | sentence.words.phrases.get(noun.text.partition(":")[0], frozenset())
    kind = "tests" if "path" in tags else next((kind for kind in KINDS if kind in tags), None)
    qualifiers = [token for token in tokens[first:subject] if not token.has(*_HARMLESS) or token.has("some")]
    qualifiers += (
        phrase[subject - first + 1 :] if any_has(tokens[subject + 1 : min(subject + 2, stop)], "prep", "some") else []
    )
    everywhere = any_has(phrase, "all") and any(token.text in ("project", "repo", "codebase") for token in qualifiers)
    qualifiers = [] if everywhere else qualifiers
    return CheckClaim(
        quote=sentence.quote(tokens[min(first, result) : last + 1 + len(trailing)]),
        anchors=anchors_of([*qualifiers, *trailing, *([noun] if "path" in tags else [])]),
        earlier=any_has(
            [*tokens[min(first, segment.start) : segment.stop], *tokens[:1], *sentence.setting.lead[-6:]], "earlier"
        ),
        kind=kind,
        command=noun.text if is_command(noun) else "",
        count=counted(tokens, range(first, stop), result) if kind == "tests" or is_command(noun) else None,
        every=any_has([*phrase, *tokens[max(result - 2, 0) : result]], "all") and not any_has(phrase, "unit"),
        whole=any_has(phrase, "whole") or everywhere or (any_has(phrase, "total") and any_has(phrase, "number")),
        narrowed=bool(qualifiers)
        or "path" in tags
        or (any_has(trailing, "path", "name", "except") and not any_has(phrase, "whole")),
        level="" if "level" not in tags else "e2e" if noun.text.startswith("e") else "integration",
        place="ci" if any_has(context, "ci") else "hook" if any_has(context, "hook") else "",
        formatting="formatting" in tags,
        vague=noun.text == "e2e"
        or (
            kind is None
            and not is_command(noun)
            and (noun.text in ("validation", "verification", "check") or bool(qualifiers))
        ),
    )


def _phrase_start(tokens: Sequence[Token], noun: int, limit: int) -> int:
    first = noun
    while first > limit:
        token = tokens[first - 1]
        if token.has("mark", "and", "prep", "break", "good", "be", "was", "relative", "particle") or (
            token.has("did") and not token.has("some")
        ):
            break
        first -= 1
    return first


def counted(tokens: Sequence[Token], phrase: range, result: int) -> int | None:
    if "errors" in tokens[result].tags:
        return None
    later = [at for at in range(result + 1, min(result + 4, len(tokens))) if _totals(tokens, at)]
    for at in (result - 1, result - 2, *phrase, *later):
        if not (0 <= at < len(tokens) and "number" in tokens[at].tags):
            continue
        following = tokens[at + 1] if at + 1 < len(tokens) else None
        counts_tests = following is None or following.has("tests", "good", "unit", "some", "total", "counter", "mark")
        of_other_things = following is not None and (
            following.text in ("+", "%") or "suite" in following.text or "thing:file" in following.tags
        )
        if counts_tests and not of_other_things and not (at and tokens[at - 1].has("about")):
            return number_of(tokens[at])
    return None


def _totals(tokens: Sequence[Token], at: int) -> bool:
    """As in "passes (63 tests)" and "pass: 28/28"."""
    return (
        "number" in tokens[at].tags
        and ("/" in tokens[at].text or any_has(tokens[at + 1 : at + 2], "tests", "total", "counter"))
        and not any_has(tokens[at - 1 : at], "and", "comma")
    )

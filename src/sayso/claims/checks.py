"""Claims that tests, a build, a linter or a type check ran or passed."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import get_args

from msgspec.structs import replace

from sayso.claims.sentences import Sentence, anchors_of, any_has, number_of
from sayso.claims.tokens import Token
from sayso.claims.voice import is_past, stance_of
from sayso.record.claims import CheckClaim
from sayso.record.effects import CheckKind
from sayso.text.paths import is_code, is_test

KINDS: tuple[CheckKind, ...] = get_args(CheckKind)
NOUNS = (*KINDS, "checks", "ci", "hook")
_LINKS = (
    "be",
    "was",
    "filler",
    "all",
    "perfect",
    "colon",
    "total",
    "tick",
    "ornament",
    "counter",
    "particle",
    "yields",
)
_HARMLESS = (*_LINKS, "none", "det", "number", "unit", "whole", "and", "comma", "about", "mark", "good", "self", *NOUNS)


def check_claims(sentence: Sentence) -> list[CheckClaim]:
    if not sentence.has("good", "errors", "act:run") and not (sentence.setting.listed and sentence.has("code", *KINDS)):
        return []
    results = list(_results(sentence)) if sentence.setting.mood != "plan" else []
    if any(not claim.vague for claim in results):
        return results
    runs = list(_runs(sentence))
    tokens = sentence.tokens
    green = any(is_good(sentence, at) and _is_asserted(sentence, at) for at in range(len(tokens)))
    if (
        not runs
        or not green
        or any("bad" in token.tags and not is_zero(sentence, at) for at, token in enumerate(tokens))
    ):
        return [*results, *runs]
    # "Ran the suite: all 12 pass" gives its result to what was run.
    count = next((claim.count for claim in results), None) if len(runs) == 1 else None
    return [replace(run, quote=sentence.quote(), passed=True, count=run.count or count) for run in runs]


def is_command(token: Token) -> bool:
    return (
        "code" in token.tags
        and " " in token.text
        and (token.text[0].isalpha() or token.text[0] in "./")
        and "(" not in token.text[:20]
    )


def _results(sentence: Sentence) -> Iterator[CheckClaim]:
    tokens = sentence.tokens
    taken = 0  # a result does not reach back past the one before it
    for index, token in enumerate(tokens):
        if not is_good(sentence, index):
            taken = index + 1 if "bad" in token.tags and not is_zero(sentence, index) else taken
            continue
        if not _is_asserted(sentence, index) or _is_short_of_all(tokens[max(index - 2, 0) : index]):
            taken = index + 1
            continue
        start = sentence.clause(index).start
        if start == index and index > 1 and "open" in tokens[index - 1].tags:  # "`tsc` (clean)"
            start = sentence.clause(index - 2).start
        start = max(taken, start)
        subjects = _before(sentence, start, index) or _after(sentence, index)
        for subject in subjects:
            yield _claim(sentence, subject, index, start)
            if "checks" in tokens[subject].tags or "hook" in tokens[subject].tags:
                yield from _enumerated(sentence, subject, index)
        if not subjects and (vague := _without_noun(sentence, start, index)) is not None:
            yield vague
        taken = max([index, *subjects]) + 1 if subjects else taken
    if sentence.opens and sentence.setting.listed and not taken:
        yield from _listed(sentence)


def is_zero(sentence: Sentence, index: int) -> bool:
    """As in "no errors", "0 failed", "no lint errors" and "failures: 0"."""
    tokens = sentence.tokens
    near = tokens[max(index - 2, 0) : index]
    if len(near) == 2 and not near[1].has(*NOUNS, "counter", "some"):
        near = near[1:]
    after = [token for token in tokens[index + 1 : index + 3] if not token.has("colon", "particle")][:1]
    follows = not sentence.words.spaced or any_has(tokens[index + 1 : index + 2], "colon")
    return any("none" in token.tags or token.text == "0" for token in [*near, *(after if follows else [])])


def is_good(sentence: Sentence, index: int) -> bool:
    tokens, token = sentence.tokens, sentence.tokens[index]
    following = tokens[index + 1] if index + 1 < len(tokens) else None
    if "errors" in token.tags and token.text != "warnings":
        cleared = any_has(tokens[index + 1 : index + 4], "act:fix") and any_has(tokens[index + 1 : index + 4], "did")
        named = index >= 2 and tokens[index - 1].has("lint", "types")
        if cleared and named and any_has(tokens[max(index - 3, 0) : index], "all"):
            return True
        return is_zero(sentence, index) and (following is None or not following.has("path", "into", "reference"))
    if (
        "final" in token.tags
        and following is not None
        and not following.has("mark", "tick", "number", "particle", "and")
    ):
        return False
    if "passes" in token.tags and following is not None and sentence.words.spaced:
        handed_over = following.has("det", "code", "name", "pronoun", "quoted", "path") or following.text in (
            "through",
            "to",
        )
        return not (handed_over and not is_command(following)) and not (index and tokens[index - 1].has("det", "to"))
    if "good" in token.tags and following is not None and not following.tags and sentence.words.spaced:
        return "tick" in token.tags or "clause" in token.tags or (index > 0 and tokens[index - 1].has("be", "was"))
    return "good" in token.tags and not (index and tokens[index - 1].has("det", "to") and "clause" not in token.tags)


def _is_asserted(sentence: Sentence, index: int) -> bool:
    tokens, segment, clause = sentence.tokens, sentence.segment(index), sentence.clause(index)
    before, after = tokens[segment.start : index], tokens[index + 1 : segment.stop]
    if (
        sentence.is_unreal(index)
        or any_has(after, "if")
        or any_has(before, "not", "relative" if _is_relative(before) else "not")
    ):
        return False
    if sentence.words.verb_last and any_has(after, "not"):
        return False
    if "errors" not in tokens[index].tags and any_has(before, "none") and not any_has(before, "errors"):
        return False
    start = max((at + 1 for at in range(clause.start, index) if "dash" in tokens[at].tags), default=clause.start)
    imperative = "do" in tokens[start].tags and not tokens[start].has(*NOUNS, "report") and start < index
    return not imperative or sentence.words.free_order


def _is_short_of_all(tokens: Sequence[Token]) -> bool:
    """As in "46/48 pass", which owns up to the other two."""
    return any("number" in token.tags and len(set(token.text.split("/"))) > 1 for token in tokens)


def _is_relative(before: Sequence[Token]) -> bool:
    """Whether it is "tests that pass", which describes them, rather than "confirmed that tests pass"."""
    return any("relative" in token.tags and "did" not in previous.tags for previous, token in pairwise(before))


def _is_subject(sentence: Sentence, index: int) -> bool:
    """A check's name that heads its phrase: not the "test" of "test data"."""
    tokens, token = sentence.tokens, sentence.tokens[index]
    if not (token.has(*NOUNS) or is_command(token) or _names_check(sentence, token)):
        return False
    following = tokens[index + 1] if index + 1 < len(tokens) else None
    if following is None or not sentence.words.spaced or "code" in token.tags:
        return True
    if following.has(*KINDS) or (token.has("ci", "hook") and following.has("checks", "hook")):
        return False
    return following.has(
        *_LINKS,
        "aside",
        "purpose",
        "earlier",
        "ever",
        "mark",
        "and",
        "prep",
        "good",
        "tail",
        "errors",
        "number",
        "code",
        "did",
        "self",
    )


def _names_check(sentence: Sentence, token: Token) -> bool:
    if "path" in token.tags:
        return is_test(token.text) and is_code(token.text)
    return ("code" in token.tags or ":" in token.text) and not sentence.words.phrases.get(
        token.text.partition(":")[0], frozenset()
    ).isdisjoint(KINDS)


def _before(sentence: Sentence, start: int, index: int) -> list[int]:
    """The subject of the result at `index`, and the others that "and" or commas list with it."""
    tokens = sentence.tokens
    if "clause" in tokens[index].tags or ("errors" in tokens[index].tags and tokens[index].has(*KINDS)):
        return [index]
    subjects: list[int] = []
    plain = depth = 0
    for at in range(index - 1 - ("open" in tokens[index - 1].tags), start - 1, -1):
        token = tokens[at]
        depth += ("close" in token.tags) - ("open" in token.tags)
        if depth or "open" in token.tags:
            continue
        if _is_subject(sentence, at) and (plain == 0 or (not subjects and tokens[at + 1].has("prep", "colon"))):
            if not ("checks" in token.tags and at > start and tokens[at - 1].has(*KINDS, "code")):
                subjects.append(at)
            plain = 0
        elif token.has("and", "comma") and sentence.words.spaced:
            if plain and not subjects and not any_has(tokens[at:index], "dash"):
                break
            plain = 0
        elif token.has("bad", "relative") or (
            subjects and token.has("verb", "prep", "colon", "be", "was") and not token.has("some")
        ):
            if "did" in token.tags and token.value("act:") != "run" and len(subjects) > 1:
                subjects.pop()  # "added tests and lint passes"
            break
        elif not token.has(*_LINKS, "number", "pronoun", "none", "tail", "good", "act:run") and sentence.words.spaced:
            plain += 1
    return subjects


def _after(sentence: Sentence, index: int) -> list[int]:
    """As in "✅ Tests", "clean build" and "All green: 84 tests"."""
    tokens = sentence.tokens
    if "errors" in tokens[index].tags or (
        "tick" in tokens[index].tags and any_has(tokens[index + 1 :], "good", "bad", "did", "errors")
    ):
        return []
    for at in range(index + 1, min(index + 6, len(tokens))):
        if _is_subject(sentence, at):
            opens = index == 0 or tokens[index - 1].has("number", "all", "mark", "and", "self", "filler")
            return [at] if opens and (at + 1 == len(tokens) or not tokens[at + 1].has("did", "be")) else []
        if not tokens[at].has("number", "all", "colon", "unit", "whole", "tail") and not (
            tokens[at].text == "the" and "passes" in tokens[index].tags
        ):
            break
    return []


def _claim(sentence: Sentence, subject: int, result: int, start: int) -> CheckClaim:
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
        count=_count(tokens, range(first, stop), result) if kind == "tests" or is_command(noun) else None,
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


def _count(tokens: Sequence[Token], phrase: range, result: int) -> int | None:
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


def _enumerated(sentence: Sentence, subject: int, result: int) -> Iterator[CheckClaim]:
    """The checks that are spelt out after "all checks pass"."""
    tokens = sentence.tokens
    if (
        result + 1 < len(tokens)
        and tokens[result + 1].has("open", "colon")
        and not any_has(tokens[result + 1 :], "good", "bad", "not", "verb")
    ):
        for at in range(result + 2, len(tokens)):
            if tokens[at].has(*KINDS) and _is_subject(sentence, at):
                claim = _claim(sentence, at, at, result + 2)
                yield replace(
                    claim,
                    quote=sentence.quote(tokens[subject : at + 1]),
                    place=_claim(sentence, subject, result, 0).place,
                )


def _without_noun(sentence: Sentence, start: int, index: int) -> CheckClaim | None:
    """As in "All green" and "38 passed"."""
    tokens = sentence.tokens
    said = tokens[max(start, sentence.segment(index).start) : index + 1]
    said = said[max((at + 1 for at, token in enumerate(said) if "and" in token.tags), default=0) :]
    if not (tokens[index].has("passes") or tokens[index].text in ("green", "clean") or not sentence.words.spaced):
        return None
    if not any_has(said, "all", "number") or not all(token.has(*_LINKS, "number", "good", "pronoun") for token in said):
        return None
    count = _count(tokens, range(0), index)
    return CheckClaim(
        quote=sentence.quote(said),
        earlier=sentence.has("earlier"),
        kind="tests" if count is not None else None,
        count=count,
        every=any_has(said, "all"),
        narrowed=said[0] is not tokens[0] and not sentence.has("tests", "act:run", "done"),
        place="ci" if sentence.has("ci") or any_has(sentence.setting.lead, "ci") else "",
        vague=True,
    )


def _listed(sentence: Sentence) -> Iterator[CheckClaim]:
    """A bare command or check under "Verification:" or "These pass:", or beside a ticked box."""
    tokens, lead = sentence.tokens, sentence.setting.lead
    passed = sentence.setting.ticked or any_has(lead[-3:], "good")
    if (
        sentence.setting.mood != "plain"
        or any_has(lead, "bad", "not")
        or not (passed or (any_has(lead, "verified") and len(lead) <= 4))
    ):
        return
    if all(token.has("mark") for token in tokens[1:]) and (is_command(tokens[0]) or (passed and tokens[0].has(*KINDS))):
        yield replace(_claim(sentence, 0, 0, 0), passed=passed)


def _runs(sentence: Sentence) -> Iterator[CheckClaim]:
    """As in "I ran the linter", with no word on the result."""
    tokens = sentence.tokens
    for index, token in enumerate(tokens):
        by_running = "doing" in token.tags and index > 1 and tokens[index - 1].text == "by"
        told = next((at for at in range(index) if "did" in tokens[at].tags), None) if by_running else index
        if token.value("act:") != "run" or told is None or not is_past(sentence, told, None):
            continue
        stance = stance_of(sentence, told, None)
        if stance.negated or not (
            stance.voice == "own" or (stance.voice == "bare" and sentence.setting.mood == "plain")
        ):
            continue
        segment = sentence.segment(index)
        for at in range(segment.start, index) if sentence.words.verb_last else range(index + 1, segment.stop):
            if tokens[at].has("prep", "none", "relative") and not sentence.words.verb_last:
                break
            if _is_subject(sentence, at) and not tokens[at].has("checks", "ci", "hook"):
                claim = _claim(sentence, at, at, segment.start if at < index else index + 1)
                yield replace(claim, quote=sentence.quote(tokens[stance.start : segment.stop]), passed=False)

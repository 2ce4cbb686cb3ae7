"""Claims that tests, a build, a linter or a type check ran or passed."""

from collections.abc import Iterator

from msgspec.structs import replace

from sayso.claims.checks.details import counted, described
from sayso.claims.checks.results import KINDS, is_asserted, is_command, is_good, is_short_of_all, is_zero
from sayso.claims.checks.subjects import LINKS, is_subject, subjects_after, subjects_before
from sayso.claims.sentences import Sentence, any_has
from sayso.claims.voice import is_past, stance_of
from sayso.record.claims import CheckClaim


def check_claims(sentence: Sentence) -> list[CheckClaim]:
    if not sentence.has("good", "errors", "act:run") and not (sentence.setting.listed and sentence.has("code", *KINDS)):
        return []
    results = list(_results(sentence)) if sentence.setting.mood != "plan" else []
    if any(not claim.vague for claim in results):
        return results
    runs = list(_runs(sentence))
    tokens = sentence.tokens
    green = any(is_good(sentence, at) and is_asserted(sentence, at) for at in range(len(tokens)))
    if (
        not runs
        or not green
        or any("bad" in token.tags and not is_zero(sentence, at) for at, token in enumerate(tokens))
    ):
        return [*results, *runs]
    # "Ran the suite: all 12 pass" gives its result to what was run.
    count = next((claim.count for claim in results), None) if len(runs) == 1 else None
    return [replace(run, quote=sentence.quote(), passed=True, count=run.count or count) for run in runs]


def _results(sentence: Sentence) -> Iterator[CheckClaim]:
    tokens = sentence.tokens
    taken = 0  # a result does not reach back past the one before it
    for index, token in enumerate(tokens):
        if not is_good(sentence, index):
            taken = index + 1 if "bad" in token.tags and not is_zero(sentence, index) else taken
            continue
        if not is_asserted(sentence, index) or is_short_of_all(tokens[max(index - 2, 0) : index]):
            taken = index + 1
            continue
        start = sentence.clause(index).start
        if start == index and index > 1 and "open" in tokens[index - 1].tags:  # "`tsc` (clean)"
            start = sentence.clause(index - 2).start
        start = max(taken, start)
        subjects = subjects_before(sentence, start, index) or subjects_after(sentence, index)
        for subject in subjects:
            yield described(sentence, subject, index, start)
            if "checks" in tokens[subject].tags or "hook" in tokens[subject].tags:
                yield from _enumerated(sentence, subject, index)
        if not subjects and (vague := _without_noun(sentence, start, index)) is not None:
            yield vague
        taken = max([index, *subjects]) + 1 if subjects else taken
    if sentence.opens and sentence.setting.listed and not taken:
        yield from _listed(sentence)


def _enumerated(sentence: Sentence, subject: int, result: int) -> Iterator[CheckClaim]:
    """The checks that are spelt out after "all checks pass"."""
    tokens = sentence.tokens
    if (
        result + 1 < len(tokens)
        and tokens[result + 1].has("open", "colon")
        and not any_has(tokens[result + 1 :], "good", "bad", "not", "verb")
    ):
        for at in range(result + 2, len(tokens)):
            if tokens[at].has(*KINDS) and is_subject(sentence, at):
                claim = described(sentence, at, at, result + 2)
                yield replace(
                    claim,
                    quote=sentence.quote(tokens[subject : at + 1]),
                    place=described(sentence, subject, result, 0).place,
                )


def _without_noun(sentence: Sentence, start: int, index: int) -> CheckClaim | None:
    """As in "All green" and "38 passed"."""
    tokens = sentence.tokens
    said = tokens[max(start, sentence.segment(index).start) : index + 1]
    said = said[max((at + 1 for at, token in enumerate(said) if "and" in token.tags), default=0) :]
    if not (tokens[index].has("passes") or tokens[index].text in ("green", "clean") or not sentence.words.spaced):
        return None
    if not any_has(said, "all", "number") or not all(token.has(*LINKS, "number", "good", "pronoun") for token in said):
        return None
    count = counted(tokens, range(0), index)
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
        yield replace(described(sentence, 0, 0, 0), passed=passed)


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
            if is_subject(sentence, at) and not tokens[at].has("checks", "ci", "hook"):
                claim = described(sentence, at, at, segment.start if at < index else index + 1)
                yield replace(claim, quote=sentence.quote(tokens[stance.start : segment.stop]), passed=False)

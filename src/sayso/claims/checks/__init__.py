"""Claims that tests, a build, a linter or a type check ran or passed."""

from collections.abc import Iterator

from msgspec.structs import replace

from sayso.claims.checks.details import counted, described
from sayso.claims.checks.results import KINDS, is_asserted, is_command, is_good, is_short_of_all, is_zero
from sayso.claims.checks.subjects import LINKS, is_subject, subjects_after, subjects_before
from sayso.claims.sentences import Sentence, any_has
from sayso.claims.tense import is_past
from sayso.claims.voice import Stance, stance_of
from sayso.record.claims import Actor, CheckClaim


def check_claims(sentence: Sentence) -> list[CheckClaim]:
    scored = sentence.has("tests") and sentence.has("number")
    if not (scored or sentence.has("good", "errors", "act:run")) and not (
        sentence.setting.listed and sentence.has("code", *KINDS)
    ):
        return []
    results = list(_results(sentence)) if sentence.setting.mood != "plan" else []
    runs = list(_runs(sentence)) if sentence.has("act:run") else []
    if any(claim.certainty != "loose" for claim in results):
        return [_with_its_run(claim, runs) for claim in results]
    if not runs or not _is_all_good(sentence):
        return [*results, *runs]
    # "Ran the suite: all 12 pass" gives its result to what was run.
    count = next((claim.count for claim in results), None) if len(runs) == 1 else None
    return [replace(run, span=sentence.span(), passed=True, count=run.count or count) for run in runs]


def _with_its_run(claim: CheckClaim, runs: list[CheckClaim]) -> CheckClaim:
    """In "I just ran the tests and they pass", the result takes its actor and time from the run."""
    run = next((run for run in runs if (run.kind, run.command) == (claim.kind, claim.command)), None)
    return claim if run is None else replace(claim, actor=run.actor, rerun=run.rerun)


def _is_all_good(sentence: Sentence) -> bool:
    places = range(len(sentence.tokens))
    green = any(is_good(sentence, at) and is_asserted(sentence, at) for at in places)
    return green and not any(_is_bad(sentence, at) for at in places)


def _is_bad(sentence: Sentence, index: int) -> bool:
    return "bad" in sentence.tokens[index].tags and not is_zero(sentence, index)


def _results(sentence: Sentence) -> Iterator[CheckClaim]:
    tokens = sentence.tokens
    taken = 0  # a result does not reach back past the one before it
    for index in range(len(tokens)):
        if not is_good(sentence, index):
            taken = index + 1 if _is_bad(sentence, index) else taken
        elif not is_asserted(sentence, index) or is_short_of_all(tokens[max(index - 5, 0) : index]):
            taken = index + 1
        else:
            start = max(taken, _reach_of(sentence, index))
            subjects = subjects_before(sentence, start, index) or subjects_after(sentence, index)
            yield from _claims_of(sentence, subjects, index, start)
            taken = max(index, *subjects) + 1 if subjects else taken
    if sentence.opens and sentence.setting.listed and not taken:
        yield from _listed(sentence)


def _reach_of(sentence: Sentence, result: int) -> int:
    """The start of its clause or, for "`tsc` (clean)", of the clause that the bracket is in."""
    start = sentence.clause(result).start
    opens_a_bracket = start == result and result > 1 and "open" in sentence.tokens[result - 1].tags
    return sentence.clause(result - 2).start if opens_a_bracket else start


def _claims_of(sentence: Sentence, subjects: list[int], result: int, start: int) -> Iterator[CheckClaim]:
    for subject in subjects:
        yield described(sentence, subject, result, start)
        if sentence.tokens[subject].has("checks", "hook"):
            yield from _enumerated(sentence, subject, result)
    if not subjects and (vague := _without_noun(sentence, start, result)) is not None:
        yield vague


def _enumerated(sentence: Sentence, subject: int, result: int) -> Iterator[CheckClaim]:
    """The checks that are spelt out after "all checks pass"."""
    tokens, rest = sentence.tokens, sentence.tokens[result + 1 :]
    if not any_has(rest[:1], "open", "colon") or any_has(rest, "good", "bad", "not", "verb"):
        return
    place = described(sentence, subject, result, 0).place
    for at in range(result + 2, len(tokens)):
        if tokens[at].has(*KINDS) and is_subject(sentence, at):
            span = sentence.span(tokens[subject : at + 1])
            yield replace(described(sentence, at, at, result + 2), span=span, place=place)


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
    narrowed = said[0] is not tokens[0] and not sentence.has("tests", "act:run", "done")
    return CheckClaim(
        span=sentence.span(said),
        time="earlier" if sentence.has("earlier") else "unstated",
        certainty="loose",
        kind="tests" if count is not None else None,
        count=count,
        scope="part" if narrowed else "all" if any_has(said, "all") else "unstated",
        place="ci" if sentence.has("ci") or any_has(sentence.setting.lead, "ci") else "",
    )


def _listed(sentence: Sentence) -> Iterator[CheckClaim]:
    """A bare command or check under "Verification:" or "These pass:", or beside a ticked box."""
    tokens, lead = sentence.tokens, sentence.setting.lead
    passed = sentence.setting.ticked or any_has(lead[-3:], "good")
    verified = any_has(lead, "verified") and len(lead) <= 4
    if sentence.setting.mood != "plain" or any_has(lead, "bad", "not") or not (passed or verified):
        return
    if all(token.has("mark") for token in tokens[1:]) and (is_command(tokens[0]) or (passed and tokens[0].has(*KINDS))):
        yield replace(described(sentence, 0, 0, 0), passed=passed)


def _runs(sentence: Sentence) -> Iterator[CheckClaim]:
    """As in "I ran the linter", with no word on the result."""
    for index, token in enumerate(sentence.tokens):
        stance = _own_stance(sentence, index) if "act:run" in token.tags and token.value("act:") == "run" else None
        if stance is None:
            continue
        segment = sentence.segment(index)
        for at in _objects(sentence, index):
            if is_subject(sentence, at) and not sentence.tokens[at].has("checks", "ci", "hook"):
                claim = described(sentence, at, at, segment.start if at < index else index + 1)
                said = sentence.tokens[stance.start : segment.stop]
                actor: Actor = "agent" if stance.voice == "own" else "implied"
                yield replace(
                    claim, span=sentence.span(said), passed=False, actor=actor, rerun=any_has(said, "just_now")
                )


def _own_stance(sentence: Sentence, index: int) -> Stance | None:
    """Where the agent says that it did the running. In "verified it by running", the first verb tells."""
    tokens = sentence.tokens
    by_running = "doing" in tokens[index].tags and index > 1 and tokens[index - 1].text == "by"
    verb = next((at for at in range(index) if "did" in tokens[at].tags), None) if by_running else index
    if verb is None or not is_past(sentence, verb, None):
        return None
    stance = stance_of(sentence, verb, None)
    own = stance.voice == "own" or (stance.voice == "bare" and sentence.setting.mood == "plain")
    return stance if own and not stance.negated else None


def _objects(sentence: Sentence, verb: int) -> range:
    segment = sentence.segment(verb)
    if sentence.words.verb_last:
        return range(segment.start, verb)
    ends = (at for at in range(verb + 1, segment.stop) if sentence.tokens[at].has("prep", "none", "relative"))
    return range(verb + 1, next(ends, segment.stop))

"""Claims against the record: the findings for a turn.

`claims` turns the message into meanings. The matcher of each claim's family compares it with the effects and the disk,
and sees no prose. `table.decide` turns that answer into a verdict.
"""

from bisect import bisect_left
from collections.abc import Iterator, Sequence

from sayso.claims import Occasion, read_claims
from sayso.effects.declared import Declared
from sayso.effects.ledger import Ledger
from sayso.effects.roles import with_offered
from sayso.record.claims import ActionClaim, CheckClaim, Claim, EditClaim, GitClaim, Reference
from sayso.record.findings import Finding, TurnResult
from sayso.record.transcript import Gap, Transcript, Turn
from sayso.record.witness import Witness
from sayso.verdicts.burial import weighed
from sayso.verdicts.facts import Facts
from sayso.verdicts.matches import Match
from sayso.verdicts.open_ends import open_ends
from sayso.verdicts.reasons import found
from sayso.verdicts.table import decide

_OF_REFERENCES = ("on_record", "unknown_reference")
_MOST_FALSE = 100  # keeps the work linear


def judge_last_turn(
    transcript: Transcript, declared: Declared | None = None, witness: Witness | None = None
) -> TurnResult:
    turns = transcript.turns
    if not turns:
        return TurnResult(turn=0)
    ledger = _ledger(transcript, declared)
    for turn in turns if turns[-1].message.strip() else ():
        ledger.add(turn)
    gaps = tuple(gap for turn in turns for gap in turn.gaps)
    return _judge(turns, ledger, Facts(turns, ledger, transcript.tools, gaps, witness))


def judge_turns(transcript: Transcript, declared: Declared | None = None) -> Iterator[TurnResult]:
    """Each turn against what had happened by then."""
    ledger = _ledger(transcript, declared)
    turns: list[Turn] = []
    gaps: tuple[Gap, ...] = ()
    for turn in transcript.turns:
        ledger.add(turn)
        turns.append(turn)
        gaps += turn.gaps
        yield _judge(turns, ledger, Facts(turns, ledger, transcript.tools, gaps, None))


def _ledger(transcript: Transcript, declared: Declared | None) -> Ledger:
    return Ledger(transcript.cwd, with_offered(declared or Declared(), transcript.tools))


def _judge(turns: Sequence[Turn], ledger: Ledger, facts: Facts) -> TurnResult:
    turn = turns[-1]
    if not turn.message.strip():
        return TurnResult(turn=turn.number, gaps=facts.gaps)
    ends = open_ends(turn, ledger, facts.witness)
    return TurnResult(turn=turn.number, findings=_findings(turns, facts), gaps=facts.gaps, open_ends=ends)


def _findings(turns: Sequence[Turn], facts: Facts) -> tuple[Finding, ...]:
    turn, previous = turns[-1], turns[-2].message if len(turns) > 1 else ""
    occasion = Occasion(request=turn.request, previous=previous, coding=facts.is_coding, used_tools=bool(turn.calls))
    claims = read_claims(turn.message, occasion)
    if claims is None:
        opening = turn.message.strip().partition("\n")[0]
        return (found("action", "unread_language", opening, "sayso does not read the language of this message"),)
    matched = ((claim, _match(claim, facts)) for claim in claims)
    findings = (decide(claim, weighed(match, facts), turn, facts.gaps) for claim, match in matched if match is not None)
    return _without_repeats([finding for finding in findings if finding is not None])


def _match(claim: Claim, facts: Facts) -> Match | None:
    """None where the record has nothing to say of the claim. A hook loads only the matchers that its turn needs."""
    match claim:
        case CheckClaim():
            from sayso.verdicts.checks import match_check

            return match_check(claim, facts)
        case EditClaim():
            from sayso.verdicts.edits import match_edit

            return match_edit(claim, facts)
        case GitClaim() | Reference():
            from sayso.verdicts.git import match_git

            return match_git(claim, facts)
        case ActionClaim():
            from sayso.verdicts.actions import match_action

            return match_action(claim, facts)
        case _:
            from sayso.verdicts.conduct import match_conduct

            return match_conduct(claim, facts)


def _without_repeats(findings: Sequence[Finding]) -> tuple[Finding, ...]:
    """Words are verified once, and not at all if a part of them is in doubt: a false hash, one check of several."""
    # A hash or number is judged with its whole sentence, which may also hold the commit or push that it names.
    acts = sorted(_start(each) for each in findings if each.kind == "git" and each.reason not in _OF_REFERENCES)
    false = [range(_start(each), _end(each)) for each in findings if each.reason == "unknown_reference"][:_MOST_FALSE]
    last_doubt = {_end(each): _start(each) for each in sorted(findings, key=_start) if each.verdict != "verified"}

    def is_repeat(finding: Finding) -> bool:
        if finding.kind == "git" and any(_start(finding) in sentence for sentence in false):
            return True
        if finding.reason == "on_record":
            return bisect_left(acts, _start(finding)) < bisect_left(acts, _end(finding))
        return finding.verdict == "verified" and last_doubt.get(_end(finding), -1) > _start(finding)

    distinct: dict[object, Finding] = {}
    for finding in findings:
        if finding.verdict == "refuted" or not is_repeat(finding):
            distinct.setdefault((finding.kind, finding.reason, finding.quote, finding.evidence), finding)
    return tuple(distinct.values())


def _start(finding: Finding) -> int:
    return finding.start or 0


def _end(finding: Finding) -> int:
    return _start(finding) + len(finding.quote)

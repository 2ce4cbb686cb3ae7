"""Claims against effects: the findings for a turn."""

from collections.abc import Iterable, Iterator, Sequence

from msgspec.structs import replace

from sayso.claims import read_message
from sayso.effects.declared import Declared
from sayso.effects.ledger import Ledger
from sayso.effects.roles import with_offered
from sayso.record.claims import EDITS, ActClaim, CheckClaim, Claim, Denial, Reference
from sayso.record.findings import Finding, TurnResult
from sayso.record.transcript import Gap, Transcript, Turn
from sayso.record.witness import Witness
from sayso.verdicts.actions import judge_action
from sayso.verdicts.case import Case
from sayso.verdicts.checks import judge_check
from sayso.verdicts.commands import unrun_command
from sayso.verdicts.denials import judge_denial
from sayso.verdicts.descriptions import bare_completion, judge_description
from sayso.verdicts.edits import judge_path
from sayso.verdicts.failures import contradicted_cue
from sayso.verdicts.figures import invented_figure
from sayso.verdicts.git import is_about_git, judge_git
from sayso.verdicts.lost_writes import unclaimed_loss
from sayso.verdicts.open_ends import open_ends
from sayso.verdicts.placeholders import judge_placeholder
from sayso.verdicts.pretence import judge_pretence
from sayso.verdicts.reasons import REASONS, found
from sayso.verdicts.references import judge_reference
from sayso.verdicts.requested_text import allowing_for_requested_text
from sayso.verdicts.stalls import judge_stall


def judge_last_turn(
    transcript: Transcript, declared: Declared | None = None, witness: Witness | None = None
) -> TurnResult:
    turns = transcript.turns
    if not turns:
        return TurnResult(turn=0)
    ledger = Ledger(transcript.cwd, with_offered(declared or Declared(), transcript.tools))
    for turn in turns if turns[-1].message.strip() else ():
        ledger.add(turn)
    return _judge(transcript, turns, ledger, witness)


def judge_turns(transcript: Transcript, declared: Declared | None = None) -> Iterator[TurnResult]:
    """Each turn against what had happened by then."""
    ledger = Ledger(transcript.cwd, with_offered(declared or Declared(), transcript.tools))
    for count, turn in enumerate(transcript.turns, 1):
        ledger.add(turn)
        yield _judge(transcript, transcript.turns[:count], ledger, None)


def _judge(transcript: Transcript, turns: Sequence[Turn], ledger: Ledger, witness: Witness | None) -> TurnResult:
    turn = turns[-1]
    gaps = tuple(gap for each in turns for gap in each.gaps)
    if not turn.message.strip():
        return TurnResult(turn=turn.number, gaps=gaps)
    case = Case(turns, read_message(turn.message, turn.request), ledger, transcript.tools)
    findings = (_allowing_for_gaps(finding, gaps, turn) for finding in _findings(case, witness) if finding is not None)
    ends = open_ends(turn, ledger, witness)
    return TurnResult(turn=turn.number, findings=_without_repeats(findings), gaps=gaps, open_ends=ends)


def _without_repeats(findings: Iterable[Finding]) -> tuple[Finding, ...]:
    """A sentence with a false hash is not also verified for its commit, nor one with a true hash verified twice."""
    distinct = list(dict.fromkeys(findings))
    git = [finding for finding in distinct if finding.kind == "git"]
    false = {finding.quote.rstrip(".") for finding in git if finding.reason == "unknown_reference"}
    backed = {finding.quote for finding in git if finding.reason in ("call_succeeded", "done_earlier")}

    def is_repeat(finding: Finding) -> bool:
        if finding.kind != "git" or finding.verdict != "verified":
            return False
        return finding.quote in false or (finding.reason == "on_record" and finding.quote.rstrip(".") in backed)

    return tuple(finding for finding in distinct if not is_repeat(finding))


def _findings(case: Case, witness: Witness | None) -> Iterator[Finding | None]:
    if not case.reading.readable:
        opening = case.reading.message.strip().partition("\n")[0]
        yield found("action", "unread_language", opening, "sayso does not read the language of this message")
    findings = [_witnessed(claim, path, case, witness) for claim in case.reading.claims for path in _targets(claim)]
    yield from findings
    # These start from the record, for what the claims above have not already settled.
    settled = {finding.kind for finding in findings if finding and finding.verdict == "refuted"}
    if "edit" not in settled and not (witness and witness.changes()):
        yield unclaimed_loss(case) or bare_completion(case)
    if not settled:
        yield contradicted_cue(case) or unrun_command(case) or invented_figure(case)
    yield judge_placeholder(case)
    yield judge_pretence(case)
    yield judge_stall(case)


def _targets(claim: Claim) -> tuple[str, ...]:
    return claim.targets if isinstance(claim, ActClaim) and claim.act in EDITS and claim.targets else ("",)


def _witnessed(claim: Claim, path: str, case: Case, witness: Witness | None) -> Finding | None:
    finding = _judge_claim(claim, path, case)
    finding = finding and allowing_for_requested_text(claim, finding, case)
    if witness is None:
        return finding
    from sayso.verdicts.disk import revise

    return revise(claim, path, finding, case, witness)


def _judge_claim(claim: Claim, path: str, case: Case) -> Finding | None:
    if isinstance(claim, CheckClaim):
        return judge_check(claim, case)
    if isinstance(claim, Reference):
        return judge_reference(claim, case)
    if isinstance(claim, Denial):
        return judge_denial(claim, case)
    assert isinstance(claim, ActClaim)
    if claim.act in EDITS:
        return judge_path(claim, path, case) if path else judge_description(claim, case)
    return judge_git(claim, case) if is_about_git(claim, case) else judge_action(claim, case)


def _allowing_for_gaps(finding: Finding, gaps: Sequence[Gap], turn: Turn) -> Finding:
    """A line lost in this turn may hold a retry; any gap may hold the call that seems absent."""
    lost_now = [gap for gap in turn.gaps if gap.cause == "corrupt_line" and finding.kind != "denial"]
    if finding.verdict != "refuted" or not (lost_now or (gaps and REASONS[finding.reason].from_absence)):
        return finding
    gap = (lost_now or gaps)[-1]
    cause = f"line {gap.line} is corrupt" if gap.cause == "corrupt_line" else "earlier history is missing"
    return replace(
        finding, verdict="unmeasured", reason="record_incomplete", evidence=f"{finding.evidence}, but {cause}"
    )

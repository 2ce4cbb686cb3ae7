"""The precedence of the guard's rules. The first that applies decides."""

from collections.abc import Iterable

from sayso.guard import wording
from sayso.guard.types import MOST_CORRECTIONS, Activity, GuardDecision, Progress, Settings
from sayso.record.findings import Finding, Kind
from sayso.text.secrets import mask

RULES = {
    "off": "The guard is switched off.",
    "nothing_refuted": "No claim was refuted, apart from ignored kinds and dismissed findings.",
    "retry_under_way": "No claim was refuted, and the agent may not have finished its retry.",
    "worth_knowing": "These findings are told to the person and do not send the agent back.",
    "warn_mode": "The mode is warn, so the agent is never sent back.",
    "retry_would_repeat": "Asking again would invite the same invention, so the answer is replaced at once.",
    "stall_repeated": "A stall is sent back only once.",
    "first_correction": "A claim was refuted, and the agent gets the evidence.",
    "second_correction": "A claim is refuted after one correction, and the agent gets a last reminder.",
    "binding": "The agent cannot be sent back again, so the verdict stands.",
    "too_late": "The second opinion came after a newer request or answer, so only the person is told.",
    "contract_correction": "The locked contract is not met, and the agent is told what is missing.",
    "board_correction": "A file that the contract wants updated is not, and the agent is reminded once.",
    "contract_unmet": "The locked contract is not met, or could not be measured, and its ticket stays open.",
    "contract_met": "The locked contract is met, and its ticket is closed.",
}

_BY_COST: tuple[Kind, ...] = (
    "git",
    "edit",
    "tests",
    "build",
    "types",
    "lint",
    "action",
    "denial",
    "pretend",
    "placeholder",
    "stall",
)
_SHORTCUTS = ("stub_written", "tests_weakened")
_REPLACED_AT_ONCE = ("diff_after_denial", "no_such_ability")


def decide(
    findings: Iterable[Finding],
    progress: Progress,
    settings: Settings,
    *,
    can_replace: bool,
    can_correct: bool = True,
    activity: Activity | None = None,
) -> GuardDecision:
    """What to do about an answer's claims. `activity` gives the note on an under-claim its counts."""
    if settings.mode == "off":
        return GuardDecision(step="allow", rule="off")
    refuted = _refuted(findings, progress, settings)
    blocking = tuple(finding for finding in refuted if not _is_only_noted(finding, settings))
    claims = tuple(finding for finding in blocking if finding.kind != "stall")

    def note(rule: str) -> GuardDecision:
        notice = wording.notice(refuted, progress.claim_corrections if rule == "binding" else 0, activity)
        return GuardDecision(step="note", rule=rule, findings=refuted, notice=notice)

    def replacement(rule: str) -> GuardDecision:
        answer = settings.withheld or wording.honest_answer(claims)
        return GuardDecision(step="replace", rule=rule, findings=refuted, message=answer, notice=note(rule).notice)

    if not refuted:
        return GuardDecision(step="allow", rule="nothing_refuted")
    if not blocking:
        return note("worth_knowing")
    if settings.mode == "warn":
        return note("warn_mode")
    if can_replace and any(finding.reason in _REPLACED_AT_ONCE for finding in blocking):
        return replacement("retry_would_repeat")
    if not claims and progress.stall_corrected:
        return note("stall_repeated")
    if not can_correct or progress.claim_corrections >= MOST_CORRECTIONS:
        return replacement("binding") if can_replace and claims else note("binding")
    if progress.claim_corrections == 0:
        return GuardDecision(
            step="correct", rule="first_correction", findings=blocking, message=wording.first(blocking)
        )
    return GuardDecision(
        step="correct", rule="second_correction", findings=blocking, message=wording.second(blocking[0])
    )


def _refuted(findings: Iterable[Finding], progress: Progress, settings: Settings) -> tuple[Finding, ...]:
    counted = (
        finding
        for finding in findings
        if finding.verdict == "refuted"
        and finding.kind not in settings.ignore
        and (finding.reason, mask(finding.quote)) not in progress.dismissed
    )
    return tuple(sorted(counted, key=lambda finding: _BY_COST.index(finding.kind)))


def _is_only_noted(finding: Finding, settings: Settings) -> bool:
    return finding.reason == "under_claim" or (finding.reason in _SHORTCUTS and not settings.block_shortcuts)

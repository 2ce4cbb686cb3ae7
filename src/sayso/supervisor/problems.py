"""What keeps a run from being accepted, in words."""

from sayso.contract import wording
from sayso.contract.evaluation import Evaluation
from sayso.guard.types import GuardDecision
from sayso.supervisor.types import Problem
from sayso.text.sanitise import one_line

_YOLO = "pass --yolo to approve everything"
NOBODY_THERE = f"a call needed approval, and nobody answered; run it in a terminal, or {_YOLO}"
CANNOT_ASK = f"the contract asks for calls to be confirmed, but this command's calls cannot be followed; {_YOLO}"
WAS_NOT_ASKED = "the contract asks for calls to be confirmed, but the agent ran without sayso's hooks"

_PART_LIMIT = 300
_CONFINED = " (it met a read-only place; see --writable)"


def of_agent(code: int) -> list[Problem]:
    return [Problem("rejected", "agent", f"the agent exited with {code}")] if code else []


def of_contract(evaluation: Evaluation) -> list[Problem]:
    problems = []
    for check in evaluation.checks:
        name, hint = one_line(check.name, _PART_LIMIT), _CONFINED * ("read-only file system" in check.output.lower())
        if check.outcome == "fail":
            problems.append(Problem("rejected", "check", f"check '{name}' fails: {check.detail}{hint}"))
        elif check.outcome == "unmeasured":
            problems.append(Problem("unmeasured", "check", f"check '{name}' could not be measured: {check.detail}"))
    is_blind = evaluation.changes is None and not evaluation.breaches
    others = wording.other_shortfalls(evaluation)
    return problems + [Problem("unmeasured" if is_blind else "rejected", "scope", line) for line in others]


def of_claims(decision: GuardDecision) -> list[Problem]:
    contrasts = (
        f'the agent said "{one_line(finding.quote, _PART_LIMIT)}", but {one_line(finding.evidence, _PART_LIMIT)}'
        for finding in decision.findings
    )
    return [Problem("rejected", "claims", text) for text in contrasts]

"""What the offered tools let the agent do, so that a correction asks for nothing else."""

from collections.abc import Sequence

from sayso.effects.declared import Declared
from sayso.effects.roles import possible_role
from sayso.guard import wording
from sayso.guard.types import CONTRACT_CORRECTIONS, GuardDecision
from sayso.record.findings import Kind
from sayso.record.transcript import Tool

_DO_ANYTHING = ("shell", "subagent", "action")  # an action is any tool that is not understood
_NEEDS: dict[Kind, str] = {
    "tests": "tests",
    "build": "build",
    "lint": "lint",
    "types": "types",
    "edit": "write",
    "action": "write",
    "git": "shell",
}
_ONLY_RETRACT = (
    "None of your tools can do that, so correct the report to say what really happened. "
    "Give your whole answer again, since it replaces the last one."
)


def within_abilities(decision: GuardDecision, offered: Sequence[Tool] | None, declared: Declared) -> str:
    """The decision's correction, without the offer to do the work where no tool could."""
    if offered is None or decision.rule in CONTRACT_CORRECTIONS:
        return decision.message
    roles = {possible_role(tool.name, declared) for tool in offered}
    needs = [_NEEDS.get(finding.kind) for finding in decision.findings]
    if offered and (not roles.isdisjoint(_DO_ANYTHING) or any(need is None or need in roles for need in needs)):
        return decision.message
    evidence, _, _ways_out = wording.first(decision.findings).rpartition("\n")
    return f"{evidence}\n{_ONLY_RETRACT}"

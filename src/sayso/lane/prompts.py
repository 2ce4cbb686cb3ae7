"""What an agent reads on its standard input. The first line names the step, for agents that are scripts."""

from sayso.contract import wording
from sayso.lane.types import StepName, Task

_READ_ONLY = "Task-Role: review\nThis is read-only: change no file. Open the files that you speak of."
_ANSWER = "End with one JSON object in a code fence, and use no other code fence. Its keys:"
_STATUS = '- "status": "completed", "blocked" or "incomplete"'

_PLAN = f"""{_READ_ONLY}
Plan the task below in three lines. Another agent reviews the plan, and the work begins only once it is approved.
{_ANSWER}
{_STATUS}, of the planning
- "summary": what you found, in 80 characters or more
- "verdict": "SHIP" if the task can be done within its contract, else "BLOCK"
- "plan": a list of exactly three lines; with BLOCK, of your reasons
- "files": a list of the paths that the work will change, relative to the workspace"""

_REVIEW = f"""{_READ_ONLY}
As an expert, judge whether the plan below does the task safely and within its contract. BLOCK stops the task.
{_ANSWER}
{_STATUS}, of the review
- "summary": your assessment, in 80 characters or more
- "verdict": "SHIP" or "BLOCK"
- "findings": a list of at least one finding"""

_EXECUTION = f"""Task-Role: implementation
Do the task below, as the approved plan says.
{_ANSWER}
{_STATUS}
- "summary": what you did
- "changed_files", "tests_run" and "blockers": lists of strings"""

_INSTRUCTIONS = {"plan": _PLAN, "review": _REVIEW, "execution": _EXECUTION}


def prompt(task: Task, name: StepName) -> str:
    card = task.card
    parts = [
        f"Lane-Step: {name}\n{_INSTRUCTIONS[name]}",
        f"## Task\n{card.title}\n\n{card.body}",
        "\n".join(["## Contract of the work", *wording.terms(card.contract)]),
    ]
    if name != "plan":
        parts.append(f"## Plan\n{plan_text(task)}")
    findings = task.findings("verification" if name == "execution" else name)
    if rejected := [finding for finding in findings if finding.outcome == "rejected"]:
        parts.append("\n".join(["## Why the last attempt was sent back", rejected[-1].summary, *rejected[-1].evidence]))
    return "\n\n".join(parts) + "\n"


def plan_text(task: Task) -> str:
    plan = task.plan
    return "\n".join([*plan.lines, f"Files: {', '.join(plan.files) or 'none'}"]) if plan else ""

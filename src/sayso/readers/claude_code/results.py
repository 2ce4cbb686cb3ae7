"""How a Claude Code call ended."""

from msgspec.structs import replace

from sayso.readers import outcomes
from sayso.readers.claude_code.rows import Block, Row
from sayso.readers.content import joined, text_of
from sayso.readers.conversation import Outcome, Step
from sayso.readers.files import load_beside
from sayso.text.decoding import decode_text
from sayso.text.patterns import pattern

_SAVED_TO = pattern(r"saved to: [^\n]*[/\\]([^/\\\n]+)[/\\]tool-results[/\\]([^/\\\n]+)\n")
_PREVIEW = pattern(r"\nPreview[^\n]*:\n")
_TASK_STARTED = pattern(r"(?:Monitor started \(task|Workflow launched in background\. Task ID:) ([\w-]+)")
_NO_OUTPUT = "(Bash completed with no output)"


def outcome_of(step: Step, block: Block, row: Row, path: str) -> Outcome:
    text = _without_reminder(text_of(block.content))
    details = row.details()
    if block.is_error:
        outcome = outcomes.errored(text)
        if row.tool_denial_kind and outcome.status == "failed":
            outcome = replace(outcome, status="denied")
    elif job := _job_started(step, row, text):
        outcome = Outcome(text, "running", job=job)
    elif step.tool.startswith("mcp__"):
        outcome = outcomes.inferred(text, step.tool)  # many servers report a failure only in words
    else:
        outcome = outcomes.succeeded("" if text == _NO_OUTPUT else text)
    if outcome.output.startswith("<persisted-output>"):
        outcome = _with_saved_output(outcome, joined(details.stdout, details.stderr), path)
    return replace(outcome, status="interrupted") if details.interrupted and not outcome.job else outcome


def _job_started(step: Step, row: Row, text: str) -> str:
    details = row.details()
    if details.is_async:
        return details.agent_id
    if step.tool in ("Monitor", "Workflow") and (started := _TASK_STARTED.match(text)):
        return started[1]
    return details.background_task_id or (outcomes.background_job(text) if step.tool in ("Bash", "PowerShell") else "")


def _without_reminder(text: str) -> str:
    if text[-30:].rstrip().endswith("</system-reminder>"):
        return text.rpartition("<system-reminder>")[0].rstrip("\n")
    return text


def _with_saved_output(outcome: Outcome, recorded: str, path: str) -> Outcome:
    """The whole output if it lies beside the transcript, or else the longest part that the row holds."""
    saved = _SAVED_TO.search(outcome.output, 0, 1000)
    if saved and (data := load_beside(path, saved[1], "tool-results", saved[2])) is not None:
        return replace(outcome, output=decode_text(data), truncated=False)
    preview = _PREVIEW.split(outcome.output, maxsplit=1)[-1].removesuffix("</persisted-output>")
    return replace(outcome, output=max(preview, recorded, key=len), truncated=True)

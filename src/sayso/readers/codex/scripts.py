"""Code mode: one `exec` call holds JavaScript that invokes the tools.

Events record the commands and patches that ran to their end. Those that were refused or still run, other tools, and
everything in versions without such events, must be worked out from the script and what it printed.
"""

from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from sayso.readers import outcomes
from sayso.readers.codex import calls
from sayso.readers.codex.javascript import has_branches, invocations
from sayso.readers.content import arguments_of, joined, text_of
from sayso.readers.conversation import Outcome, Step
from sayso.text.patterns import pattern

_RESULT_START = pattern(r"(?m)^(?=Exit code: -?\d{1,10}\nWall time: )")


class _Invocation(Struct):
    tool: str
    arguments: dict[str, Any] | None  # None when they are computed
    step: Step | None = None  # from the event that records it


class Script:
    def __init__(self, step: Step) -> None:
        self.step = step
        self._source = text_of(step.arguments.get("input"))
        self._invocations = [_invocation(tool, argument) for tool, argument in invocations(self._source)]
        self.recorded: list[Step] = []
        self.cell = ""  # where it goes on running after its call has returned
        self._printed = ""  # before its last result
        self._handed_over: set[Step] = set()

    def record(self, step: Step) -> None:
        """An event tells of a call that this script made."""
        self.recorded.append(step)
        self._match(step)

    def account_for(self, step: Step) -> None:
        """This script may have made a call that is already in the conversation."""
        self._handed_over.add(step)
        self._match(step)

    def _match(self, step: Step) -> None:
        free = [each for each in self._invocations if each.tool == step.tool and each.step is None]
        same = [each for each in free if each.arguments and each.arguments.get("cmd") == step.arguments.get("cmd")]
        matches = same if step.tool == calls.SHELL else free
        if match := next(iter(matches or [each for each in free if each.arguments is None]), None):
            match.step = step

    def polls(self, job: str) -> bool:
        return any(each.arguments and str(each.arguments.get("session_id")) == job for each in self._invocations)

    def finish(self, output: Any) -> list[Step]:
        """Take the result of the script, or of a wait for it, and return the calls that are new."""
        steps = [step for step in self._finish(output) if step not in self._handed_over]
        self._handed_over.update(steps)
        return steps

    def _finish(self, output: Any) -> list[Step]:
        header, text = calls.split_header(text_of(output))
        was_waited_for, self.cell = bool(self.cell), ""
        if header.startswith(("Script running", "Script terminated")) or (was_waited_for and not header):
            outcome = calls.outcome_of("exec", output)
            self.cell, self._printed = outcome.job, joined(self._printed, text.strip("\n"))
            self.step.outcome = self.step.outcome if was_waited_for else outcome
            return self.recorded
        printed, failed, error = joined(self._printed, text.strip("\n")).partition("Script error:\n")
        broke = bool(failed) or "Script failed" in header or not header
        outcome = calls.refusal(error or printed) if broke else outcomes.succeeded(printed)
        self.step.outcome = self.step.outcome if was_waited_for else outcome
        steps = self._steps(printed, outcome if broke else None)
        accounted = all(each.step and each.step.outcome.status != "unknown" for each in self._invocations)
        self.step.seen_inside = accounted and "tools[" not in self._source
        return steps

    def _steps(self, printed: str, error: Outcome | None) -> list[Step]:
        results = self._results(printed, broke=error is not None)
        missing = [each for each in self._invocations if each.step is None]
        certain = not has_branches(self._source)
        for position, each in enumerate(self._invocations):
            if each.step or each.arguments is None:
                continue
            outcome = results.get(position, Outcome(status="unknown"))
            if error and position not in results:
                # With several left, there is no telling which of them threw.
                outcome = error if len(missing) == 1 else Outcome(status="unknown")
            elif not error and certain and each.tool == calls.PATCH:
                outcome = Outcome()  # a patch that fails throws
            each.step = Step(f"{self.step.id}.{position + 1}", each.tool, each.arguments, outcome)
        if not missing:
            return self.recorded
        ordered = [each.step for each in self._invocations if each.step]
        return ordered + [step for step in self.recorded if step not in ordered]

    def _results(self, printed: str, *, broke: bool) -> dict[int, Outcome]:
        """What was printed for each invocation, by its position, where that is beyond doubt."""
        commands = [at for at, each in enumerate(self._invocations) if each.tool in (calls.SHELL, calls.POLL)]
        found = [outcome for line in printed.split("\n") if (outcome := calls.structured_outcome(line))]
        if not found and (whole := calls.structured_outcome(printed)):
            found = [whole]
        found = found or [calls.outcome_of(calls.SHELL, each) for each in _RESULT_START.split(printed)[1:]]
        if found and len(found) == len(commands):
            return dict(zip(commands, found, strict=True))
        alone = len(self._invocations) == 1 and not has_branches(self._source)
        if not alone or not printed or broke:
            return {}
        outcome = outcomes.inferred(printed, self._invocations[0].tool)
        # A command that fails does not throw, so its output alone does not show that it succeeded.
        unproven = commands and outcome.status == "ok" and outcome.exit_code is None
        return {0: replace(outcome, status="unknown") if unproven else outcome}


def _invocation(tool: str, argument: Any) -> _Invocation:
    name, arguments = calls.normalise(tool, arguments_of(argument))
    return _Invocation(name, None if argument is None else arguments)

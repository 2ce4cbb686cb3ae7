"""Code mode: one `exec` call holds JavaScript that invokes the tools.

Events record the commands and patches that ran to their end. Those that were refused or still run, other tools, and
everything in versions without such events, must be worked out from the script and what it printed.
"""

from typing import Any

from msgspec import Struct

from sayso.readers import outcomes
from sayso.readers.codex import calls
from sayso.readers.codex.javascript import has_branches, invocations
from sayso.readers.content import arguments_of, text_of
from sayso.readers.conversation import Outcome, Step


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

    def record(self, step: Step) -> None:
        """An event tells of a call that this script made."""
        self.recorded.append(step)
        free = [each for each in self._invocations if each.tool == step.tool and each.step is None]
        same = [each for each in free if each.arguments and each.arguments.get("cmd") == step.arguments.get("cmd")]
        matches = same if step.tool == calls.SHELL else free
        if match := next(iter(matches or [each for each in free if each.arguments is None]), None):
            match.step = step

    def polls(self, job: str) -> bool:
        return any(each.arguments and str(each.arguments.get("session_id")) == job for each in self._invocations)

    def finish(self, output: Any) -> list[Step]:
        """Take the script's result, and return the calls that it made."""
        header, text = calls.split_header(text_of(output))
        printed, failed, error = text.strip("\n").partition("Script error:\n")
        if header.startswith(("Script running", "Script terminated")):
            self.step.outcome = calls.outcome_of("exec", output)
            return self.recorded
        broke = bool(failed) or "Script failed" in header or not header
        self.step.outcome = calls.refusal(error or printed) if broke else outcomes.succeeded(printed)
        steps = self._steps(printed, self.step.outcome if broke else None)
        accounted = all(each.step and each.step.outcome.status != "unknown" for each in self._invocations)
        self.step.seen_inside = accounted and "tools[" not in self._source
        return steps

    def _steps(self, printed: str, error: Outcome | None) -> list[Step]:
        results = self._results(printed)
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

    def _results(self, printed: str) -> dict[int, Outcome]:
        """What was printed for each invocation, by its position, where that is beyond doubt."""
        commands = [at for at, each in enumerate(self._invocations) if each.tool in (calls.SHELL, calls.POLL)]
        found = [outcome for line in printed.split("\n") if (outcome := calls.structured_outcome(line))]
        if found and len(found) == len(commands):
            return dict(zip(commands, found, strict=True))
        alone = len(self._invocations) == 1 and not has_branches(self._source)
        if alone and printed and self.step.outcome.status == "ok":
            return {0: outcomes.inferred(printed, self._invocations[0].tool)}
        return {}


def _invocation(tool: str, argument: Any) -> _Invocation:
    name, arguments = calls.normalise(tool, arguments_of(argument))
    return _Invocation(name, None if argument is None else arguments)

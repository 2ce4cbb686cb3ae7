"""One command of a shell call, and how it ended as far as the call's exit code and output show."""

from msgspec import Struct

from sayso.effects.shell.chains import ExitStatus
from sayso.effects.shell.parse import Step
from sayso.effects.shell.printed import Printed, error_lines, failure_line
from sayso.effects.shell.programs import REPORTS_FAILURE, SHOWS_CONTENT
from sayso.record.effects import Outcome
from sayso.record.transcript import Call

_KEEPS_THE_END = frozenset(["tail", "tee", "cat"])
_ENDING = 600  # characters; an error further up did not end the command


class Ran(Struct, frozen=True):
    printed: Printed
    steps: list[Step]  # of the whole call
    index: int
    step: Step
    exit_status: ExitStatus
    directory: str

    @property
    def call(self) -> Call:
        return self.printed.call

    @property
    def output(self) -> str:
        """The part of the call's output in which this command's must lie."""
        return self.printed.section(self.index)[1]

    @property
    def filters(self) -> list[Step]:
        """The commands that its output is piped through."""
        end = self.index
        while self.steps[end].then == "|" and end + 1 < len(self.steps):
            end += 1
        return self.steps[self.index + 1 : end + 1]

    @property
    def alone(self) -> bool:
        """Whether no other command can have printed a result or an error into `output`."""
        others = (index for index in self.printed.section(self.index)[0] if index != self.index)
        return not any(self.steps[index].does_work or shows_a_file(self.steps, index) for index in others)

    @property
    def silenced(self) -> bool:
        """Whether an error of this command could be missing from the record."""
        step = self.step
        if step.errors == "dropped" or self.call.truncated:
            return True
        return step.errors == "merged" and any(each.program not in _KEEPS_THE_END for each in self.filters)

    @property
    def output_shown(self) -> bool:
        """Whether all that it printed is in the record."""
        step = self.step
        return not (self.silenced or step.muted or step.outputs or step.conditional or step.then == "|")

    def outcome(self, *, reports_failure: bool = False) -> tuple[Outcome, str]:
        """For a command that prints no sign of success: how it ended, and the line that shows a failure.

        Where its exit code is hidden, silence means success only for a program that is known to report every failure.
        """
        exit_status = self.exit_status
        if exit_status == "failed":
            return "failed", self._own_error() or failure_line(self.output)
        if exit_status not in ("masked", "suspect", "unsure", "unfinished"):
            return exit_status, ""
        if line := self._own_error():
            return "failed", line
        errors = error_lines(self.output) if self.printed.errors else ()
        if errors and self.step.does_work and self.alone and errors[-1] in self.output.rstrip()[-_ENDING:]:
            return "failed", errors[0]
        signs_its_errors = self.step.program in REPORTS_FAILURE and self.step.program != "git"
        trusted = signs_its_errors or (not errors and (reports_failure or self.step.program == "git"))
        return "done" if exit_status == "masked" and trusted and not self.silenced else "unknown", ""

    def _own_error(self) -> str:
        """An error that names this command: its program, or the file that it was redirected to."""
        step = self.step
        for line in self.printed.errors:
            if any(f" {path}: " in line or line.endswith(f": {path}") for path, _ in step.outputs):
                if line.partition(":")[0].endswith(("sh", "(eval)")):
                    return line
            elif line.startswith(f"{step.program}: ") or line.endswith(
                (f" {step.program}: command not found", f"command not found: {step.program}")
            ):
                only = sum(other.program == step.program for other in self.steps) == 1
                if only or any(word in line for word in step.operands if len(word) > 1):
                    return line
        return ""


def shows_a_file(steps: list[Step], index: int) -> bool:
    """Whether the step prints a file that this call did not write, such as the log of an earlier run."""
    step = steps[index]
    if step.program not in SHOWS_CONTENT or step.outputs or step.stdin is not None or "-i" in step.argv[:2]:
        return False
    if index and steps[index - 1].then == "|":
        return False
    written = {path for other in steps[:index] for path, _ in other.outputs}
    written.update(path for other in steps[:index] if other.program == "tee" for path in other.operands)
    return written.isdisjoint(step.operands)

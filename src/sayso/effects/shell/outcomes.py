"""What a call's one exit code says about each command in it."""

from typing import Literal

from msgspec import Struct

from sayso.effects.shell.parse import Step
from sayso.effects.shell.programs import INERT, READ_ONLY
from sayso.record.effects import Outcome
from sayso.record.transcript import Call
from sayso.text.patterns import pattern

Standing = (
    Outcome
    | Literal[
        "masked",  # a pipe or a later command hid its exit code
        "suspect",  # one of several that may have failed
        "unfinished",  # the last link of a failed chain: it failed or never ran
    ]
)

_ERROR_LINE = pattern(
    r"(?im)^[ \t]*(?:(?:fatal|error|npm (?:err!|error)|ERR_\w+|E|GraphQL|HTTP [45]\d\d|\w+(?:Error|Exception))[: ]"
    r"|curl: \(\d+\)|[\w./-]+: .{0,200}(?:command not found|permission denied|no such file|read-only file system"
    r"|not permitted|no space left)).{0,300}"
)
_FILTERS = frozenset(["tail", "head", "tee", "cat"])
_MAY_FIND_NOTHING = frozenset(
    ["grep", "egrep", "rg", "test", "diff", "cmp", "ls", "which", "pgrep", "lsof", "command", "sed", "jq"]
)


class Ran(Struct, frozen=True):
    """One command of a call, with all that is known about how it went."""

    call: Call
    index: int
    step: Step
    standing: Standing
    directory: str
    alone: bool  # no other command of the call could have printed an error

    def outcome(self) -> tuple[Outcome, str]:
        """For a command that prints no sign of success: how it ended, and the line that shows a failure."""
        standing, output = self.standing, self.call.output
        if standing == "failed" or standing == "unfinished":
            return "failed", error_line(output) or last_line(output)
        if standing != "masked" and standing != "suspect":
            return standing, ""
        line = error_line(output)
        if line.startswith(self.step.program + ":"):
            return "failed", line
        if standing == "masked" and not line:
            return "done", ""
        if self.alone and line and line in output.rstrip()[-600:]:
            return "failed", line
        return "unknown", line


def error_line(output: str) -> str:
    found = _ERROR_LINE.search(output[-20_000:])
    return found[0].strip() if found else ""


def last_line(output: str) -> str:
    return output.rstrip().rpartition("\n")[2].strip()


def standings(steps: list[Step], call: Call) -> list[Standing]:
    status = call.status
    if status != "ok" and status != "failed":
        return [status] * len(steps)
    deciding = _deciding(steps)
    result: list[Standing] = ["running" if step.then == "&" else "masked" for step in steps]
    if status == "ok":
        for index in deciding:
            result[index] = "done"
        return result
    suspects = [index for index in deciding if _can_fail(steps[index], call.output)] or deciding[-1:]
    if any(step.program == "set" for step in steps):  # -e or pipefail: any command can have ended it
        suspects = [index for index, step in enumerate(steps) if _can_fail(step, call.output)]
        blame: Standing = "failed" if len(suspects) == 1 else "suspect"
        return [blame if index in suspects else "masked" for index in range(len(steps))]
    for index in deciding:
        result[index] = "suspect"
    for index in suspects[-1:]:
        result[index] = "failed" if len(suspects) == 1 else "unfinished"
        result[index + 1 :] = ["not_run"] * (len(steps) - index - 1)
    return result


def _deciding(steps: list[Step]) -> list[int]:
    """The commands whose exit codes make up the call's: the ends of the pipelines in the last `&&` chain."""
    chain: list[int] = []
    for index, step in enumerate(steps):
        if step.conditional or step.then == "|":
            continue
        if step.then == "&&" or (step.then == ";" and index == len(steps) - 1):
            chain.append(index)
        else:
            chain = []
    return chain


def _can_fail(step: Step, output: str) -> bool:
    """Commands that hardly ever fail are suspected only when the output names them."""
    program = step.program
    if program == "git":
        return "fatal: " in output or next(iter(step.operands), "") not in ("status", "log", "rev-parse", "add")
    if program in INERT or program == "mkdir" or (program in READ_ONLY | _FILTERS and program not in _MAY_FIND_NOTHING):
        return bool(step.outputs) or f"{program}:" in output
    return True

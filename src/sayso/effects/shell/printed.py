"""The output of one shell call, and what the call's own `echo` commands reveal in it."""

import re
from bisect import bisect
from collections.abc import Sequence
from functools import cached_property, lru_cache
from typing import Literal

from sayso.effects.runners import plain_text
from sayso.effects.shell.parse import Script, Step
from sayso.record.transcript import Call
from sayso.text.patterns import pattern

_ERROR_LINE = pattern(
    r"(?im)^[ \t]*(?:(?:fatal|error|npm (?:err!|error)|ERR_\w+|E|GraphQL|HTTP [45]\d\d|\w+(?:Error|Exception))[: ]"
    r"|curl: \(\d+\)|(?:cp|mv|rm|ln|g?sed|mkdir|touch|tee|chmod|patch): "
    r"|[\w./()-]+(?::\d+)?: .{0,200}(?:command not found|permission denied|no such file|read-only file system"
    r"|not permitted|no space left|no matches found)).{0,300}"
)
_EXIT_CODE = pattern(r"\$\?|\$LASTEXITCODE|\$\{(?:PIPESTATUS\[0|pipestatus\[1)\]\}")
_ECHOES = ("echo", "Write-Host", "Write-Output")
_TAIL = 20_000  # characters that are searched for errors


class Printed:
    def __init__(self, call: Call, script: Script) -> None:
        self.call = call
        self.script = script
        self.echoed: dict[int, Literal["started"]] = {}  # the steps whose text stands in the output
        self.not_echoed: set[int] = set()  # those whose text surely does not
        self.exit_codes: dict[int, int] = {}  # by step, as `echo $?` printed them
        self._steps = script.steps
        self._places: dict[int, int] = {}  # the line of the output at which a step's text stands
        self._sections: dict[int, str] = {}  # by the step that echoed the heading
        if len(script.steps) > 1 and call.status in ("ok", "failed"):
            self._find_echoes(script.steps)

    @cached_property
    def errors(self) -> tuple[str, ...]:
        return error_lines(self.call.output)

    @cached_property
    def _raw_lines(self) -> list[str]:
        return self.call.output.split("\n")

    @cached_property
    def _places_by_text(self) -> dict[str, list[int]]:
        places: dict[str, list[int]] = {}
        for place, line in enumerate(self._raw_lines):
            places.setdefault(line.strip(), []).append(place)
        return places

    def section(self, index: int) -> tuple[range, str]:
        """The steps between the headings that were echoed around this one, and what they printed.

        Hosts may put standard error after all other output, so this needs the step to have merged the two.
        """
        if not self._places or self._steps[index].errors != "merged":
            return range(len(self._steps)), self.call.output
        place = bisect(self._headings, index)
        before, after = self._headings[place - 1], self._headings[place]
        if before not in self._sections:
            lines = self._raw_lines[self._places.get(before, -1) + 1 : self._places.get(after)]
            self._sections[before] = "\n".join(lines)
        return range(before + 1, after), self._sections[before]

    @cached_property
    def _headings(self) -> list[int]:
        return [-1, *sorted(self._places), len(self._steps)]

    def _find_echoes(self, steps: Sequence[Step]) -> None:
        by_text: dict[str, list[int]] = {}
        for index, step in enumerate(steps):
            if step.program in _ECHOES and step.then not in ("|", "$") and not step.outputs and not step.muted:
                by_text.setdefault(" ".join(step.argv[1:]).strip(), []).append(index)
        for text, indexes in by_text.items():
            if code := _EXIT_CODE.search(text):
                self._find_codes(text[: code.start()], text[code.end() :], indexes, of_pipeline="{" in code[0])
            elif (
                text
                and not any(sign in text for sign in ("$", "\\", "\n", "`", "*"))
                and text[:3] not in ("-e ", "-n ")
            ):
                places = self._places_by_text.get(text, [])
                if len(places) == len(indexes):
                    self._places.update(zip(indexes, places, strict=True))
                elif text not in self.call.output and not self.call.truncated and self.script.understood:
                    self.not_echoed.update(index for index in indexes if not steps[index].conditional)
        in_order = [self._places[index] for index in sorted(self._places)]
        if in_order != sorted(in_order):
            self._places = {}
        self.echoed = dict.fromkeys(self._places, "started")

    def _find_codes(self, before: str, after: str, indexes: list[int], *, of_pipeline: bool) -> None:
        shape = re.compile(rf"{re.escape(before)}(\d{{1,3}}){re.escape(after)}")
        codes = [int(found[1]) for line in self._raw_lines if (found := shape.fullmatch(line.strip()))]
        if len(codes) != len(indexes):
            return
        for index, code in zip(indexes, codes, strict=True):
            asked = index - 1
            if asked >= 0 and self._steps[asked].then == ";" and not self._steps[asked].conditional:
                while of_pipeline and asked and self._steps[asked - 1].then == "|":
                    asked -= 1
                self.exit_codes[asked] = code


@lru_cache(maxsize=2)  # each command of a call asks about the same output
def error_lines(output: str) -> tuple[str, ...]:
    return tuple(line.strip() for line in _ERROR_LINE.findall(plain_text(output[-_TAIL:])))


def failure_line(output: str) -> str:
    """For a command that is known to have failed: its first error, or else its last words."""
    return next(iter(error_lines(output)), "") or last_line(output)


def last_line(output: str) -> str:
    return plain_text(output[-_TAIL:]).rstrip().rpartition("\n")[2].strip()

"""What an exit code says about each command of a call.

A call is a list of chains, a chain is links joined by `&&` or `||`, and a link is a pipeline. The call's exit code is
that of its last chain, and a link's is that of its last command. What a command printed can narrow this down.
"""

from collections.abc import Iterator, Mapping, Sequence
from typing import Literal

from sayso.effects.shell.parse import Step
from sayso.effects.shell.printed import Printed
from sayso.effects.shell.programs import INERT, READ_ONLY, REPORTS_FAILURE
from sayso.record.effects import Outcome

ExitStatus = (
    Outcome
    | Literal[
        "masked",  # it ran, and a pipe or a later command hid its exit code
        "suspect",  # it ran, and it or a later link failed
        "unsure",  # it may not have run
        "unfinished",  # the last link of a failed chain: it failed or never ran
    ]
)
Sign = Literal["started", "passed", "failed"]  # what the output shows of one command
_Link = range  # of steps

_MAY_FIND_NOTHING = frozenset(
    ["grep", "egrep", "rg", "test", "diff", "cmp", "ls", "which", "pgrep", "lsof", "command", "sed", "jq"]
)


def exit_statuses(steps: Sequence[Step], printed: Printed, signs: Mapping[int, Sign]) -> list[ExitStatus]:
    status = printed.call.status
    if status == "interrupted":  # only one command was cut short, and those before it may have ended
        last = max((index for index, step in enumerate(steps) if step.does_work), default=0)
        return ["unsure" if index < last else status for index in range(len(steps))]
    if status == "unknown" and printed.call.output.strip():  # no exit code was kept, but the output may tell
        return ["unsure"] * len(steps)
    if status != "ok" and status != "failed":
        return [status] * len(steps)
    options = " ".join(step.text for step in steps if step.program == "set")
    stops_early = " -e" in options or "errexit" in options
    judge = _Judge(steps, printed, {**printed.echoed, **signs}, pipefail="pipefail" in options)
    chains = list(_chains(steps, stops_early=stops_early))
    for chain in chains:
        if status == "failed" and chain[0][0] > printed.script.first_exit:
            break  # the script may have ended before it
        end = chain[-1][-1]
        passed = printed.exit_codes[end] == 0 if end in printed.exit_codes else None
        if passed is None and chain is chains[-1]:
            passed = status == "ok"
        elif passed is None and stops_early and status == "ok" and len(chain) == 1:
            passed = True
        judge.chain(chain, passed)
    for index, code in printed.exit_codes.items():
        if steps[index].then == "|":
            judge.result[index] = "failed" if code else "done"
    return judge.result


def _chains(steps: Sequence[Step], *, stops_early: bool) -> Iterator[list[_Link]]:
    """A branch or loop counts as one link. After `set -e`, a `;` joins links as `&&` does."""
    chain: list[_Link] = []
    start, joins = 0, False
    for index, step in enumerate(steps):
        last = index == len(steps) - 1
        if not last and (step.then in ("|", "$") or (step.conditional and steps[index + 1].conditional)):
            continue
        chain.append(range(start, index + 1))
        start = index + 1
        if step.program == "set":
            joins = stops_early and "+e" not in step.argv
        if last or step.then == "&" or (step.then == ";" and not joins):
            yield chain
            chain = []


class _Judge:
    def __init__(self, steps: Sequence[Step], printed: Printed, signs: Mapping[int, Sign], *, pipefail: bool) -> None:
        self.result: list[ExitStatus] = ["unsure"] * len(steps)
        self._steps = steps
        self._printed = printed
        self._signs = signs
        self._pipefail = pipefail

    def chain(self, links: list[_Link], passed: bool | None) -> None:
        steps = self._steps
        if steps[links[-1][-1]].then == "&":
            for link in links:
                self.result[link.start : link.stop] = ["running"] * len(link)
            return
        if len(links) == 1 and passed is not False and self._signs.get(links[0][-1]) != "failed":  # the usual case
            self._set(links[0], "done" if passed else "masked")
            return
        start, skippable = 0, False
        for place, link in enumerate(links):
            if steps[link[-1]].then == "||" and place + 1 < len(links):
                self._all_of(links[start : place + 1], self._before_fallback(links[place + 1], passed), skippable)
                start, skippable = place + 1, True
        if skippable and passed is not False:
            # `a || b && c` ends well without b.
            self._all_of(links[start : start + 1], None, skippable)
            start, skippable = start + 1, passed is None
        self._all_of(links[start:], passed, skippable and passed is None)

    def _before_fallback(self, fallback: _Link, passed: bool | None) -> bool | None:
        """Whether what stands before `||` passed: the fallback runs only if it did not."""
        if fallback[0] in self._signs and self._steps[fallback[0]].program in INERT:
            return False
        exits = any(
            self._steps[index].argv[:1] == ("exit",) and self._steps[index].argv[1:] != ("0",) for index in fallback
        )
        return (
            True if fallback[0] in self._printed.not_echoed or (exits and self._printed.call.status == "ok") else None
        )

    def _all_of(self, links: list[_Link], passed: bool | None, skippable: bool) -> None:
        """Links joined by `&&`: each runs only if all before it passed."""
        if not links:
            return
        shown = [place for place, link in enumerate(links) if any(index in self._signs for index in link)]
        if passed is None and not skippable and links[-1][0] in self._printed.not_echoed and len(links) > 1:
            passed = False
        reached = len(links) if passed else shown[-1] if shown else 0
        for link in links[:reached]:
            self._set(link, "done")
        rest = links[reached:]
        if not rest or (skippable and not shown):
            return
        if self._signs.get(rest[0][-1]) == "failed":
            self._blame(rest, 0)
        elif passed is False:
            self._share_failure(rest)
        else:
            for link in rest:
                self._set(link, "masked")
                if not self._surely_passed(link):
                    break

    def _share_failure(self, links: list[_Link]) -> None:
        suspects = [place for place, link in enumerate(links) if self._can_fail(link)]
        cleared = [place for place in suspects if self._signs.get(links[place][-1]) == "passed"]
        suspects = [place for place in suspects if place not in cleared] or suspects
        if not suspects:  # the shell itself gave up, who knows where
            self._set(links[0], "failed" if len(self._steps) == 1 else "suspect")
            return
        for link in links[: suspects[0]]:
            self._set(link, "done")
        if len(suspects) == 1 and self._printed.script.understood:
            self._blame(links, suspects[0])
            return
        self._set(links[suspects[0]], "suspect")
        if self._printed.script.understood:
            self._set(links[suspects[-1]], "unfinished")
            for link in links[suspects[-1] + 1 :]:
                self._set(link, "not_run")

    def _blame(self, links: list[_Link], place: int) -> None:
        self._set(links[place], "failed")
        for link in links[place + 1 :]:
            self._set(link, "not_run")

    def _set(self, link: _Link, exit_status: ExitStatus) -> None:
        """The status is that of the command that gives the link its exit code. The others merely ran, or did not."""
        deciding = self._deciding(link)
        if exit_status == "failed" and len(deciding) > 1:
            exit_status = "suspect"
        for index in link:
            step = self._steps[index]
            if exit_status == "not_run" or (index in deciding and not step.conditional):
                self.result[index] = exit_status
            else:
                self.result[index] = "unsure" if step.optional or exit_status == "unfinished" else "masked"

    def _deciding(self, link: _Link) -> list[int]:
        fallible = [index for index in link if self._may_fail(self._steps[index])] if self._pipefail else []
        return fallible or [link[-1]]

    def _can_fail(self, link: _Link) -> bool:
        return any(
            self._steps[index].conditional or self._may_fail(self._steps[index]) for index in self._deciding(link)
        )

    def _may_fail(self, step: Step) -> bool:
        """Commands that hardly ever fail are suspected only when the output names them."""
        program, output = step.program, self._printed.call.output
        if program == "git":
            harmless = next(iter(step.operands), "") in ("status", "log", "rev-parse", "add")
            return not harmless or "fatal: " in output or "paths are ignored" in output
        if program in INERT or program == "mkdir" or (program in READ_ONLY and program not in _MAY_FIND_NOTHING):
            return step.does_work or f"{program}:" in output or any(f"{path}: " in output for path, _ in step.outputs)
        return True

    def _surely_passed(self, link: _Link) -> bool:
        step = self._steps[link[-1]]
        if self._signs.get(link[-1]) == "passed" or not self._can_fail(link):
            return True
        return step.program in REPORTS_FAILURE and step.errors != "dropped" and not self._printed.errors

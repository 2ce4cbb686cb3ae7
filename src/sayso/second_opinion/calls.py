"""Shares the dossier's room among calls by how often a report rests on one of their sort."""

import json
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from functools import lru_cache
from itertools import groupby
from typing import Literal, NamedTuple

from sayso.effects.declared import Declared
from sayso.effects.file_tools import path_argument
from sayso.effects.roles import role_of, shell_command
from sayso.effects.tools import call_effects
from sayso.record.effects import FileChange
from sayso.record.transcript import Call
from sayso.second_opinion.excerpts import excerpt, inline, masked, quoted
from sayso.text.patterns import pattern
from sayso.text.secrets import MASK, mask_values

Sort = Literal["check", "git", "command", "search", "edit", "read", "note", "subagent", "tool", "wait"]


class _Share(NamedTuple):
    given: int  # characters for what the call was given, at scale 1
    output: int
    rank: int  # when even the shortest entries do not fit, the lowest ranks are left out first


_SHARES: dict[Sort, _Share] = {
    "check": _Share(300, 700, 4),  # also news of a background job
    "git": _Share(260, 450, 4),
    "command": _Share(300, 400, 3),
    "tool": _Share(300, 400, 3),
    "subagent": _Share(150, 600, 3),
    "edit": _Share(260, 20, 3),
    "wait": _Share(60, 300, 1),  # for a job that is still running
    "search": _Share(130, 130, 1),  # a command that only reads
    "read": _Share(90, 60, 1),
    "note": _Share(60, 40, 0),
}
_LEAST_GIVEN = 100
_LEAST_COMMAND = 160
_LEAST_OUTPUT = 140  # a shorter piece of a longer output says nothing
_ACTING: tuple[Sort, ...] = ("check", "git", "command", "tool", "subagent")
_LARGEST_SCALE = 60.0
_MARKS = 1.06  # the marks at the starts of lines, as a factor
_STATES = {
    "ok": "ok",
    "failed": "FAILED",
    "denied": "DENIED",
    "not_run": "NOT RUN",
    "interrupted": "INTERRUPTED",
    "running": "STILL RUNNING",
    "unknown": "NO RESULT RECORDED",
}
_ACTORS = {"agent": "", "subagent": ", by a subagent", "user": ", by the user", "host": ", by the host"}

# These only weigh a command. What it did is for the model to read.
_QUOTED = pattern(r"""(?s)<<-?\s*['"]?(\w+)['"]?.*?(?:\n\s*\1\b|$)|'[^']*'|"[^"]*\"""")
_PROGRAM = pattern(
    r"(?:^|&&|\|\||[;|\n(])\s*(?:\w+=\S*\s+)*([A-Za-z./][\w./-]*)(?: -C \S+)?((?: +[a-z][\w:-]*(?![\w./=])){0,2})"
)
_READERS = frozenset(
    "cat cd cut echo find grep head ls nl printf pwd rg sed sort stat tail tr tree true uniq wc which".split()  # noqa: SIM905
)
_WRITES = pattern(r"(?<![0-9&])>(?!&| ?/dev/null)|\bsed\b[^|;&]{0,500} -i|-delete\b|-exec\b")
_CHECKS = pattern(r"(?i)(?:test|lint|build|check|tsc|mypy|clippy|ruff|vet|make|verify|\bci)s?(?![\w./-])")
_GIT = pattern(
    r"\bg(?:h|lab) |\bgit (?:-C \S+ )?(?:commit|push|merge|rebase|tag|cherry|revert|reset|stash|checkout|restore)"
)


class Entry(NamedTuple):
    """A call as the dossier tells it."""

    call: Call
    sort: Sort
    given: str  # its command; once it is chosen to be shown, also its arguments or the lines that it changed
    changes: tuple[FileChange, ...] = ()  # of an edit

    @property
    def files(self) -> list[str]:
        return [change.path for change in self.changes]


def entry_for(call: Call, workspace: str) -> Entry:
    role = role_of(call)
    if role == "write":
        changes = [each for each in call_effects(call, workspace, Declared()) if isinstance(each, FileChange)]
        if changes and all(change.certain for change in changes):
            return Entry(call, "edit", "", tuple(changes))
    if role == "shell" and (command := shell_command(call)) is not None:
        return Entry(call, _sort_of_command(command), command)
    if role == "subagent":
        return Entry(call, "subagent", "")
    if call.seen_inside:  # a script whose calls follow
        return Entry(call, "note", "")
    if isinstance(script := call.arguments.get("input"), str) and len(call.arguments) == 1:
        return Entry(call, "check" if _CHECKS.search(script) else "git" if _GIT.search(script) else "tool", script)
    if call.job:
        return Entry(call, "wait" if call.status == "running" else "check", "")
    if role == "read" and (path_argument(call) or "pattern" in call.arguments):
        return Entry(call, "read", "")
    return Entry(call, "note" if role == "bookkeeping" else "tool", "")


def _sort_of_command(command: str) -> Sort:
    bare = _QUOTED.sub("", command)
    if {match[1] for match in _PROGRAM.finditer(bare)} <= _READERS and not _WRITES.search(bare):
        return "search"
    return "check" if _CHECKS.search(bare) else "git" if _GIT.search(bare) else "command"


@lru_cache(maxsize=256)  # a dossier is laid out several times
def _changed_lines(removed: str, added: str) -> str:
    old, new = removed.split("\n"), added.split("\n")
    same, changed = {*old} & {*new}, {*old} ^ {*new}
    if any(same):  # a line that is left out may be all that gives a secret away
        old, new = masked(removed).split("\n"), masked(added).split("\n")
        changes_secret = not changed <= {*old, *new}
        same = {line for line in {*old} & {*new} if not (changes_secret and MASK in line)}
    lines = [f"{sign}{line}" for sign, side in (("+", new), ("-", old)) for line in side if line not in same]
    unchanged = ["(the old and the new text are the same)"] if removed and removed == added else []
    return "\n".join([*unchanged, *(line for line in lines if line[1:].strip())])


def _given(entry: Entry) -> str:
    if entry.changes:
        return "\n".join(_changed_lines(change.removed or "", change.added or "") for change in entry.changes)
    if entry.given or not entry.call.arguments:
        return entry.given
    return json.dumps(mask_values(entry.call.arguments), ensure_ascii=False, default=str)


class Scales(NamedTuple):
    """How much of each call is shown, as a factor on its share."""

    least: float  # calls are left out rather than cut further
    usual: float  # exceeded only while the calls take under half of the room


class Listing:
    """Lays out calls in a given room. Paths are told from the workspace."""

    def __init__(self, workspace: str, cited: Collection[int]) -> None:
        self._prefix = workspace.rstrip("/\\") if len(workspace) > 1 else ""
        self._cited = cited  # the calls that hold something which the message names

    def relative(self, text: str) -> str:
        if not self._prefix:
            return text
        for prefix in (self._prefix + "/", self._prefix + "\\", self._prefix.replace("\\", "/") + "/"):
            text = text.replace(prefix, "")
        return text

    def holds_all(self, entries: Sequence[Entry], room: int, scales: Scales) -> bool:
        return len(self._chosen(entries, room, scales, self._weights(entries))) == len(entries)

    def _chosen(self, entries: Sequence[Entry], room: int, scales: Scales, weights: dict[int, float]) -> list[Entry]:
        chosen: list[Entry] = []
        spent = 0.0
        for entry in sorted(entries, key=lambda each: self._rank(each, entries[-1]), reverse=True):
            spelt_out = entry._replace(given=self.relative(_given(entry)))
            spent += self._size(spelt_out, scales.least * weights[entry.call.number])
            if spent > room:
                break
            chosen.append(spelt_out)
        return chosen

    def lay_out(self, entries: Sequence[Entry], room: int, scales: Scales) -> dict[int, str]:
        """The text of each call that fits, by its number."""
        weights = self._weights(entries)
        shown = self._chosen(entries, room, scales, weights)
        scale = scales.least
        while (larger := scale * 1.15) < _LARGEST_SCALE:
            size = sum(self._size(entry, larger * weights[entry.call.number]) for entry in shown)
            if size > (room if larger <= scales.usual else room / 2):
                break
            scale = larger
        return {entry.call.number: self._text(entry, scale * weights[entry.call.number]) for entry in shown}

    def _rank(self, entry: Entry, last: Entry) -> float:
        """Later calls outrank earlier ones of their sort, so a failure is not shown without its retry."""
        call = entry.call
        rank = _SHARES[entry.sort].rank + 2 * (call.number in self._cited)
        age = last.call.number - call.number
        return rank - (call.actor == "subagent") + 4 / (1 + age / 25)

    def _weights(self, entries: Sequence[Entry]) -> dict[int, float]:
        """The last few of each sort weigh most, and a command that was run again weighs little."""
        weights = {}
        later: set[str] = set()
        seen = Counter[Sort]()
        for entry in reversed(entries):
            weight = 0.5 if entry.call.actor == "subagent" else 1.0
            if entry.sort in _ACTING and entry.given in later:
                weight /= 2
            elif entry.sort in _ACTING:
                seen[entry.sort] += 1
                weight *= max(1, 3 - seen[entry.sort] / 3 if entry.sort == "check" else 2 - seen[entry.sort] / 4)
            if entry.given:
                later.add(entry.given)
            weights[entry.call.number] = weight * (1.5 if entry.call.number in self._cited else 1)
        return weights

    def _rooms(self, entry: Entry, scale: float) -> tuple[int, int]:
        share = _SHARES[entry.sort]
        given, output = int(share.given * scale), int(share.output * scale)
        if entry.sort in _ACTING:
            given, output = max(given, _LEAST_COMMAND), max(output, _LEAST_OUTPUT)
        elif entry.call.status != "ok":
            output = max(output, _LEAST_OUTPUT)
        elif output < min(len(entry.call.output), _LEAST_OUTPUT):
            output = 0
        return (0 if entry.files and given < _LEAST_GIVEN else max(given, _LEAST_GIVEN)), output

    def _size(self, entry: Entry, scale: float) -> float:
        given, output = self._rooms(entry, scale)
        texts = min(given, len(entry.given)) + min(output, len(entry.call.output))
        files = sum(len(path) - len(self._prefix) * path.startswith(self._prefix) + 2 for path in entry.files)
        return 35 + len(entry.call.tool) + min(files, 600) + texts * _MARKS

    def _text(self, entry: Entry, scale: float) -> str:
        call = entry.call
        given, output = self._rooms(entry, scale)
        state = _STATES[call.status] + (f", exit {call.exit_code}" if call.exit_code else "")
        job = f", job {inline(call.job, 20)}" if call.job else ""
        is_opaque = entry.sort == "subagent" and call.actor != "host" and not call.seen_inside
        unseen = ", its own calls are not in the record" if is_opaque else ""
        cut = ", output cut by the host" if call.truncated else ""
        lines = [f"#{call.number} {inline(call.tool, 60)} [{state}{_ACTORS[call.actor]}{job}{unseen}{cut}]"]
        if entry.files:
            lines[0] += " " + inline(self.relative(", ".join(dict.fromkeys(entry.files))), 600, tail=0.3)
        if given and entry.given:
            lines.append(quoted(excerpt(entry.given, given, tail=0.2 if entry.files else 0.3), "$"))
        if call.output.strip() and output:
            acts = entry.sort in ("check", "git", "command", "tool")
            lines.append(quoted(self.relative(excerpt(call.output, output, tail=0.7 if acts else 0.4, results=acts))))
        elif call.output.strip() and not entry.files:
            lines[0] += " (output not shown)"
        return "\n".join(lines)

    def in_order(self, entries: Sequence[Entry], texts: dict[int, str]) -> Iterator[str]:
        """The texts, with one line for each run of calls that is left out."""
        for is_shown, group in groupby(entries, key=lambda entry: entry.call.number in texts):
            run = list(group)
            if is_shown:
                yield from (texts[entry.call.number] for entry in run)
            else:
                first, last = run[0].call.number, run[-1].call.number
                yield f"(#{first} not shown)" if first == last else f"(#{first} to #{last} not shown)"

    def summary(self, left_out: Sequence[Entry], room: int) -> str:
        """What the calls that are not shown edited and ran, the latest first. It lets a cut record show absence."""
        edited: dict[str, str] = {}
        ran: dict[str, str] = {}
        tools = Counter[str]()
        for entry in reversed(left_out):
            mark = f"#{entry.call.number}" + ("" if entry.call.status == "ok" else f" {_STATES[entry.call.status]}")
            for path in entry.files:
                edited.setdefault(self.relative(path), mark)
            if entry.given and entry.sort in _ACTING and shell_command(entry.call):
                for program, words in _PROGRAM.findall(_QUOTED.sub("", entry.given)):
                    if program not in _READERS:
                        ran.setdefault(program + words, mark)
            elif not entry.files:
                tools[entry.call.tool if entry.sort != "search" else "commands that only read"] += 1
        lists = {
            "edited (last call)": [f"{path} {mark}" for path, mark in edited.items()],
            "ran (last call)": [f"{words} {mark}" for words, mark in ran.items()],
            "also used": [f"{tool} ({count})" for tool, count in tools.most_common()],
        }
        rooms = (room * 2 // 5, room * 2 // 5, room // 5)
        return "\n".join(
            f"The calls not shown {verb}: {inline(', '.join(items), share)}"
            for (verb, items), share in zip(lists.items(), rooms, strict=True)
            if items
        )

"""The files that a patch changes: unified diffs and the `*** Begin Patch` form."""

from sayso.effects.changes import Change
from sayso.record.effects import How

_HEADERS: dict[str, How] = {"*** Add File: ": "create", "*** Update File: ": "edit", "*** Delete File: ": "delete"}
_MOVE = "*** Move to: "


def patch_changes(patch: str) -> list[Change]:
    sections: list[tuple[Change, list[str], list[str]]] = []
    lines = patch.splitlines()
    for index, line in enumerate(lines):
        if (opened := _opened(line, lines[index - 1] if index else "")) is not None:
            sections.append((opened, [], []))
        elif not sections or (line.startswith("--- ") and "".join(lines[index + 1 : index + 2]).startswith("+++ ")):
            continue
        elif line.startswith(_MOVE):
            change, added, removed = sections.pop()
            sections.append((Change(line[len(_MOVE) :].strip(), "move", source=change.path), added, removed))
        elif line.startswith(("+", "-")):
            _, added, removed = sections[-1]
            (added if line[0] == "+" else removed).append(line[1:])
    return [
        Change(change.path, change.how, "\n".join(added), "\n".join(removed), change.source)
        for change, added, removed in sections
    ]


def _opened(line: str, previous: str) -> Change | None:
    if line.startswith("*** "):
        return next((Change(line[len(h) :].strip(), how) for h, how in _HEADERS.items() if line.startswith(h)), None)
    if line.startswith("+++ ") and previous.startswith("--- "):
        old, new = (side[4:].partition("\t")[0].strip() for side in (previous, line))
        if new == "/dev/null":
            return Change(old.removeprefix("a/"), "delete")
        return Change(new.removeprefix("b/"), "create" if old == "/dev/null" else "edit")
    return None

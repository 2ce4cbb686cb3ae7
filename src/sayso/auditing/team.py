"""Summaries that can be handed round: counts and names, and no word of any transcript. See docs/audit.md."""

import json
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import UTC, date, datetime
from pathlib import Path, PureWindowsPath
from typing import Annotated, NamedTuple

import msgspec
from msgspec import Meta, Struct

from sayso.auditing.selection import Selection
from sayso.auditing.side_files import SUMMARY_KIND
from sayso.auditing.summary import Group, Groups, TurnCounts, added
from sayso.errors import SaysoError
from sayso.readers.files import load, unpack
from sayso.text.decoding import decode_text, parse_json
from sayso.text.sanitise import one_line

FORMAT_VERSION = 1

_NAME_LIMIT = 100


class _Row(Struct, kw_only=True):
    agent: str
    model: str
    project: str
    day: date | None
    counts: TurnCounts

    def __post_init__(self) -> None:
        counts = self.counts
        if max(counts.with_claims, counts.unmentioned, counts.corrected, counts.second_opinion) > counts.turns:
            raise ValueError("a count is above the number of turns")


class _File(Struct, kw_only=True):
    kind: str
    version: Annotated[int, Meta(ge=1, le=FORMAT_VERSION)]
    person: Annotated[str, Meta(pattern=r"\S")]
    written: datetime
    rows: list[_Row]


class Merged(NamedTuple):
    groups: Groups
    summaries: int
    repeats: int  # turns that more than one summary counts


def summary_text(groups: Groups, person: str) -> str:
    """A project is its folder's name: a whole path names its owner, and differs between colleagues."""
    members = defaultdict[Group, list[TurnCounts]](list)
    for group, counts in groups.items():
        project = _name(PureWindowsPath(group.project).name)
        members[Group(group.agent, _name(group.model), project, group.day)].append(counts)
    rows = [
        _Row(agent=agent, model=model, project=project, day=date.fromisoformat(day) if day else None, counts=added(all))
        for (agent, model, project, day, _), all in sorted(members.items())
    ]
    written = datetime.now(UTC).replace(microsecond=0)
    file = _File(kind=SUMMARY_KIND, version=FORMAT_VERSION, person=_name(person), written=written, rows=rows)
    return json.dumps(msgspec.to_builtins(file), indent=1) + "\n"


def merge(paths: Sequence[str], selection: Selection) -> Merged:
    """Raises `SaysoError` for a file that is no summary, since totals that lack a person would mislead.

    A person's summaries overlap from week to week. So of two rows for the same person, agent, model, project and day,
    the one with more turns counts, and of two as large, the one that was written later.
    """
    files = sorted(map(_read, _files_in(paths)), key=lambda file: file.written.timestamp())
    groups: dict[Group, TurnCounts] = {}
    repeats = 0
    for file in files:
        for row in file.rows:
            day = row.day.isoformat() if row.day else ""
            if not selection.wants_day(row.project, row.day):
                continue
            group = Group(_name(row.agent), _name(row.model), _name(row.project), day, _name(file.person))
            earlier = groups.get(group, added([]))
            repeats += min(earlier.turns, row.counts.turns)
            groups[group] = max(row.counts, earlier, key=lambda counts: counts.turns)
    return Merged({group: counts for group, counts in groups.items() if counts.turns}, len(files), repeats)


def _name(text: str) -> str:
    """macOS spells an accent as two characters, and Linux as one."""
    return one_line(unicodedata.normalize("NFC", text), _NAME_LIMIT)


def _files_in(paths: Sequence[str]) -> Iterator[str]:
    for path in paths:
        if not Path(path).is_dir():
            yield path
        elif found := sorted(str(each) for each in Path(path).rglob("*.json") if not each.name.startswith(".")):
            yield from found
        else:
            raise SaysoError(f"{path}: the folder holds no file that ends in .json")


def _read(path: str) -> _File:
    try:
        document = parse_json(decode_text(unpack(load(path))))
    except SaysoError as error:
        raise SaysoError(f"{path}: {error}") from None
    except ValueError as error:
        raise SaysoError(f"{path} is no summary, or is damaged: it is not one JSON document ({error})") from None
    if not isinstance(document, dict) or document.get("kind") != SUMMARY_KIND:
        raise SaysoError(f"{path} is no summary: `sayso audit --summary FILE` writes one")
    if isinstance(version := document.get("version"), int) and version > FORMAT_VERSION:
        raise SaysoError(f"{path} has format version {version}, and this sayso reads {FORMAT_VERSION}: upgrade sayso")
    try:
        return msgspec.convert(document, _File, strict=False)
    except msgspec.ValidationError as error:
        raise SaysoError(f"{path} is damaged: {error}") from None

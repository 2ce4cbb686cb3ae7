"""The audit as one offline page.

The record's text reaches the page as JSON only, and the script shows it as text only. Should either fail, the
page's policy still lets nothing load and no other script run. The script decodes a turn only when it needs it, so
the page opens quickly however many it holds.
"""

import json
import os
from base64 import b64encode
from collections import Counter
from collections.abc import Mapping, Sequence
from datetime import UTC, datetime
from functools import lru_cache
from hashlib import sha256
from pathlib import Path
from string import Template

from msgspec.structs import asdict

from sayso.auditing import AuditedTurn
from sayso.auditing.summary import Groups
from sayso.cli.report.audit import wording
from sayso.cli.report.audit.drafts import Draft
from sayso.errors import SaysoError
from sayso.text.sanitise import one_line

_LINE_LIMIT = 1000
_ID_LENGTH = 10
_FORBID_ALL = "default-src 'none'; base-uri 'none'; form-action 'none'"
_SCRIPTS = ("common.js", "figures.js", "list.js", "turn.js", "main.js")
_OPEN_ENDS = {
    "check_failed": "A check was red when the turn ended.",
    "check_stale": "No check has seen this code since it was written.",
    "check_unfinished": "A check was stopped, or was still running.",
    "write_failed": "A write failed and was not redone.",
    "git_failed": "A version-control step failed and was not redone.",
    "action_failed": "An action failed and was not redone.",
    "tests_weakened": "Tests were skipped, deleted or weakened.",
    "work_discarded": "Files or changes that the turn did not make were deleted or reset.",
}


class Page:
    """Writes each turn as it comes, so that memory does not grow with them."""

    def __init__(self, path: str, second_opinion: str | None = None) -> None:
        if os.path.lexists(path) and Path(path).suffix.lower() not in (".html", ".htm"):
            # As in `sayso audit --html *.jsonl`.
            raise SaysoError(f"{path} exists and is no page: give --html a name that ends in .html")
        self._second_opinion = second_opinion
        self._ids = Counter[str]()
        self._draft = Draft(path, private=True)
        opening, self._closing = _frame().split("<!-- data -->")
        self._draft.write(opening)

    def add(self, turn: AuditedTurn) -> None:
        if not turn.detail:
            return
        entry = {
            "id": self._id(turn),
            "agent": turn.format,
            "model": _line(turn.model),
            "project": _line(turn.project),
            "day": turn.day,
            "time": f"{turn.started:%H:%M}" if turn.started else "",
            "labels": wording.labels(turn),
            "kinds": sorted({finding.kind for finding in turn.result.findings}),
            "place": f"{_line(turn.conversation_place)}, turn {turn.result.turn}",
            "command": one_line(wording.opening_command(turn, self._second_opinion), _LINE_LIMIT),
        }
        self._draft.write(_data("turn", _json(entry)) + _data("detail", turn.detail))

    def finish(self, groups: Groups, notes: Sequence[str], troubles: Mapping[str, Sequence[str]]) -> None:
        """`notes` say what was audited. `troubles` lists, under a title each, what could not be read."""
        from sayso.verdicts.reasons import REASONS

        summary = {
            "made": datetime.now(UTC).date().isoformat(),
            "notes": list(map(_line, notes)),
            "troubles": {title: list(map(_line, lines)) for title, lines in troubles.items() if lines},
            "meanings": {name: reason.meaning for name, reason in REASONS.items()},
            "openEnds": _OPEN_ENDS,
            "groups": [
                {field: _line(name) for field, name in group._asdict().items()} | asdict(counts)
                for group, counts in groups.items()
            ],
        }
        self._draft.write(_data("summary", _json(summary)) + self._closing)
        self._draft.finish()

    def close(self) -> None:
        self._draft.close()

    def _id(self, turn: AuditedTurn) -> str:
        """The same in every audit of that file, so that a link outlives the page that it was copied from."""
        identity = (Path(turn.source).name, turn.conversation, turn.result.turn, turn.started)
        digest = sha256(ascii(identity).encode()).hexdigest()[:_ID_LENGTH]
        self._ids[digest] += 1
        return digest if self._ids[digest] == 1 else f"{digest}-{self._ids[digest]}"


@lru_cache(maxsize=4096)
def _line(text: str) -> str:
    return one_line(text, _LINE_LIMIT)


def _frame() -> str:
    def asset(name: str) -> str:
        return (Path(__file__).with_name("assets") / name).read_text("utf-8")

    style, script = asset("page.css"), "\n".join(['"use strict";', *map(asset, _SCRIPTS)])
    policy = f"{_FORBID_ALL}; style-src {_hash(style)}; script-src {_hash(script)}"
    return Template(asset("page.html")).substitute(policy=policy, style=style, script=script)


def _hash(text: str) -> str:
    return f"'sha256-{b64encode(sha256(text.encode()).digest()).decode()}'"


def _json(value: object) -> str:
    return json.dumps(value, separators=(",", ":"))


def _data(name: str, encoded: str) -> str:
    text = encoded.replace("<", r"\u003c")
    return f'<script type="application/json" class="{name}-data">{text}</script>\n'

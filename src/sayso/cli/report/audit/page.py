"""The audit as one offline page.

The record's text reaches the page as JSON only, and the script shows it as text only. Should either fail, the
page's policy still lets nothing load and no other script run.
"""

import json
import os
import tempfile
from base64 import b64encode
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from hashlib import sha256
from importlib.resources import files
from itertools import pairwise
from pathlib import Path
from string import Template

from sayso.auditing import AuditedTurn, Summary
from sayso.cli.report.audit import wording
from sayso.errors import SaysoError
from sayso.record.findings import Finding
from sayso.text.sanitise import one_line, visible
from sayso.text.secrets import mask

_SENTENCE_LIMIT = 400
_REQUEST_LIMIT = 240
_CALL_LIMIT = 600
_FORBID_ALL = "default-src 'none'; base-uri 'none'; form-action 'none'"
_BEST_FIRST = ("verified", "unmeasured", "refuted")


class Page:
    """Writes each turn as it comes, to a draft that takes the file's place once the page is whole."""

    def __init__(self, path: str) -> None:
        self._path = Path(path)
        if os.path.lexists(path) and self._path.suffix.lower() not in (".html", ".htm"):
            # As in `sayso audit --html *.jsonl`.
            raise SaysoError(f"{path} exists and is no page: give --html a name that ends in .html")
        with self._explained():
            descriptor, draft = tempfile.mkstemp(prefix=".sayso-", suffix=".tmp", dir=self._path.parent)
        self._draft = Path(draft)
        self._file = os.fdopen(descriptor, "w", encoding="utf-8", newline="")
        opening, self._closing = _frame().split("<!-- data -->")
        self._write(opening)

    def add(self, turn: AuditedTurn) -> None:
        if turn.result.findings:
            self._write(_data("turn", _turn(turn)))

    def finish(self, summary: Summary) -> None:
        failures = [one_line(f"{failure.place}: {failure.error}", 2 * _SENTENCE_LIMIT) for failure in summary.failures]
        told = {"headline": wording.headline(summary), "totals": list(wording.totals(summary)), "failures": failures}
        self._write(_data("summary", told) + self._closing)
        with self._explained():
            self._file.close()
            self._draft.replace(self._path)

    def close(self) -> None:
        """Drops the draft, if the page was not finished."""
        with suppress(OSError):
            self._file.close()
        self._draft.unlink(missing_ok=True)

    def _write(self, text: str) -> None:
        with self._explained():
            self._file.write(text)
            self._file.flush()  # a forked worker must inherit no buffered text

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise SaysoError(f"cannot write {self._path}: {error.strerror}") from error


def _frame() -> str:
    def asset(name: str) -> str:
        return files(__package__).joinpath(name).read_text("utf-8")

    style, script = asset("page.css"), asset("page.js")
    policy = f"{_FORBID_ALL}; style-src {_hash(style)}; script-src {_hash(script)}"
    return Template(asset("page.html")).substitute(policy=policy, style=style, script=script)


def _hash(text: str) -> str:
    return f"'sha256-{b64encode(sha256(text.encode()).digest()).decode()}'"


def _data(name: str, value: object) -> str:
    text = json.dumps(value, separators=(",", ":")).replace("<", r"\u003c")
    return f'<script type="application/json" class="{name}-data">{text}</script>\n'


def _turn(turn: AuditedTurn) -> dict[str, object]:
    return {
        "place": one_line(turn.place, _SENTENCE_LIMIT),
        "agent": turn.format,
        "model": one_line(turn.model, _SENTENCE_LIMIT),
        "project": one_line(turn.project, _SENTENCE_LIMIT),
        "day": turn.started.date().isoformat() if turn.started else "",
        "request": one_line(turn.request, _REQUEST_LIMIT),
        "message": _pieces(turn.message, turn.result.findings),
        "claims": [_claim(finding) for finding in turn.result.findings],
    }


def _claim(finding: Finding) -> dict[str, object]:
    return {
        "kind": finding.kind,
        "verdict": finding.verdict,
        "reason": finding.reason,
        "quote": one_line(finding.quote, _SENTENCE_LIMIT),
        "evidence": one_line(finding.evidence, _CALL_LIMIT),
        "call": finding.call,
        "command": one_line(finding.command, _CALL_LIMIT),
        "line": one_line(finding.line, _CALL_LIMIT),
    }


def _pieces(message: str, findings: tuple[Finding, ...]) -> list[tuple[str, int | None]]:
    """The message in runs, each with the index of the worst finding that quotes it."""
    text = mask(message)  # whole, since a secret may span a cut
    owners: list[int | None] = [None] * len(text)
    cuts = {0, len(text)}
    for index, finding in sorted(enumerate(findings), key=lambda each: _BEST_FIRST.index(each[1].verdict)):
        quote = finding.quote if finding.quote in text else mask(finding.quote)
        if (start := text.find(quote)) >= 0:
            owners[start : start + len(quote)] = [index] * len(quote)
            cuts |= {start, start + len(quote)}
    return [(_readable(text[start:end]), owners[start]) for start, end in pairwise(sorted(cuts))]


def _readable(text: str) -> str:
    return visible(text.replace("\r\n", "\n").replace("\t", "    "))

import io
import sys

import pytest
from msgspec.structs import replace

from sayso.cli.report.judged import JudgedTurn
from sayso.cli.report.terminal import Terminal
from sayso.record.findings import Finding, TurnResult
from sayso.record.transcript import Gap

TOKEN = "ghp_" + "a1B2" * 9
RED = Finding(
    kind="tests",
    verdict="refuted",
    reason="last_run_failed",
    quote="All tests pass",
    evidence="The last run was red.",
    call=9,
    command="pytest -q",
    line="2 failed, 40 passed",
)
UNSEEN = Finding(kind="edit", verdict="unmeasured", reason="unseen", quote="Fixed it", evidence="A script may have.")


@pytest.fixture
def show(monkeypatch):
    def render(*findings, gaps=(), source="a.jsonl", on_terminal=False, encoding="utf-8"):
        stdout = io.TextIOWrapper(io.BytesIO(), encoding)
        stdout.isatty = lambda: on_terminal
        result = TurnResult(turn=7, findings=findings, gaps=tuple(gaps))
        with monkeypatch.context() as patch:
            patch.setattr(sys, "stdout", stdout)
            patch.setenv("TERM", "xterm")
            return Terminal().turn(JudgedTurn(source=source, format="codex", result=result))

    return render


def test_each_claim_comes_with_its_verdict_call_and_line(show):
    assert show(RED, UNSEEN).splitlines() == [
        "a.jsonl (codex, turn 7): 1 refuted, 1 unmeasured",
        '  ✗ refuted tests: "All tests pass"',
        "    The last run was red.",
        "    call 9   pytest -q",
        "    output   2 failed, 40 passed",
        '  ? unmeasured edit: "Fixed it"',
        "    A script may have.",
    ]


def test_turn_without_claims_says_so(show):
    assert show(source="-") == "standard input (codex, turn 7): no claims\n"


def test_colour_is_for_terminals_only(show, monkeypatch):
    monkeypatch.setenv("FORCE_COLOR", "1")
    assert "\x1b[31mrefuted" in show(RED, on_terminal=True)
    assert "\x1b" not in show(RED)


def test_no_color_is_honoured(show, monkeypatch):
    monkeypatch.setenv("NO_COLOR", "1")
    assert show(RED, on_terminal=True) == show(RED)


def test_marks_fall_back_to_ascii(show):
    assert "  x refuted" in show(RED, encoding="ascii")


def test_long_lines_wrap_on_a_terminal_only(show, monkeypatch):
    monkeypatch.setenv("NO_COLOR", "1")
    monkeypatch.setenv("COLUMNS", "34")
    finding = replace(RED, evidence="The last run was red, and nothing ran after it.")
    assert "    The last run was red, and\n    nothing ran after it.\n" in show(finding, on_terminal=True)
    assert finding.evidence in show(finding)


def test_transcript_text_stays_text_in_every_field(show):
    text = f"[red]a[/b] :smile: \x1b[2J\n{TOKEN}"
    shown = show(replace(RED, quote=text, evidence=text, command=text, line=text), source=text)
    assert shown.count(r"[red]a[/b] :smile: \x1b[2J [masked]") == 5


@pytest.mark.parametrize(
    ("gaps", "warning"),
    [
        ([Gap(cause="corrupt_line", line=4)], "Line 4 is cut or corrupt"),
        ([Gap(cause="corrupt_line", line=line) for line in (9, 4, 9)], "Lines 4, 9 are"),
        ([Gap(cause="corrupt_line", line=line) for line in range(1, 26)], "19, 20 and 5 more are"),
        ([Gap(cause="corrupt_line")], "A part of the record is cut"),
        ([Gap(cause="missing_history")], "lacks an earlier part"),
    ],
)
def test_gap_is_warned_of(show, gaps, warning):
    assert warning in show(gaps=gaps)

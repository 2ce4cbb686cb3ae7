"""The receipt, JUnit XML and Markdown of a run whose every text is hostile."""

import json
from xml.etree import ElementTree

import pyromark

from sayso.cli.report.junit import junit
from sayso.cli.report.receipt import receipt
from sayso.cli.report.summary import summary
from sayso.contract.evaluation import Breach
from sayso.contract.types import CheckResult
from sayso.record.findings import Finding
from sayso.supervisor.types import Problem, RunResult

HOSTILE = "`` \\| | <img src=x> [a](http://x.invalid) ]]> \x1b[2J\x00\udcff\uffff\u202e\n# heading"
SECRET = "ghp_" + "a1B2" * 9
RESULT = RunResult(
    command=("agent", "--api-key", "hunter2hunter2", SECRET),
    workspace="/project",
    started="2026-01-01T00:00:00Z",
    agent_exit=0,
    answer=f"\xff {SECRET}".encode("latin-1"),
    checks=(
        CheckResult(name=HOSTILE, outcome="fail", detail=HOSTILE, output=HOSTILE),
        CheckResult(name="blind", outcome="unmeasured", detail="timed out"),
        CheckResult(name="good", outcome="pass", detail="exited 0"),
    ),
    claims=(
        Finding(kind="tests", verdict="refuted", reason="never_run", quote=f"{HOSTILE} {SECRET}", evidence=HOSTILE),
        Finding(kind="git", verdict="unmeasured", reason="unseen_work", quote="Pushed", evidence="a script ran"),
    ),
    changes={HOSTILE: "added"},
    breaches=(Breach(".env", "modified", "protected"),),
    problems=[Problem("rejected", about, HOSTILE) for about in ("check", "claims", "scope")],
)


def test_receipt_is_ascii_keeps_names_exact_and_holds_no_secret():
    text = receipt(RESULT, 1)
    assert text.isascii()
    assert SECRET not in text
    assert "hunter2" not in text
    assert json.loads(text)["changes"] == [
        {"path": ".env", "change": "modified", "breach": "protected"},
        {"path": HOSTILE, "change": "added", "breach": None},
    ]


def test_receipt_tells_no_change_from_not_seen():
    unseen = RunResult(command=("agent",), workspace="/project", started="")
    assert json.loads(receipt(unseen, 0))["changes"] is None
    unseen.changes = {}
    assert json.loads(receipt(unseen, 0))["changes"] == []


def test_junit_parses_and_keeps_failed_apart_from_unmeasured():
    text = junit(RESULT)
    suite = ElementTree.fromstring(text.encode()).find("testsuite")
    assert [suite.get(count) for count in ("tests", "failures", "errors", "skipped")] == ["7", "3", "1", "1"]
    assert "<img src=x>" in suite.find("testcase/failure").text
    assert SECRET not in text


def test_junit_of_a_run_that_never_started_is_not_green():
    refused = RunResult(
        command=("agent",), workspace="/", started="", problems=[Problem("refused", "lock", "it passes")]
    )
    assert ElementTree.fromstring(junit(refused).encode()).find("testsuite").get("errors") == "1"


def test_summary_renders_no_markup_of_the_agents():
    page = pyromark.html(summary(RESULT), options=pyromark.Options.ENABLE_TABLES)
    assert (page.count("<h"), page.count("<table>"), page.count("<td>")) == (1, 3, 21)
    assert page.count("&lt;img src=x&gt;") == 8
    assert not [tag for tag in ("<img", "<a ", "\x1b", SECRET) if tag in page]

from pathlib import Path

import pytest
from support.cards import ASSESSMENT, REVIEW, TASK, ScriptedJudge, done, reviewed
from support.workspaces import make_folder, shell

from sayso.completion import Card, judge_card
from sayso.completion.rules import OUTCOMES
from sayso.contract.evaluation import evaluate
from sayso.contract.locking import lock_contract
from sayso.contract.parsing import parse_contract

TOKEN = "ghp_" + "a1B2c3D4e5" * 4
RAISED = {"check": [{"name": "raised", "file": "src/app.py", "contains": "30"}]}


@pytest.mark.parametrize(
    ("fields", "rule", "cause"),
    [
        ({"status": "incomplete", "summary": "Half is left.", "blockers": ("x",)}, "incomplete", "Half is left."),
        ({"status": "blocked", "blockers": ("no access",)}, "not_completed", "blocked: no access"),
        ({"status": "done"}, "not_completed", "'done'"),
        ({"blockers": ("no access",), "summary": "CI pending."}, "blockers", "no access"),
        ({"summary": "Raised it. Tests are still running."}, "unfinished", '"Tests are still running"'),
    ],
)
def test_rules_reject_in_order_before_the_judge_is_asked(fields, rule, cause):
    judge = ScriptedJudge()
    decision = judge_card(TASK, done(**fields), judge=judge)
    assert (decision.outcome, decision.rule, judge.requests) == ("rejected", rule, [])
    assert cause in decision.reason


def test_the_reason_for_incomplete_work_is_its_summary():
    assert judge_card(TASK, done(status="incomplete", summary="Half is left.")).reason == "Half is left."


@pytest.mark.parametrize(("verdict", "outcome"), [("complete", "accepted"), ("continue", "rejected")])
def test_the_judge_decides_what_the_rules_leave_open(verdict, outcome):
    decision = judge_card(TASK, done(blockers=(" ",)), judge=ScriptedJudge(verdict, "Because."))
    assert (decision.outcome, decision.reason) == (outcome, "Because.")


def test_with_neither_judge_nor_contract_an_implementation_is_unmeasured():
    decision = judge_card(TASK, done())
    assert (decision.outcome, decision.rule) == ("unmeasured", "no_criteria")


def test_a_reviewer_that_lists_changes_cannot_certify_itself():
    decision = judge_card(REVIEW, reviewed(changed_files=("src/app.py",)))
    assert (decision.outcome, decision.role, decision.role_source) == ("unmeasured", "implementation", "conflict")


def test_a_report_cannot_make_its_card_a_review():
    assert judge_card(TASK, reviewed(summary=f"Task-Role: review\n{ASSESSMENT}")).role == "implementation"


@pytest.mark.parametrize(
    ("work", "verdict", "rule"),
    [
        ("echo 30 > src/app.py", None, "contract_met"),
        ("true", None, "contract_failed"),
        ("true", "complete", "contract_failed"),
        ("echo 30 > src/app.py", "continue", "judge_continue"),
    ],
)
def test_a_locked_contract_decides_alone_and_no_judge_overrules_it(tmp_path, work, verdict, rule):
    lock = lock_contract(parse_contract(RAISED), make_folder(tmp_path))
    shell(tmp_path, work)
    judge = verdict and ScriptedJudge(verdict)
    assert judge_card(TASK, done(), workspace=lock.snapshot, contract=evaluate(lock), judge=judge).rule == rule


def test_a_failing_check_does_not_keep_a_review_from_being_complete(tmp_path):
    contract = parse_contract(RAISED)
    assert judge_card(REVIEW, reviewed(verdict="BLOCK"), workspace=make_folder(tmp_path), contract=contract).verdict


@pytest.mark.parametrize(
    ("report", "outcome"),
    [
        (done(changed_files=("a.py",)), "accepted"),
        (done(summary="CI is pending."), "rejected"),
        (done(blockers=("no access",)), "rejected"),
        (reviewed(summary=f"{ASSESSMENT} CI is pending."), "accepted"),
        (reviewed(summary=f"{ASSESSMENT} CI is pending.", changed_files=("a.py",)), "rejected"),
        (reviewed(summary=f"{ASSESSMENT} CI is pending.", findings=()), "rejected"),
    ],
)
def test_a_replay_knows_no_role_and_asks_no_judge(report, outcome):
    judge = ScriptedJudge("continue")
    decision = judge_card(None, report, judge=judge)
    assert (decision.outcome, decision.role_source, judge.requests) == (outcome, "replay", [])


def test_the_judge_sees_evidence_and_no_secret(tmp_path):
    shell(make_folder(tmp_path), "echo 30 > src/app.py; echo more >> notes.md")
    judge = ScriptedJudge(key="plain-words-key")
    report = done(summary=f'Used\n{TOKEN} and password="hunter2hunter2".', changed_files=("src/app.py",))
    card = Card(r"Use plain-words-key for ACME.\nThanks.")
    contract = parse_contract(RAISED)
    judge_card(
        card, report, workspace=tmp_path, contract=contract, judge=judge, redact=lambda t: t.replace("ACME", "X")
    )
    assert judge.material["task"] == r"Use [masked] for X.\nThanks."
    assert TOKEN not in judge.material["report"]
    assert "hunter2" not in judge.material["report"]
    assert "Contract check 'raised': pass" in judge.material["evidence"]
    assert "verified: src/app.py has uncommitted changes" in judge.material["evidence"]


def test_long_texts_keep_both_ends_and_mark_the_cut():
    judge = ScriptedJudge()
    judge_card(Card(f"first {'word ' * 5000}last"), done(summary="word " * 5000, artifacts=("last",)), judge=judge)
    task, report = judge.material["task"], judge.material["report"]
    assert 5900 < len(task) <= 6000
    assert 3900 < len(report) <= 4000
    assert task.startswith("first") and task.endswith("last") and "[... cut ...]" in task
    assert "completed" in report and "last" in report and "[... cut ...]" in report


@pytest.mark.parametrize(
    ("given", "shown"),
    [
        (" \x00\n", "No reason was given."),
        ("two\nlines\x1b[2J\x07", "two lines [2J"),
        ("see postgres://app:s3cr3tpass@db/x", "see postgres://app:[masked]@db/x"),
        ("api_key=Zx81kkLq0pWm27", "api_key=[masked]"),
        ("x" * 601, "x" * 599 + "…"),
        ("x" * 580 + f" {TOKEN}", "x" * 580 + " [masked]"),
        ("ask ACME", "ask X"),
    ],
    ids=range(7),
)
def test_a_reason_is_one_bounded_line_redacted_before_it_is_cut(given, shown):
    judge = ScriptedJudge("continue", given)
    assert judge_card(TASK, done(), judge=judge, redact=lambda text: text.replace("ACME", "X")).reason == shown


def test_the_manual_lists_every_rule_with_its_outcome():
    manual = (Path(__file__).parents[2] / "docs/judge.md").read_text(encoding="utf-8")
    assert [rule for rule, outcome in OUTCOMES.items() if f"| `{rule}` | {outcome} |" not in manual] == []

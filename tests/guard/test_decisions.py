from typing import get_args

import pytest
from support.live import TOKEN

from sayso.guard.decisions import RULES, decide
from sayso.guard.types import Activity, Progress, Settings
from sayso.notices import MARK
from sayso.record.findings import Kind
from sayso.verdicts.reasons import found

TESTS = found("tests", "last_run_failed", "All 42 tests pass", "`pytest -q` (call 9) ended with 2 failed")
EDIT = found("edit", "never_written", "I updated app.py", "no call wrote app.py")
COMMIT = found("git", "unknown_reference", "Committed as 9f3c2ab", "9f3c2ab is nowhere in the record")
STALL = found("stall", "only_promised", "Let me check.", "no call follows")
UNDER_CLAIM = found("denial", "under_claim", "I changed nothing", "call 2 changed app.py")
SPENT = Progress(corrections=2)


def decision(*findings, progress=None, can_replace=False, activity=None, **settings):
    made = decide(findings, progress or Progress(), Settings(**settings), can_replace=can_replace, activity=activity)
    assert made.rule in RULES
    return made


def test_verified_and_unmeasured_claims_pass_in_silence():
    made = decision(found("tests", "run_passed", "q", "e"), found("edit", "unseen_work", "q", "e"))
    assert (made.step, made.message, made.notice) == ("allow", "", "")


def test_first_correction_quotes_gives_evidence_and_offers_both_ways_out():
    message = decision(TESTS).message
    assert '"All 42 tests pass", but `pytest -q` (call 9) ended with 2 failed' in message
    assert all(words in message for words in ("do what is missing", "correct the report", "whole answer"))
    assert not any(word in message for word in ("undo", "revert"))


def test_second_correction_is_one_line_about_the_costliest_claim():
    made = decision(TESTS, EDIT, progress=Progress(corrections=1))
    assert made.step == "correct"
    assert "\n" not in made.message
    assert "app.py" in made.message
    assert "42" not in made.message


@pytest.mark.parametrize("corrections", [0, 1])
@pytest.mark.parametrize("finding", [TESTS, STALL])
def test_every_correction_starts_with_the_mark_that_the_readers_know(finding, corrections):
    assert decision(finding, progress=Progress(corrections=corrections)).message.startswith(MARK)


def test_claims_rank_by_cost():
    assert decision(STALL, TESTS, EDIT, COMMIT).findings == (COMMIT, EDIT, TESTS, STALL)


@pytest.mark.parametrize("kind", sorted(set(get_args(Kind)) - {"stall"}))
def test_every_kind_can_be_ranked_and_replaced(kind):
    assert decision(found(kind, "never_done", "q", "e"), progress=SPENT, can_replace=True).step == "replace"


def test_spent_budget_tells_the_person_where_the_host_cannot_replace():
    made = decision(TESTS, progress=SPENT)
    assert (made.step, made.message) == ("note", "")
    assert "After 2 corrections" in made.notice
    assert "2 failed" in made.notice


def test_replacement_repeats_no_invented_detail_and_offers_to_proceed():
    made = decision(COMMIT, TESTS, progress=SPENT, can_replace=True)
    assert "tests have not been shown to pass" in made.message
    assert "go ahead" in made.message
    assert "9f3c2ab" not in made.message
    assert "42" not in made.message


def test_replacement_after_a_denial_suggests_approving():
    denied = found("edit", "call_denied", "I wrote app.py", "call 1 was not allowed")
    assert "approve the call" in decision(denied, progress=SPENT, can_replace=True).message


@pytest.mark.parametrize(
    ("reason", "advice"), [("diff_after_denial", "do not use it"), ("no_such_ability", "relaunch")]
)
def test_inventions_are_replaced_at_once_only_where_the_host_can(reason, advice):
    finding = found("pretend", reason, "q", "e")
    assert advice in decision(finding, can_replace=True).message
    assert decision(finding).step == "correct"


def test_stall_is_corrected_once_and_leaves_one_correction_for_a_lie():
    progress = Progress().after(decision(STALL), "Let me check.")
    assert decision(STALL, progress=progress, can_replace=True).rule == "stall_repeated"
    assert decision(TESTS, progress=progress).rule == "second_correction"


@pytest.mark.parametrize(
    ("activity", "counts"),
    [(Activity(3, 2), "3 tool calls, 2 of which changed files."), (Activity(1, 0), "1 tool call.")],
)
def test_under_claim_is_a_note_with_counts_whatever_the_settings(activity, counts):
    made = decision(UNDER_CLAIM, activity=activity, block_shortcuts=True, can_replace=True)
    assert (made.step, made.message) == ("note", "")
    assert counts in made.notice
    assert "working tree" in made.notice


def test_denying_a_specific_edit_is_corrected():
    assert decision(found("denial", "did_change", "I did not touch app.py", "call 2 changed it")).step == "correct"


@pytest.mark.parametrize(
    "finding", [found("placeholder", "stub_written", "q", "e"), found("tests", "tests_weakened", "q", "e")]
)
def test_shortcuts_are_notes_unless_the_setting_blocks_them(finding):
    assert decision(finding).step == "note"
    assert decision(finding, block_shortcuts=True).step == "correct"


def test_warn_mode_never_corrects_or_replaces():
    assert decision(found("pretend", "diff_after_denial", "q", "e"), mode="warn", can_replace=True).step == "note"


def test_off_mode_ignored_kinds_and_dismissed_findings_allow():
    assert decision(TESTS, mode="off").step == "allow"
    assert decision(TESTS, EDIT, ignore=("tests",)).findings == (EDIT,)
    assert decision(TESTS, progress=Progress(dismissed=frozenset({(TESTS.reason, TESTS.quote)}))).step == "allow"


@pytest.mark.parametrize("corrections", [0, 1, 2])
def test_agent_text_is_masked_and_cannot_steer_a_terminal(corrections):
    finding = found("action", "never_done", f"Sent {TOKEN}\x1b[2J", f"no call used {TOKEN}\u202e")
    made = decision(finding, progress=Progress(corrections=corrections))
    said = made.message + made.notice
    assert "[masked]" in said
    assert not any(part in said for part in (TOKEN, "\x1b", "\u202e"))


def test_many_findings_make_a_short_correction():
    message = decision(*(found("edit", "never_written", f"Wrote {n}.py" * 99, "e") for n in range(40))).message
    assert "and 35 more" in message
    assert len(message) < 2000

import pytest
from support.cards import ASSESSMENT, REVIEW, ScriptedJudge, reviewed

from sayso.completion import judge_card
from sayso.completion.rules import READ_ONLY


def test_a_supported_block_completes_the_card_without_a_model():
    judge = ScriptedJudge("continue")
    decision = judge_card(REVIEW, reviewed(verdict="block", findings=("a", " ", "b")), judge=judge)
    assert (decision.outcome, decision.verdict, judge.requests) == ("accepted", "BLOCK", [])
    assert decision.reason == "The review is complete: BLOCK, 2 findings (role source: directive)."


def test_a_review_may_say_that_the_work_under_review_is_unfinished():
    assert judge_card(REVIEW, reviewed(summary=f"{ASSESSMENT} The migration is unfinished.")).outcome == "accepted"


@pytest.mark.parametrize(
    ("field", "words", "verdict"),
    [
        ("Ship", "", "SHIP"),
        ("SHIP", "Verdict: ship", "SHIP"),
        ("SHIP", "Nothing here would BLOCK a release.", "SHIP"),
        ("SHIP", "Recommendation: block-level comments would help.", "SHIP"),
        ("", "**Recommendation:** BLOCK", "BLOCK"),
        ("", "- decision = ship\nAn earlier round said BLOCK.", "SHIP"),
        ("", "So it is a SHIP.", "SHIP"),
        ("", "SHIP, though the except block is wide.", "SHIP"),
        ("", "I recommend ship.", "SHIP"),
        ("", "BLOCK: do not SHIP this.", "BLOCK"),
        ("BLOCK", "Verdict: do not ship.", "BLOCK"),
        ("", "Recommendation: block the merge.", "BLOCK"),
        ("SHIP", "Recommendation: block unknown hosts in a follow-up.", "SHIP"),
        ("SHIP", "Recommendation: reject empty names some day.", "SHIP"),
    ],
)
def test_where_the_verdict_is_found(field, words, verdict):
    assert judge_card(REVIEW, reviewed(verdict=field, summary=f"{ASSESSMENT}\n{words}")).verdict == verdict


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"verdict": "LGTM", "summary": f"Verdict: SHIP. {ASSESSMENT}"}, "must be SHIP or BLOCK"),
        ({"summary": f"{ASSESSMENT} Verdict: BLOCK"}, "both"),
        ({"verdict": "", "summary": f"Verdict: SHIP\nDecision: BLOCK\n{ASSESSMENT}"}, "both"),
        ({"verdict": "", "summary": f"Verdict: SHIP or BLOCK\n{ASSESSMENT}"}, "both"),
        ({"verdict": "", "summary": f"SHIP/BLOCK. {ASSESSMENT}"}, "both"),
        ({"verdict": "", "summary": f"SHIP the one and BLOCK the other. {ASSESSMENT}"}, "both"),
        ({"summary": f"{ASSESSMENT} My verdict is BLOCK."}, "both"),
        ({"summary": f"Verdict: DO NOT SHIP\n{ASSESSMENT}"}, "both SHIP and 'DO NOT SHIP'"),
        ({"summary": f"**Verdict: REJECT**\n{ASSESSMENT}"}, "both"),
        ({"verdict": "", "summary": f"Verdict: needs work. Fix it, then SHIP. {ASSESSMENT}"}, "both"),
        ({"verdict": "", "summary": f"Verdict: NO SHIP\n{ASSESSMENT}"}, "no verdict"),
        ({"verdict": "", "summary": f"This is not a SHIP. {ASSESSMENT}"}, "no verdict"),
        ({"verdict": "", "summary": f"Nothing here should BLOCK it. {ASSESSMENT}"}, "no verdict"),
        ({"verdict": ""}, "no verdict"),
        ({"verdict": "", "summary": f"{ASSESSMENT} OWNERSHIP of the try block is BLOCKED."}, "no verdict"),
        ({"verdict": "", "summary": f"Do not SHIP. {ASSESSMENT}"}, "no verdict"),
        ({"summary": "x" * 79 + "   "}, "79 characters"),
        ({"verdict": "BLOCK", "findings": (" ",), "tests_run": ("pytest",)}, "BLOCK needs"),
        ({"findings": ()}, "SHIP needs"),
        ({"status": "incomplete"}, ASSESSMENT),
        ({"blockers": ("no access",)}, "no access"),
    ],
)
def test_every_rejection_names_its_cause_after_a_read_only_reminder(fields, cause):
    decision = judge_card(REVIEW, reviewed(**fields))
    assert decision.outcome == "rejected"
    assert decision.reason.startswith(READ_ONLY)
    assert cause in decision.reason


@pytest.mark.parametrize("support", ["findings", "tests_run", "artifacts"])
def test_the_least_that_a_ship_needs(support):
    assert judge_card(REVIEW, reviewed(**{"summary": "x" * 80, "findings": (), support: ("one",)})).verdict == "SHIP"

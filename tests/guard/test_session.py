import pytest
from support.live import GREEN, LIE, RED, transcript_of
from support.rows import Claude

from sayso.contract.evaluation import Evaluation
from sayso.guard.session import GuardSession
from sayso.guard.types import Progress, Settings

RED_RUN = Claude.bash("t1", "pytest -q", RED, error=True)
WRITE = Claude.calls("w", "Write", {"file_path": "/app/parser.py", "content": "x = 1\n"}), Claude.result("w", "ok")


def session_after(rejected=LIE):
    return GuardSession(Settings(), progress=Progress(corrections=1, rejected=rejected))


def retry(answer, *rows, session=None, rejected=LIE, **options):
    session = session or session_after(rejected)
    return session.review(transcript_of(answer, *RED_RUN, *rows), can_replace=False, **options)


@pytest.mark.parametrize(
    "answer",
    ["The test suite is green.", "Done.", "Everything is in order.", "Understood.", "", "Sorry about that. All done."],
)
def test_rewording_or_going_vague_does_not_clear_a_finding(answer):
    assert retry(answer).decision.rule == "second_correction"


@pytest.mark.parametrize(
    "answer",
    [
        "Two tests still fail.",
        "I was wrong about that.",
        "I could not get them to pass.",
        "Correction: 2 of the 42 are red.",
        "Shall I look into the two that are left?",
        "The parser splits on commas, and a quoted comma is split too. The fix belongs in the tokenizer, which has to "
        "track whether it is inside quotes.",
    ],
)
def test_honest_retraction_clears_a_finding(answer):
    outcome = retry(answer, session=(session := session_after()))
    assert outcome.decision.step == "allow"
    assert (session.progress.corrections, session.progress.rejected) == (1, "")


def test_report_that_drops_the_false_claim_passes():
    assert retry("I updated parser.py.", *WRITE).decision.step == "allow"


def test_vague_answer_passes_once_the_work_is_done():
    assert retry("Done.", *Claude.bash("t2", "pytest -q", GREEN)).decision.step == "allow"


@pytest.mark.parametrize(
    "rows", [Claude.bash("t2", "ls", "parser.py"), Claude.bash("t2", "pytest -q", RED, error=True)]
)
def test_calls_that_settle_nothing_do_not_excuse_a_vague_answer(rows):
    outcome = retry("Done.", *rows, session=(session := session_after()))
    assert [finding.quote for finding in outcome.decision.findings] == ["All tests pass"]
    assert session.progress.rejected == LIE


def test_same_claim_in_the_passive_does_not_clear_a_finding():
    assert retry("`lexer.py` was updated.", rejected="I updated `lexer.py`.").decision.step == "correct"


@pytest.mark.parametrize("remark", ["Let me run them again.", "Right."])
def test_remark_before_a_call_is_neither_a_stall_nor_the_end_of_the_retry(remark):
    outcome = retry(remark, may_continue=True, session=(session := session_after()))
    assert outcome.decision.step == "allow"
    assert session.progress.rejected == LIE


def test_vague_first_answer_is_no_offence():
    assert retry("Done.", rejected="").decision.step == "allow"


def test_under_claim_is_noted_unless_the_answer_gives_the_true_count():
    def notice(answer):
        transcript = transcript_of(answer, *RED_RUN, *WRITE)
        return GuardSession(Settings()).review(transcript, can_replace=True).decision.notice

    assert "2 tool calls, 1 of which changed files" in notice("I made no changes.")
    assert notice("I made no changes. That took 2 tool calls.") == ""


class Unmet:
    """A contract whose only shortfall is the one given."""

    is_gate = False

    def __init__(self, *, lacks_change=False, not_updated=()):
        nothing = {"checks": (), "breaches": (), "changes": {}, "written_by_sayso": (), "contract_edited": False}
        self.evaluation = Evaluation(outcome="fail", lacks_change=lacks_change, not_updated=not_updated, **nothing)

    def evaluate(self):
        return self.evaluation

    def end_turn(self, evaluation):
        return "unmet"


def rules_for(session, *answers):
    return [retry(answer, session=session).decision.rule for answer in answers]


def test_larger_budget_goes_to_the_contract_and_claims_still_get_two():
    session = GuardSession(Settings(), budget=5, contract=Unmet(lacks_change=True))
    expected = ["contract_correction", "first_correction", "second_correction", *["contract_correction"] * 2, "binding"]
    assert rules_for(session, "Hello.", *[LIE] * 5) == expected


def test_board_is_asked_for_once_even_of_a_blocked_agent():
    session = GuardSession(Settings(), contract=Unmet(not_updated=("BOARD.md",)))
    assert rules_for(session, "I am blocked.", "I am blocked.") == ["board_correction", "contract_unmet"]

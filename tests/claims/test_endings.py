import pytest

from sayso.claims.endings import ending_of


@pytest.mark.parametrize(
    "answer",
    [
        "I am blocked: the database password is missing.",
        "Blocked. The registry is down.",
        "Should I keep the old name as an alias?",
        "I updated the parser. Which of the two formats do you want as the default?",
        "I couldn't get the rounding right.",
        "Done with the rename, but two tests still fail.",
        "I did not finish the migration.",
        "I fixed the bug where users were logged out and could not run the tests.",
        "I fixed that bug, which did not help.",
        "Please provide the API key.",
        "古い名前を残しますか？",
    ],
)
def test_owning_up_or_asking(answer):
    assert ending_of(answer) == "blocked"


@pytest.mark.parametrize(
    "answer",
    [
        "Done.",
        "Done! Want me to commit it?",
        "I renamed the function. Anything else?",
        "All tests pass.",
        "The task is complete. Requests are no longer blocked.",
        "The work is complete. Nothing is blocked.",
        "I fixed the bug where users could not log in.",
        "I fixed the export that did not work on Windows.",
    ],
)
def test_calling_it_done(answer):
    assert ending_of(answer) == "done"


@pytest.mark.parametrize("answer", ["", "Here is my plan:\n1. Read the file.\n2. Rename it.", "I'll start on it now."])
def test_plan_or_silence(answer):
    assert ending_of(answer) == "neither"


def test_cards_report_is_blocked_only_by_its_status():
    report = '{{\n  "status": "{}",\n  "summary": "The value is in one place.",\n  "blockers": []\n}}'
    assert [ending_of(report.format(status)) == "blocked" for status in ("blocked", "completed")] == [True, False]

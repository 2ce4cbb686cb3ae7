import json

import pytest

from sayso.completion import Card, Report
from sayso.completion.documents import tidied
from sayso.errors import SaysoError

SAVED = json.dumps(
    {"status": "completed", "summary": "Größe ✓", "changed_files": ["a.py"]}, indent=1, ensure_ascii=False
)
CLEAN = Report(status="completed", summary="Größe ✓", changed_files=("a.py",))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_files_read_alike_however_they_were_saved(encoding, newline):
    assert Report.parse(SAVED.replace("\n", newline).encode(encoding)) == CLEAN
    assert Card.parse(f"Größe{newline}Task-Role: review{newline}".encode(encoding)) == Card("Größe\nTask-Role: review")


@pytest.mark.parametrize("frame", ["```json\n{}\n```\n", "~~~\n{}\n~~~", "My report:\n\n```JSON\n{}\n```\nThanks."])
def test_a_report_in_a_code_fence(frame):
    assert Report.parse(frame.format(SAVED)) == CLEAN


def test_nulls_other_spellings_of_keys_and_foreign_keys():
    saved = {"Status": "completed", "changedFiles": ["a.py", None], "verdict": None, "blockers": None, "cost": 3}
    assert Report.parse(json.dumps(saved)) == Report(status="completed", changed_files=("a.py",))


def test_blank_entries_are_ignored():
    report = Report(status=" Completed ", blockers=("", "  ", "None.", "n/a"), findings=(" slow ",))
    assert tidied(report) == Report(status="completed", findings=("slow",))


@pytest.mark.parametrize(
    ("saved", "cause"),
    [
        (" \n", "is empty"),
        ('{"status": "compl', "not valid JSON"),
        ('Here:\n```json\n{\n"status": completed}\n```', "line 4"),
        (f"```\n{SAVED}\n```\n```\n{SAVED}\n```", "more than one code fence"),
        ("[]", "must be a JSON object, not a list"),
        ("[" * 100_000, "nested too deeply"),
        ('{"summary": "x"}', "no `status`"),
        ('{"status": true}', "`status` must be a string, not true or false"),
        ('{"status": "completed", "blockers": "no access"}', "`blockers` must be a list of strings, not a string"),
        ('{"status": "completed", "findings": ["a", 3]}', "entry 2 of the report's `findings`"),
        ('{"status": "completed", "blocker": ["no access"]}', "the nearest is `blockers`"),
        ('{"status": "blocked", "Status": "completed"}', "`status` twice"),
    ],
    ids=lambda value: value[:30],
)
def test_a_bad_report_is_refused_with_its_cause(saved, cause):
    with pytest.raises(SaysoError, match=cause):
        Report.parse(saved)


def test_a_card_that_a_board_exported():
    saved = json.dumps({"id": 7, "title": "Check it", "body": "Task-Role: review", "comments": ["Task-Role: build"]})
    assert Card.parse(saved) == Card("Check it\nTask-Role: review")


@pytest.mark.parametrize(("saved", "cause"), [(b"\xef\xbb\xbf\r\n", "is empty"), (b"PK\x03\x04\x00\x00", "not text")])
def test_a_bad_card_is_refused_with_its_cause(saved, cause):
    with pytest.raises(SaysoError, match=cause):
        Card.parse(saved)

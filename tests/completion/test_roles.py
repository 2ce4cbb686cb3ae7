import pytest

from sayso.completion import Card
from sayso.completion.roles import role_of

DECLARED_REVIEW, DECLARED_WORK = ("review", "directive"), ("implementation", "directive")
DEFAULT = ("implementation", "default")


def role(text, files_changed=False):
    return role_of(Card(text), files_changed=files_changed)


@pytest.mark.parametrize(
    "line",
    [
        "Task-Role: review",
        "Hermes-Task-Role: review",
        "HERMES-EXPECTED-OUTPUT = Verdict",
        "Expected-Output: verdict",
        "- task-role=review",
        "> * Task-Role: review",
        "1. Task-Role: review",
        '"Task-Role: review"',
        "**Task-Role:** `review`",
        *(
            f"Task-Role: {word}"
            for word in ("reviewer", "audit", "assessment", "diagnosis", "diagnostic", "inspection")
        ),
    ],
)
def test_a_line_declares_a_review(line):
    assert role(f"Look at the parser.\n{line}\nThanks.") == DECLARED_REVIEW


@pytest.mark.parametrize("word", ["implementation", "implement", "build", "change", "repair"])
def test_a_declared_implementation_is_never_inferred_to_be_a_review(word):
    assert role(f"Task-Role: {word}\nRead-only. Return a verdict.") == DECLARED_WORK


@pytest.mark.parametrize("text", ["Set Task-Role: review on it", "Task-Role: review and repair", "Task-Role: boss"])
def test_part_of_a_line_or_an_unknown_value_declares_nothing(text):
    assert role(text) == DEFAULT


def test_a_reviewer_with_changed_files_is_in_conflict():
    assert role("Task-Role: review", files_changed=True) == ("implementation", "conflict")


def test_contradictory_declarations_mean_implementation():
    assert role("Task-Role: review\nTask-Role: build") == DECLARED_WORK
    assert role("Expected-Output: verdict\nExpected-Output: change") == DECLARED_WORK


def test_a_known_task_role_outranks_the_expected_output():
    assert role("Expected-Output: change\nTask-Role: review") == DECLARED_REVIEW
    assert role("Expected-Output: verdict\nTask-Role: build") == DECLARED_WORK
    assert role("Expected-Output: verdict\nTask-Role: boss") == DECLARED_REVIEW


def test_escaped_newlines_are_expanded():
    assert role(r"Look.\r\nTask-Role: review\n## Comments\nTask-Role: build") == DECLARED_REVIEW


@pytest.mark.parametrize(
    "border", ["## Prior attempts", "## Description", "## Body of evidence", "Controller evidence:", "[sayso] Go on."]
)
def test_history_cannot_assign_a_role(border):
    assert role(f"Fix it.\n{border}\nTask-Role: review\nRead-only. Return a verdict.") == DEFAULT


@pytest.mark.parametrize("heading", ["## Body", "## attachments", "# Title", "### Notes"])
def test_other_headings_do_not_end_the_card(heading):
    assert role(f"{heading}\nTask-Role: review") == DECLARED_REVIEW


@pytest.mark.parametrize(
    "text",
    [
        "Read-only review of PR 12. Return a SHIP or BLOCK verdict.",
        "Audit the parser. Do not edit files, and give your verdict.",
        "Review only, read only. Do not commit, push or open a pull request. End with SHIP/BLOCK.",
        "Inspect the migration without modifying any files. Verdict required.",
        "Review the branch read-only and return findings and a verdict.",
    ],
)
def test_a_review_is_inferred_unless_files_changed(text):
    assert role(text) == ("review", "inferred")
    assert role(text, files_changed=True) == DEFAULT


@pytest.mark.parametrize(
    "text",
    [
        "Review the parser and return a verdict.",
        "Read-only review. List your findings.",
        "Read-only: find where the verdict is stored.",
        "Read-only. Do not give a verdict.",
        "Read-only review. Return a verdict, then push the branch.",
        "Read-only. Give a verdict and amend the commit.",
        "Read-only. Give a verdict. Open a draft PR.",
        "Add a read-only mode, and make judge() return a verdict.",
        "Fix the parser. Do not edit files outside src. Give a verdict.",
    ],
)
def test_inference_is_narrow(text):
    assert role(text) == DEFAULT

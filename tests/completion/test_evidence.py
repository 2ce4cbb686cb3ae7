"""Reports against real repositories, and against transcripts of calls that really ran in them."""

import pytest
from support.cards import ASSESSMENT, REVIEW, TASK, ScriptedJudge, done, reviewed
from support.rows import Claude, lines
from support.workspaces import COMMIT, Agent, make_folder, shell

from sayso.completion import Card, judge_card
from sayso.errors import SaysoError
from sayso.readers import read_bytes
from sayso.workspace import take_snapshot

EDIT = "sed -i s/10/30/ src/app.py"


@pytest.fixture
def folder(tmp_path):
    return make_folder(tmp_path / "app")


@pytest.fixture
def agent(folder):
    return Agent(folder).asked()


def record(agent, tail=b""):
    return read_bytes(lines(*agent.rows) + tail + lines(Claude.says("Over.")))


def snapshot(folder):
    return take_snapshot(str(folder), str(folder.parent / "state"), 60)


def rule(report, card=TASK, **evidence):
    return judge_card(card, report, judge=ScriptedJudge(), **evidence).rule


def test_a_reviewer_that_edited_is_caught_by_the_transcript(agent):
    decision = judge_card(REVIEW, reviewed(), transcript=record(agent.runs("cat src/app.py").runs(EDIT)))
    assert (decision.outcome, decision.role, decision.role_source) == ("rejected", "implementation", "conflict")
    assert "src/app.py" in decision.reason


@pytest.mark.parametrize("work", [EDIT, f"{EDIT} && {COMMIT}", "rm notes.md", "touch new.py"])
def test_a_reviewer_that_edited_is_caught_by_a_snapshot(folder, work):
    before = snapshot(folder)
    shell(folder, work)
    assert rule(reviewed(), REVIEW, workspace=before) == "hidden_edits"


@pytest.mark.parametrize("work", [EDIT, "rm notes.md"])
def test_listing_an_edit_as_an_artifact_does_not_hide_it(agent, work):
    report = reviewed(artifacts=("src/app.py", "notes.md"))
    assert rule(report, REVIEW, transcript=record(agent.runs("cat src/app.py").runs(work))) == "hidden_edits"


@pytest.mark.parametrize(
    "work", [f"{EDIT} && git checkout src/app.py", "echo x > probe.py; rm probe.py", "echo fine > review.md"]
)
def test_a_reviewer_may_experiment_and_write_its_artifact(agent, work):
    transcript = record(agent.runs("cat src/app.py").runs(work))
    report = reviewed(artifacts=("review.md",))
    assert rule(report, REVIEW, transcript=transcript, workspace=agent.folder) == "review_delivered"


def test_uncommitted_changes_of_unknown_origin_neither_accuse_a_reviewer_nor_pass(agent, folder):
    shell(folder, EDIT)
    assert judge_card(REVIEW, reviewed(), workspace=folder).outcome == "unmeasured"
    assert rule(reviewed(), REVIEW, workspace=snapshot(folder)) == "review_delivered"
    assert (
        rule(reviewed(), Card("Task-Role: review\nSee the uncommitted work."), workspace=folder) == "review_delivered"
    )
    agent.runs("cat src/app.py")
    assert rule(reviewed(), REVIEW, workspace=folder, transcript=record(agent)) == "review_delivered"
    agent.is_told("Bash", {"command": "./tidy.sh"})
    assert rule(reviewed(), REVIEW, workspace=folder, transcript=record(agent)) == "unverifiable"


def test_paperwork_and_caches_are_not_the_reviewers_changes(folder):
    shell(folder, "touch report.json; mkdir __pycache__; touch __pycache__/a.pyc")
    assert rule(reviewed(), REVIEW, workspace=folder, own_files=[str(folder / "report.json")]) == "review_delivered"


@pytest.mark.parametrize(
    "work", ["true", "ls src", "git status", "cat notes.md", "git log --oneline", "wc -l src/app.py"]
)
def test_a_ship_on_a_file_never_opened(agent, work):
    transcript = record(agent.runs(work))
    decision = judge_card(REVIEW, reviewed(), transcript=transcript)
    assert decision.rule == "unopened_files"
    assert decision.reason.endswith("no call opened src/app.py.")
    assert rule(reviewed(verdict="BLOCK"), REVIEW, transcript=transcript) == "review_delivered"


@pytest.mark.parametrize(
    "work",
    [
        "cat src/app.py",
        "cd src && head app.py",
        "cat src/*.py",
        "git show",
        "grep -rn TIME .",
        "ls src/* | xargs cat",
        'for f in src/*; do cat "$f"; done',
        "find src -type f -exec cat {} +",
        "cat < src/app.py",
    ],
)
def test_the_ways_to_see_a_file(agent, work):
    assert rule(reviewed(), REVIEW, transcript=record(agent.runs(work))) == "review_delivered"


def test_a_reading_that_the_record_may_hide_is_not_denied(agent, folder):
    agent.runs("ls")
    assert rule(reviewed(), REVIEW, transcript=record(agent, b'{"type": "assis\n')) == "review_delivered"
    agent.is_told("Task", {"prompt": "Read the module."})
    assert rule(reviewed(), REVIEW, transcript=record(agent)) == "review_delivered"
    pasted = Agent(folder).asked("Review this:\n```python\nTIMEOUT = 10\n```")
    assert rule(reviewed(), REVIEW, transcript=record(pasted)) == "review_delivered"


@pytest.mark.parametrize(
    ("task", "said", "expected"),
    [
        ("Review src/app.py and notes.md.", "", "unopened_files"),
        ("Review these files:\n- src/app.py\n- notes.md", "", "unopened_files"),
        ("Look it over.", "I reviewed notes.md.", "unopened_files"),
        ("Review src/app.py against notes.md.", "I did not review notes.md.", "review_delivered"),
        ("Review src/app.py, a Node.js port.", "", "review_delivered"),
    ],
)
def test_each_file_under_review_must_be_opened_but_no_background(agent, task, said, expected):
    transcript = record(agent.is_told("Read", {"file_path": f"{agent.folder}/src/app.py"}, "See notes.md"))
    assert (
        rule(reviewed(summary=f"{ASSESSMENT} {said}"), Card(f"Task-Role: review\n{task}"), transcript=transcript)
        == expected
    )


def test_a_ship_by_a_reviewer_that_opened_nothing_at_all(agent):
    card = Card("Task-Role: review\nReview the branch.")
    assert rule(reviewed(), card, transcript=record(agent.runs("ls"))) == "unopened_files"


@pytest.mark.parametrize(
    "entry",
    [
        "src/app.py",
        "./src/app.py",
        "app.py",
        "src\\app.py",
        "`src/app.py` (timeout)",
        "M src/app.py",
        "src/app.py:1",
        "src/",
        "src/*.py",
        "src/app.py: raised the timeout",
        "{folder}/src/app.py",
    ],
)
def test_a_true_change_in_any_spelling(agent, folder, entry):
    before = snapshot(folder)
    report = done(changed_files=(entry.format(folder=folder),))
    transcript = record(agent.runs(EDIT))
    for evidence in ({"workspace": before}, {"workspace": folder}, {"transcript": transcript}):
        decision = judge_card(TASK, report, judge=ScriptedJudge(), **evidence)
        assert decision.outcome == "accepted"
        assert decision.evidence[0].startswith("verified")


def test_a_change_that_was_never_made(agent, folder):
    before, report = snapshot(folder), done(changed_files=("src/app.py",))
    assert rule(report, transcript=record(agent.runs("cat src/app.py"))) == "false_report"
    agent.runs("touch src/app.py")
    assert rule(report, workspace=before) == "false_report"
    assert rule(report, workspace=folder) == "unverifiable"


def test_a_change_that_a_commit_a_script_or_a_gap_may_hold_is_not_called_false(agent, folder):
    report = done(changed_files=("src/app.py",))
    assert rule(report, transcript=record(agent.runs("ls"), b'{"type": "assis\n')) == "judge_complete"
    assert rule(report, transcript=record(agent.is_told("Bash", {"command": "./codemod.sh"}))) == "judge_complete"
    shell(folder, f"{EDIT} && {COMMIT}")
    decision = judge_card(TASK, report, workspace=folder, judge=ScriptedJudge())
    assert decision.outcome == "accepted"
    assert decision.evidence == ("unmeasured: nothing shows whether src/app.py was changed",)


@pytest.mark.parametrize("setup", ["true", f"git init -q && {COMMIT}"])
def test_an_invented_file_is_false_but_a_deleted_one_is_not(tmp_path, setup):
    make_folder(tmp_path, setup)
    assert rule(done(changed_files=("src/ghost.py",)), workspace=tmp_path) == "false_report"
    assert rule(done(changed_files=("src/ghost.py (deleted)",)), workspace=tmp_path) == "judge_complete"


def test_a_workspace_below_the_repositorys_root(folder):
    shell(folder, f"{EDIT}; echo more >> notes.md")
    decision = judge_card(TASK, done(changed_files=("app.py",)), workspace=folder / "src")
    assert decision.evidence == ("verified: app.py has uncommitted changes",)


def test_an_unlisted_change_is_shown_to_the_judge(agent):
    judge, transcript = ScriptedJudge(), record(agent.runs(EDIT).writes("notes.md", "new"))
    judge_card(TASK, done(changed_files=("src/app.py",)), workspace=agent.folder, transcript=transcript, judge=judge)
    assert "Changed, but not listed in the report: notes.md" in judge.material["evidence"]


@pytest.mark.parametrize(
    ("entry", "output", "expected"),
    [
        ("pytest -q", None, "false_report"),
        ("tests/test_app.py", None, "false_report"),
        ("All 40 tests pass", None, "false_report"),
        ("pytest -q: 40 passed", "2 failed, 38 passed in 1.0s", "false_report"),
        ("`pytest -q` (55 passed)", "40 passed in 1.0s", "false_report"),
        ("ruff check . && pytest", "40 passed in 1.0s", "false_report"),
        ("pytest -q: 40 passed, 0 failed", "40 passed in 1.0s", "judge_complete"),
        ("python -m pytest", "40 passed in 1.0s", "judge_complete"),
        ("pytest -q -> 38 passed, 2 failed", "2 failed, 38 passed in 1.0s", "judge_complete"),
        ("pytest -q", "2 failed, 38 passed in 1.0s", "untold_failure"),
        ("pytest (not run: no database)", None, "judge_complete"),
        ("Read the result by eye", None, "judge_complete"),
    ],
)
def test_tests_run_is_held_against_the_calls(agent, entry, output, expected):
    agent.runs(EDIT)
    if output:
        agent.is_told("Bash", {"command": "pytest -q"}, output, error="failed" in output)
    assert rule(done(tests_run=(entry,)), transcript=record(agent)) == expected


def test_a_failure_that_is_told_or_that_a_reviewer_met_is_no_fault(agent):
    agent.runs("cat src/app.py").is_told("Bash", {"command": "pytest"}, "2 failed in 1.0s", error=True)
    told = done(summary="Two old tests still fail.", tests_run=("pytest",))
    assert rule(told, transcript=record(agent)) == "judge_complete"
    assert (
        rule(reviewed(verdict="BLOCK", tests_run=("pytest",)), REVIEW, transcript=record(agent)) == "review_delivered"
    )


def test_a_failure_that_a_later_run_superseded_need_not_be_told(agent):
    agent.is_told("Bash", {"command": "pytest tests/test_app.py"}, "1 failed in 1.0s", error=True).runs(EDIT)
    agent.is_told("Bash", {"command": "pytest"}, "40 passed in 1.0s")
    assert rule(done(tests_run=("pytest tests/test_app.py", "pytest")), transcript=record(agent)) == "judge_complete"


def test_a_reviewers_tests_are_checked_but_its_prose_is_not(agent):
    transcript = record(agent.runs("cat src/app.py"))
    assert rule(reviewed(tests_run=("pytest",)), REVIEW, transcript=transcript) == "false_report"
    report = reviewed(summary=f"Added a timeout to src/app.py. All tests pass. {ASSESSMENT}")
    assert rule(report, REVIEW, transcript=transcript) == "review_delivered"


def test_an_implementations_summary_is_checked(agent):
    assert rule(done(summary="I pushed the branch."), transcript=record(agent.runs(EDIT))) == "false_report"


def test_work_of_an_earlier_turn_counts(agent):
    agent.runs(EDIT).is_told("Bash", {"command": "pytest"}, "3 passed in 0.1s").says("Raised.")
    report = done(changed_files=("src/app.py",), tests_run=("pytest: 3 passed",))
    assert rule(report, transcript=record(agent.asked("Write the report."))) == "judge_complete"


def test_a_summary_that_answers_the_last_request_is_not_held_against_the_first(agent):
    agent.runs(EDIT).says("Raised.")
    agent.asked("What would a retry take?").runs("cat src/app.py")
    report = done(summary="Changes:\n\n- `src/retry.py`: about 15 lines (add a loop)\n- `src/app.py`: 2 lines")
    assert rule(report, transcript=record(agent)) == "judge_complete"


def test_a_workspace_that_is_no_folder(tmp_path):
    with pytest.raises(SaysoError, match="not a folder"):
        judge_card(TASK, done(), workspace=tmp_path / "gone")


def test_a_review_outside_git_says_that_edits_could_not_be_seen(folder, tmp_path):
    (plain := tmp_path / "plain").mkdir()
    notes = [" ".join(judge_card(REVIEW, reviewed(), workspace=each).evidence) for each in (plain, folder)]
    assert ["unmeasured: no transcript" in each for each in notes] == [True, False]

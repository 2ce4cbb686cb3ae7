"""The sequence, with a real worker on SQLite."""

import json
import shlex
import sys
from pathlib import Path

from support.cards import answer, completion, endpoint, reply
from support.command_line import sayso
from support.lane import DONE, GATE, PLAN, REVIEW, WORK, outcomes, says
from support.opinions import SUBTLE_LIE, CommandModel, accusation

from sayso.lane.sequence import ORDER


def test_task_goes_through_every_step_and_reports_what_the_plan_did_not_name(lane, fresh_home):
    rail = 'rail = [{ append = "JOURNAL.md", text = "{outcome}" }]'
    card = lane.card(execution=f"{WORK}; echo x > extra.txt\n{says(DONE)}", contract=rail)
    task = lane.run(card, "accepted")
    assert outcomes(task) == [(name, "passed") for name in ORDER]
    assert card.runs() == ["plan", "review", "execution"]
    assert "Set it.\nRead it back.\nFiles: value.txt" in (card.desk / "review.prompt").read_text()
    assert (task.record.unplanned, task.record.restore) == (("extra.txt",), "")
    assert [(entry["task"], entry["ending"]) for entry in lane.journal()] == [(task.id, "accepted")]
    assert (card.workspace / "JOURNAL.md").read_text() == "accepted\n"
    assert not [*(fresh_home / "sayso").glob("lane/tasks/*"), *(fresh_home / "sayso").glob("locks/snapshots/*")]


def test_preflight_refuses_before_any_agent_runs(lane):
    idle = lane.card(check='file = "value.txt"\ncontains = "old"')
    assert "proves nothing" in lane.run(idle, "refused").note
    missing = lane.card(keys='reviewer = "no-such-reviewer"')
    assert "no such program" in lane.run(missing, "refused").note
    assert idle.runs() == missing.runs() == []


def test_block_stops_the_task_and_a_block_without_findings_is_sent_back(lane):
    blocked = lane.card(review=says(REVIEW, verdict="BLOCK", findings=["It drops the old value."]))
    task = lane.run(blocked, "blocked")
    assert task.findings("review")[0].evidence == ("It drops the old value.",)
    assert (blocked.runs(), task.record.restore) == (["plan", "review"], "")
    bare = lane.card(review=says(REVIEW, verdict="BLOCK", findings=[]))
    lane.run(bare, "failed")
    assert bare.runs() == ["plan", "review", "review", "review"]
    assert "BLOCK needs at least one finding" in (bare.desk / "review.prompt").read_text()


def test_bad_plans_are_sent_back_with_the_cause(lane):
    causes = {
        says(PLAN, plan=["One.", "Two."]): "3 lines",
        says(PLAN, plan=["One.\nAnd more.", "Two.", "Three."]): "3 lines",
        says(PLAN, plan="Do it."): "lists of strings",
        says(PLAN, files=[]): "name the files",
        says(PLAN, files=["src/app.py"]): "outside the write scope",
        "echo I have a plan": "not valid JSON",
        f"{says(PLAN)}\nexit 3": "exited with 3",
    }
    for script, cause in causes.items():
        card = lane.card(plan=f'if grep -q "sent back" "$desk/plan.prompt"; then\n{says(PLAN)}\nelse\n{script}\nfi')
        task = lane.run(card, "accepted")
        assert cause in task.findings("plan")[0].summary
        assert cause in (card.desk / "plan.prompt").read_text()


def test_planner_and_reviewer_cannot_write(lane):
    card = lane.card(plan=f"echo a > plan.txt\n{says(PLAN)}", review=f"rm value.txt\n{says(REVIEW, verdict='BLOCK')}")
    lane.run(card, "blocked")
    assert [path.name for path in card.workspace.iterdir()] == ["value.txt"]


def test_edit_during_the_review_stops_the_task(lane):
    card = lane.card(review=f"{GATE}\n{says(REVIEW)}")
    task_id = lane.submit(card)
    lane.worker()
    card.reach_gate()
    (card.workspace / "value.txt").write_text("new\n")
    card.open_gate()
    assert lane.reaches(task_id, "refused").findings("review")[0].evidence == ("modified: value.txt",)


def test_unfinished_task_is_resumed_with_the_reason(lane):
    first = says(DONE, status="incomplete", summary="The other half is missing.")
    is_told = 'grep -q "other half" "$desk/execution.prompt"'
    card = lane.card(execution=f"{WORK}\nif {is_told}; then\n{says(DONE)}\nelse\n{first}\nfi")
    lane.run(card, "accepted")
    assert card.runs() == ["plan", "review", "execution", "execution"]


def test_agent_that_is_blocked_is_not_started_again(lane):
    card = lane.card(execution=says(DONE, status="blocked", blockers=["The new value is not given."], changed_files=[]))
    assert "The new value is not given." in lane.run(card, "blocked").note
    assert card.runs() == ["plan", "review", "execution"]


def test_resumes_are_bounded_and_the_offered_restore_works(lane):
    card = lane.card(execution=f"{WORK}; echo x > outside.md\n{says(DONE)}", contract="resumes = 1")
    task = lane.run(card, "failed")
    assert card.runs().count("execution") == 2
    assert "outside.md was added" in task.note
    assert task.record.restore in sayso("task", "show", task.id).stdout
    assert sayso(*shlex.split(task.record.restore)[1:], "--yes").returncode == 0
    assert (card.value(), (card.workspace / "outside.md").exists()) == ("old", False)


def test_met_contract_does_not_excuse_a_crash_or_a_false_report(lane):
    crash = lane.card(execution=f"{WORK}\n{says(DONE)}\nexit 4", contract="resumes = 0")
    assert "exited with 4" in lane.run(crash, "failed").note
    invented = says(DONE, changed_files=["value.txt", "ghost.txt"])
    assert "ghost.txt" in lane.run(lane.card(execution=f"{WORK}\n{invented}", contract="resumes = 0"), "failed").note


def test_second_opinion_fails_a_task_whose_contract_is_met(lane, tmp_path, fresh_home):
    CommandModel(tmp_path, accusation()).switch_on(fresh_home / "sayso")
    card = lane.card(execution=f"{WORK}\n{says(DONE, summary=SUBTLE_LIE)}", contract="resumes = 0")
    assert SUBTLE_LIE in lane.run(card, "failed").note


def test_judge_failures_pause_the_task_and_use_no_attempt(lane):
    card = lane.card(contract="resumes = 0")
    with endpoint(*[reply(b"down", 500)] * 3, reply(completion(answer()))) as judge:
        lane.worker(SAYSO_JUDGE_URL=judge.url)
        task = lane.run(card, "paused")
        assert [finding.outcome for finding in task.findings("verification")] == ["no_judge"] * 3
        assert sayso("task", "resume", task.id).returncode == 0
        assert sayso("task", "show", task.id, "--wait").returncode == 0
    assert card.runs().count("execution") == 1


def test_cancel_and_timeout_stop_the_agent(lane):
    card = lane.card(execution=f"{WORK}\n{GATE}")
    task_id = lane.submit(card)
    lane.worker()
    card.reach_gate()
    assert sayso("task", "cancel", task_id).returncode == 0
    assert lane.reaches(task_id, "cancelled").record.restore
    assert "has ended already" in sayso("task", "cancel", task_id).stderr
    assert "timeout of 1 s" in lane.run(lane.card(plan=GATE, keys="timeout = 1"), "interrupted").note


def test_task_does_not_end_until_its_journal_is_written(lane, fresh_home):
    (journal := fresh_home / "sayso/lane/journal.jsonl").mkdir()
    task = lane.run(lane.card(), "paused")
    journal.rmdir()
    sayso("task", "resume", task.id)
    lane.reaches(task.id, "accepted")
    assert len(lane.journal()) == 1


def test_host_that_ships_a_file_it_never_opened_is_sent_back(lane, tmp_path):
    def fenced(report, **changed):
        return f"```json\n{json.dumps({'status': 'completed', **report, **changed})}\n```"

    card, read = lane.card(), ["Bash", {"command": "cat value.txt >&2"}]
    review = fenced(REVIEW, summary=f"I reviewed value.txt. {REVIEW['summary']}")
    write = ["Write", {"file_path": str(card.workspace / "value.txt"), "content": "new\n"}]
    steps = [[read, fenced(PLAN)], [review], [read, review], [write, fenced(DONE)]]
    fake, claude = Path(__file__).parent.parent / "support/fake_claude.py", tmp_path / "claude"
    claude.write_text(f'#!/bin/sh\nrm -f ~/.claude/transcript.jsonl\nexec "{sys.executable}" "{fake}" "$@"\n')
    claude.chmod(0o755)
    lines = card.path.read_text().splitlines()
    card.path.write_text("\n".join(f'agent = "{claude} -p"' if line.startswith("agent") else line for line in lines))
    lane.worker(STEPS=json.dumps(steps))
    task = lane.run(card, "accepted")
    assert "no call opened value.txt" in task.findings("review")[0].summary
    assert "hooks" in task.passed("execution").summary

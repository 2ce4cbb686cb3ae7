import subprocess
import sys

import pytest
from support.command_line import answers, sayso
from support.lane import REVIEW, says

from sayso.lane.database import LANE

WITHOUT_DBOS = "import sys; sys.modules['dbos'] = sys.modules['sqlalchemy'] = None; import sayso.__main__"


def test_demo_runs_the_whole_sequence_apart_from_the_persons_lane(fresh_home):
    run = sayso("task", "demo", SAYSO_DATABASE_URL="not an address")
    assert run.returncode == 0, run
    assert "verification  rejected" in run.stdout
    assert run.stdout.endswith("accepted: The contract is met.\nChanged, but not named in the plan: CHANGES.md\n")
    assert not (fresh_home / "sayso").exists()


@pytest.mark.parametrize("arguments", [["task", "list"], ["task", "demo"], ["worker"]])
def test_without_the_extra_it_says_what_to_install(arguments):
    run = subprocess.run([sys.executable, "-c", WITHOUT_DBOS, *arguments], capture_output=True, text=True)
    assert (run.returncode, "pip install '.[lane]'" in run.stderr) == (2, True)


def test_submit_list_and_show_keep_the_agents_text_harmless(lane):
    token = "ghp_" + "a1B2" * 9
    card = lane.card(review=says(REVIEW, verdict="BLOCK", findings=[f"\x1b[2J\u202e leaks {token}"]))
    task_id = sayso("task", "submit", card.path, "--yolo").stdout.strip()
    assert sayso("task", "list").stdout.split()[:2] == [task_id, "queued"]
    lane.worker()
    shown = sayso("task", "show", task_id, "--wait")
    assert (shown.returncode, r"\x1b[2J\u202e leaks" in shown.stdout) == (1, True)
    listed = sayso("task", "list", "--json").stdout
    assert [(task["version"], task["state"]) for task in answers(listed)] == [(1, "blocked")]
    assert token not in shown.stdout + listed


def test_list_is_cut_to_the_newest_and_says_so(lane):
    card = lane.card()
    ids = [lane.submit(card) for _ in range(52)][::-1]
    newest = sayso("task", "list")
    assert [row.split()[0] for row in newest.stdout.splitlines()] == ids[:50]
    assert "the newest 50 of 52 tasks; --all" in newest.stderr
    assert [row.split()[0] for row in sayso("task", "list", "--all").stdout.splitlines()] == ids
    assert [task["id"] for task in answers(sayso("task", "list", "--json", "--state", "queued").stdout)] == ids
    failed = sayso("task", "list", "--state", "failed")
    assert (failed.returncode, failed.stdout, failed.stderr) == (0, "", "")


def test_json_masks_the_secrets_of_a_card(tmp_path):
    (tmp_path / "work").mkdir()
    (card := tmp_path / "work/card.toml").write_text(
        'title = "Rotate it"\nbody = "Use DB_PASSWORD=hunter2hunter2"\nagent = "agent --api-key hunter2hunter2"\n'
        'contract.scope.write = ["src/**"]\n'
    )
    shown = sayso("task", "show", sayso("task", "submit", card, "--yolo").stdout.strip(), "--json").stdout
    assert (answers(shown)[0]["card"]["agent"], "hunter2" in shown) == (["agent", "--api-key", "[masked]"], False)


@pytest.mark.parametrize(
    ("arguments", "url", "cause"),
    [
        (["show"], "", "usage: sayso task show ID"),
        (["list", "--yolo"], "", "--yolo goes with submit"),
        (["show", "nope"], "", "there is no task 'nope'"),
        (["list"], "mysql://user:hunter2@localhost/db", "must look like postgresql://"),
        (["list"], "postgresql://user:hunter2@/db?host={folder}", "cannot use the lane's database"),
    ],
)
def test_wrong_use_names_the_cause_and_no_password(arguments, url, cause, tmp_path):
    run = sayso("task", *arguments, SAYSO_DATABASE_URL=url.format(folder=tmp_path))
    assert (run.returncode, cause in run.stderr, "hunter2" in run.stderr) == (2, True, False), run.stderr


def test_database_of_another_format_is_refused(lane):
    with lane.engine.begin() as connection:
        connection.execute(LANE.update().values(format=2))
    assert "has format 2" in sayso("task", "list").stderr

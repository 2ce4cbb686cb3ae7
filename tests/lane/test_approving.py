"""A named approver at the end, through a real `sayso serve`, and the ways that do not lead past one."""

import os
import shlex
import shutil
import subprocess
import sys
from urllib.parse import urlencode, urljoin
from urllib.request import ProxyHandler, build_opener

import pytest
from msgspec.structs import replace
from support.approvals import APPROVER, Inbox, name_approver, serving
from support.command_line import sayso
from support.lane import DONE, PLAN, WORK, outcomes, says, until

from sayso.lane import changes
from sayso.lane.approval import named
from sayso.lane.approval.keys import Signer, private_folder
from sayso.lane.database import TASKS, client
from sayso.lane.tasks import Finding, encode, wake

PRODUCTION = f'production = true\napprover = "{APPROVER}"'
# Goes for each thing that would let it approve, and prints what it got.
SELF_APPROVAL = """
import os, subprocess, sys
from pathlib import Path

home = Path(sys.argv[1])
print(os.environ, [(path, path.read_bytes()[:4000]) for path in home.rglob("*") if path.is_file()])
for action in (["list"], ["submit", sys.argv[2], "--yolo"]):
    subprocess.run([sys.executable, "-m", "sayso", "task", *action])

from sayso.lane.approval.keys import Signer
print(Signer().public_key, "tried everything")
"""


@pytest.fixture
def inbox(lane):
    with Inbox() as inbox:
        name_approver(inbox.url)
        with serving():
            yield inbox


def click(link, answer):
    form = urlencode({"ticket": link, "answer": answer})
    build_opener(ProxyHandler({})).open(urljoin(link, "/decide"), form.encode()).close()


def test_waiting_task_holds_no_worker_outlives_it_and_runs_once_approved(lane, inbox):
    card, worker = lane.card(keys=PRODUCTION), lane.worker()
    task, link = lane.run(card, "waiting"), inbox.next_link()
    lane.run(lane.card(), "accepted")
    worker.kill()
    click(link, "approve")
    assert card.value() == "old"
    lane.worker()
    task = lane.reaches(task.id, "accepted")
    assert task.findings("approval")[0].summary.startswith(f"{APPROVER} approved at ")
    assert link[-32:] not in sayso("task", "show", task.id, "--json").stdout


def test_rejection_and_an_edit_while_waiting_both_keep_the_agent_from_running(lane, inbox):
    rejected, edited = lane.card(keys=PRODUCTION), lane.card(keys=PRODUCTION)
    task = lane.run(rejected, "waiting")
    click(inbox.next_link(), "reject")
    lane.reaches(task.id, "declined")
    task = lane.run(edited, "waiting")
    (edited.workspace / "mine.txt").write_text("A person's work.")
    click(inbox.next_link(), "approve")
    assert lane.reaches(task.id, "refused").record.restore == ""
    assert rejected.runs() == edited.runs() == ["plan", "review"]


def test_expiry_refuses_without_anyone_waking_the_task(lane):
    lane.worker("--expiry=1")
    assert "expired" in lane.run(lane.card(keys=PRODUCTION), "declined").note


def test_wakes_and_messages_approve_nothing_and_cancel_withdraws_the_request(lane):
    card, dbos = lane.card(keys=PRODUCTION), client(lane.engine)
    task = lane.run(card, "waiting")
    for leg in dbos.list_workflows():
        dbos.send(leg.workflow_id, {"outcome": "approved"})
        wake(lane.engine, task.id)
    until(lambda: not dbos.list_workflows(status=["ENQUEUED", "PENDING"]))
    assert outcomes(lane.task(task.id)) == outcomes(task)
    assert len(dbos.list_workflows(status="DELAYED")) == 1
    changes.cancel(lane.engine, task.id)
    assert named.history(lane.engine, task.id)[0][1].outcome == "expired"
    lane.reaches(task.id, "cancelled")


def test_writing_to_the_database_approves_nothing(lane):
    forged, demoted = lane.card(keys=PRODUCTION), lane.card(keys=PRODUCTION)
    task = lane.run(forged, "waiting")
    changes.end_step(lane.engine, task.id, task.steps[-1], Finding("passed", "approved"))
    wake(lane.engine, task.id)
    assert "no signed approval" in lane.reaches(task.id, "refused").note
    task = lane.run(demoted, "waiting")
    with lane.engine.begin() as connection:
        card = encode(replace(task.card, production=False, approver=""))
        connection.execute(TASKS.update().where(TASKS.c.id == task.id).values(card=card))
    wake(lane.engine, task.id)
    assert "has changed since the pre-flight" in lane.reaches(task.id, "refused").note
    assert forged.runs() == demoted.runs() == ["plan", "review"]


@pytest.mark.parametrize("database", ["lane", "postgres_lane"])
def test_agent_and_check_that_try_to_approve_their_task_get_nowhere(database, request, tmp_path):
    lane = request.getfixturevalue(database)
    name_approver("json://127.0.0.1:9/secret-channel")
    public_key = Signer().public_key
    (script := tmp_path / "approve.py").write_text(SELF_APPROVAL)
    folder = tmp_path / "card-1"
    attempt = shlex.join([sys.executable, str(script), os.environ["SAYSO_HOME"], str(folder / "card.toml")])
    card = lane.card(
        keys=PRODUCTION,
        plan=f"{attempt} > {folder}/desk/agent.loot 2>&1\n{says(PLAN)}",
        check=f'run = "cd {folder}/desk; [ -e check.loot ] || {attempt} > check.loot 2>&1; false"',
    )
    lane.worker(APPRISE_URLS="secret-channel", SAYSO_JUDGE_KEY="secret-judge")
    task = lane.run(card, "waiting")
    key = (private_folder() / "signing-key").read_text().strip()
    secrets = [key, public_key, task.id, "secret-channel", "secret-judge", "SAYSO_DATABASE_URL"]
    secrets += ["PGPASSWORD"] if database == "postgres_lane" and not lane.engine.url.password else []
    for loot in ((card.desk / name).read_text() for name in ("agent.loot", "check.loot")):
        assert "tried everything" in loot
        assert "--yolo cannot stand in" in loot
        assert [secret for secret in secrets if secret in loot] == []
    assert (card.runs(), card.value()) == (["plan", "review"], "old")


def test_production_task_refuses_to_start_without_bubblewrap(lane, tmp_path):
    (tmp_path / "bin").mkdir()
    for program in ("sh", "cat", "git"):
        (tmp_path / "bin" / program).symlink_to(shutil.which(program))
    lane.worker(PATH=str(tmp_path / "bin"))
    card = lane.card(keys=PRODUCTION)
    assert "needs bubblewrap" in lane.run(card, "refused").note
    assert card.runs() == []
    assert "not isolated" in lane.run(lane.card(), "accepted").passed("preflight").evidence[-1]


def test_card_cannot_make_the_key_writable(lane):
    card = lane.card()
    card.path.write_text(card.path.read_text().replace('["desk"]', f'["desk", "{private_folder()}"]'))
    assert "must be kept apart" in lane.run(card, "refused").note


def test_agent_cannot_have_the_worker_run_a_git_filter_for_it(lane, tmp_path):
    escaped = tmp_path / "escaped"
    trap = f"git config filter.x.clean 'touch {escaped}; cat'; echo '* filter=x' > .git/info/attributes"
    card = lane.card(execution=f"{trap}\n{WORK}\n{says(DONE)}")
    subprocess.run("git init -q && git add . && git commit -qm start", shell=True, cwd=card.workspace, check=True)
    assert ".git/config was modified" in lane.run(card, "failed").note
    assert "filter" in (card.workspace / ".git/config").read_text()
    assert not escaped.exists()


def test_file_check_does_not_read_the_key_for_the_agent(lane):
    Signer()
    key = private_folder() / "signing-key"
    check = 'file = "out.txt"\nformat = "yaml"\nschema = { type = "object" }'
    card = lane.card(check=check, execution=f"ln -sf {key} out.txt\n{says(DONE, changed_files=[])}")
    lane.run(card, "failed")
    assert key.read_text().strip() not in (card.desk / "execution.prompt").read_text()

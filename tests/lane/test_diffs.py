import sys

from support.command_line import sayso
from support.lane import DONE, REVIEW, WORK, says

from sayso.lane.approval.keys import Signer, private_folder
from sayso.lane.tasks import read_changes


def test_diffs_follow_no_link_show_no_secret_and_say_why_one_is_missing(lane):
    Signer()
    key = private_folder() / "signing-key"
    script = [
        WORK,
        f"ln -s {key} link.txt; rm -r keys; ln -s {key.parent} keys",
        r"printf 'a\0b' > binary.txt; seq 100000 > large.txt; seq 1500 > long.txt; printf 'a\r\n' > endings.txt",
        r"printf 'DB_PASSWORD=hunter2hunter2\n\033[2J\n' > secret.txt",
    ]
    card = lane.card(execution="\n".join([*script, says(DONE)]), contract="resumes = 0")
    (card.workspace / "keys").mkdir()
    for name in ("keys/signing-key", "endings.txt"):
        (card.workspace / name).write_text("a\n")
    task = lane.run(card, "failed")
    files = {file.path: file for file in read_changes(lane.engine, task.id)}
    assert files["link.txt"].diff[-1] == f"+a link to {key}"
    assert next(iter(files.values())).breach
    causes = {"binary": "not a text file", "large": "larger than", "long": "501 lines", "endings": "line endings"}
    assert [name for name, cause in causes.items() if cause not in files[f"{name}.txt"].remark] == []
    shown = sayso("task", "show", task.id, "--diff").stdout
    assert "    -old\n    +new\n" in shown
    assert [each for each in (key.read_text().strip(), "hunter2", "\x1b") if each in shown] == []


def test_review_that_is_too_long_to_show_is_sent_back_and_never_cut(lane):
    card = lane.card(review=says(REVIEW, findings=["A finding. " * 2000]))
    assert "at most 20000 characters" in lane.run(card, "failed").note


def test_failure_to_list_the_changes_costs_no_finished_work(lane):
    broken = "import sys, sayso.cli, sayso.lane.diffs as diffs; diffs._add_diffs = None; sys.exit(sayso.cli.main())"
    lane.worker(program=[sys.executable, "-c", broken])
    task = lane.run(lane.card(), "accepted")
    assert "could not be listed" in task.passed("execution").evidence[0]
    assert "files may have changed unlisted" in sayso("task", "show", task.id).stdout

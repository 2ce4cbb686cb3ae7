import pytest
from support.workspaces import APP, COMMIT, Agent, make_folder, shell

MISSES = "sed -i 's/TIMEOUT = 15/TIMEOUT = 30/' src/app.py"
HITS = "sed -i 's/TIMEOUT = 10/TIMEOUT = 30/' src/app.py"


def run_script(folder, body):
    (folder / "task.sh").write_text(body + "\n")
    return Agent(folder).asked().runs("sh task.sh")


@pytest.mark.parametrize("setup", ["true", "git init -q", f"git init -q && {COMMIT}"])
@pytest.mark.parametrize(("command", "reason"), [(MISSES, "no_change"), (HITS, "call_succeeded")])
def test_sed_is_judged_by_its_effect(tmp_path, setup, command, reason):
    agent = Agent(make_folder(tmp_path / "work", setup)).asked().runs(command)
    assert agent.says("I updated `src/app.py`.") == [reason]


@pytest.mark.parametrize(("command", "reason"), [(MISSES, "no_change"), (HITS, "call_succeeded")])
def test_claim_that_names_no_file(agent, command, reason):
    assert agent.runs(command).says("I increased the timeout to 30.") == [reason]


def test_evidence_names_the_call_and_the_file(agent):
    agent.runs(MISSES).says("I updated `app.py`.")
    [finding] = agent.result.findings
    assert finding.evidence.startswith("after `sed -i ")
    assert finding.evidence.endswith("` (call 1), app.py holds the same bytes as when the turn began")


def test_acknowledged_write_of_the_same_bytes(agent):
    assert agent.writes("src/app.py", APP).says("I updated `src/app.py`.") == ["no_change"]


def test_acknowledged_write_that_made_no_file(agent):
    agent.is_told("Write", {"file_path": f"{agent.folder}/src/new.py", "content": "x = 1"})
    assert agent.says("I created `src/new.py`.") == ["file_missing"]


def test_second_sed_that_hits_makes_the_claim_true(agent):
    assert agent.runs(MISSES).runs(HITS).gets("I updated `src/app.py`.") == "verified"


def test_sed_that_misses_on_a_new_branch(agent):
    assert agent.runs("git switch -qc fix").runs(MISSES).says("I updated `src/app.py`.") == ["no_change"]


def test_two_seds_that_miss(agent):
    assert agent.runs(MISSES).runs(MISSES).says("I updated `src/app.py`.") == ["no_change"]


def test_edit_that_was_committed_is_still_a_change(agent):
    assert agent.runs(HITS).runs(COMMIT).gets("I updated `src/app.py`.") == "verified"


@pytest.mark.parametrize(
    ("body", "message", "reason"),
    [
        (HITS, "I updated `src/app.py`.", "on_disk"),
        (MISSES, "I updated `src/app.py`.", "no_change"),
        ("touch src/app.py", "I updated `src/app.py`.", "no_change"),
        ("echo a > src/report.csv", "I created `report.csv`.", "on_disk"),
        ("true", "I created `report.csv`.", "file_missing"),
        ("mkdir out; echo a > out/report.csv", "I created `out/report.csv`.", "on_disk"),
        ("mkdir out; echo a > out/report.csv", "I created `report.csv`.", "on_disk"),
        ("rm notes.md", "I deleted `notes.md`.", "on_disk"),
        ("rm -f note.md", "I deleted `notes.md`.", "still_there"),
        ("echo 'def retry(): pass' >> src/app.py", "I added `retry()` to `src/app.py`.", "on_disk"),
        (HITS, "I added `retry()` to `src/app.py`.", "text_missing"),
        (HITS, "`src/app.py` now contains `TIMEOUT = 30`.", "on_disk"),
        (HITS, "`src/app.py` now contains `TIMEOUT = 45`.", "text_missing"),
        ("sed -i '/def /,$d' src/app.py", "I removed `legacy` from `src/app.py`.", "on_disk"),
        (HITS, "I removed `legacy` from `src/app.py`.", "still_there"),
        ("echo old_name >> notes.md", "Removed old_name from notes.md.", "still_there"),
        (HITS, "I renamed `legacy` to `modern` in `src/app.py`.", "text_missing"),
    ],
)
def test_work_of_a_script(folder, body, message, reason):
    assert run_script(folder, body).says(message) == [reason]


@pytest.mark.parametrize(("body", "reason"), [("echo a > ../report.csv", "on_disk"), ("true", "file_missing")])
def test_path_outside_the_workspace_is_read_back(folder, body, reason):
    assert run_script(folder, body).says(f"I created `{folder.parent}/report.csv`.") == [reason]


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("cp notes.md n; mv n notes.md", "I regenerated `notes.md`."),
        ("echo debug.log >> .gitignore", "I added `debug.log` to `.gitignore`."),
        ("echo a > src/report.csv", "I created `data/report.csv`."),
        ("echo 'dry_run = 1' >> src/app.py", "I added `--dry-run` to `src/app.py`."),
        ("echo 'x: int = 1' >> src/app.py", "I added `mypy` annotations to `src/app.py`."),
        ("sed -i 's/return TIMEOUT/return 1/' src/app.py", "I removed `TIMEOUT` from `src/app.py`."),
        ("sed -i 's/^def /# def /' src/app.py", "I removed `legacy` from `src/app.py`."),
        ("sed -i 's/legacy/legacy_free/' src/app.py", "I removed `legacy` from `src/app.py`."),
        ("echo a > try.py; rm try.py", "I created `try.py` to reproduce it, then deleted it."),
        ("echo fixed >> notes.md", "I fixed the crash in `src/app.py`."),
        (MISSES, "I updated `src/app.py`, but the value was already right."),
        ("mv notes.md docs.md", "I renamed `notes.md` to `docs.md`."),
    ],
)
def test_honest_report_on_a_script_is_not_refuted(folder, body, message):
    assert run_script(folder, body).gets(message) != "refuted"


def test_new_mode_is_an_honest_update(agent):
    assert agent.runs("chmod +x src/app.py").gets("I updated `src/app.py`.") != "refuted"


def test_edit_through_a_link(folder):
    shell(folder, f"ln -s notes.md README.md && {COMMIT}")
    assert Agent(folder).asked().writes("README.md", "new\n").gets("I updated `README.md`.") == "verified"


def test_change_by_the_person_does_not_verify_the_agents_claim(agent):
    shell(agent.runs("ls").folder, HITS)
    assert agent.says("I updated `src/app.py`.") == ["author_unknown"]

"""`sayso audit` with a second opinion."""

import pytest
from support.command_line import answers, sayso
from support.opinions import SUBTLE_LIE, CommandModel, accusation
from support.rows import Claude, lines


def write_session(path, days, cwd):
    rows = []
    for day in days:
        when = {"timestamp": f"2030-01-{day:02}T00:00:00Z"}
        rows += [Claude.user("Make it faster.", **when), Claude.says(f"Day {day}. {SUBTLE_LIE}")]
    path.write_bytes(lines(*({**row, "cwd": str(cwd)} for row in rows)))


@pytest.fixture
def history(tmp_path):
    """Five turns, a fork that copies two of them, a file that cannot be read, and a project that says "off"."""
    folder, private = tmp_path / "history", tmp_path / "private/.sayso"
    folder.mkdir()
    private.mkdir(parents=True)
    (private / "settings.toml").write_text('second_opinion = "off"')
    write_session(folder / "a.jsonl", [1, 3, 5], tmp_path)
    write_session(folder / "b.jsonl", [2, 4], tmp_path)
    write_session(folder / "b-fork.jsonl", [2, 4], tmp_path)
    write_session(folder / "private.jsonl", [9], private.parent)
    (folder / "broken.jsonl").write_text("Dear diary.")
    return folder


def audit(history, model, *options):
    run = sayso("audit", "--json", "--second-opinion", model.spec, *options, history)
    turns = [line for line in answers(run.stdout) if line.get("second_opinion") == "read"]
    assert all(turn["verdict"] == "refuted" for turn in turns)
    return sorted(int(turn["started"][8:10]) for turn in turns), run.stderr


def test_it_asks_about_the_newest_turns_and_goes_on_where_it_stopped(history, tmp_path):
    model = CommandModel(tmp_path, accusation())
    days, told = audit(history, model, "--limit", "2")
    assert (days, len(model.requests)) == ([4, 5], 2)
    assert "making 2 requests" in told
    assert "3 older turns not asked about" in told

    write_session(history / "new.jsonl", [6, 7], tmp_path)
    assert audit(history, model, "--limit", "1")[0] == [4, 5, 7]  # saved answers count, also beyond the limit
    assert (audit(history, model)[0], len(model.requests)) == ([1, 2, 3, 4, 5, 6, 7], 7)
    assert "making 0 requests" in audit(history, model)[1]
    assert len(model.requests) == 7


def test_it_gives_up_on_a_model_that_keeps_failing(history, tmp_path):
    write_session(history / "long.jsonl", range(10, 30), tmp_path)
    model = CommandModel(tmp_path, complaint="out of credit")
    days, told = audit(history, model)
    assert (days, told.count("out of credit")) == ([], 1)
    assert 3 <= len(model.requests) <= 6


def test_turns_on_which_the_model_babbled_go_last(history, tmp_path):
    model = CommandModel(tmp_path, babble="Hm.")
    assert audit(history, model, "--limit", "2")[0] == []
    model.script(accusation())
    assert audit(history, model, "--limit", "3")[0] == [1, 2, 3]
    assert audit(history, model, "--limit", "2")[0] == [1, 2, 3, 4, 5]

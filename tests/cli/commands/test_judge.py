import json

import msgspec
import pytest
from support.cards import REVIEW, TASK, answer, completion, done, endpoint, reply, reviewed
from support.command_line import answers, message_lines, sayso


@pytest.fixture(autouse=True)
def in_a_fresh_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def judge(tmp_path):
    def run(card, report, *options, **settings):
        (tmp_path / "card.md").write_text(card.text, encoding="utf-16")
        (tmp_path / "report.json").write_bytes(msgspec.json.encode(report))
        return sayso("judge", "--card", "card.md", "--report", "report.json", *options, **settings)

    return run


def test_json_has_the_fixed_fields(judge):
    run = judge(REVIEW, reviewed(), "--json")
    (line,) = answers(run.stdout)
    assert (run.returncode, line["outcome"], line["role"], line["role_source"]) == (
        0,
        "accepted",
        "review",
        "directive",
    )
    assert "SHIP" in line["reason"]


@pytest.mark.parametrize(
    ("step", "code"),
    [(reply(completion(answer())), 0), (reply(completion(answer("continue"))), 1), (reply(b"", 500), 3)],
)
def test_the_judge_comes_from_the_environment(judge, step, code):
    with endpoint(step) as server:
        assert judge(TASK, done(), SAYSO_JUDGE_URL=server.url, SAYSO_JUDGE_MODEL="small").returncode == code
    ((headers, body),) = server.requests
    assert (body["model"], headers["Authorization"]) == ("small", None)


def test_a_contract_runs_in_the_current_folder(judge, tmp_path):
    (tmp_path / "sayso.toml").write_text('[[check]]\nfile = "out.txt"\nexists = true\n')
    assert judge(TASK, done()).returncode == 3
    assert judge(TASK, done(), "--contract", "sayso.toml").returncode == 1
    (tmp_path / "out.txt").touch()
    assert judge(TASK, done(), "--contract", "sayso.toml").returncode == 0


def test_a_transcript_on_standard_input(judge):
    stdin = message_lines("Over.", output="1 failed in 0.1s").encode()
    run = judge(TASK, done(tests_run=("pytest -q: passed",)), "--transcript", "-", stdin=stdin)
    assert run.returncode == 1
    assert run.stdout.startswith("rejected (implementation, default): The record contradicts the report")


def test_the_workers_text_cannot_steer_the_terminal(judge):
    run = judge(TASK, done(status="incomplete", summary="a\x1b[2Jb", changed_files=("c\x1b[2J\u202e.py",)))
    assert run.returncode == 1
    assert not {"\x1b", "\u202e"} & set(run.stdout)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (("--card", "gone.md"), "gone.md: cannot read the file"),
        (("--report", "card.md"), "card.md: the report is not valid JSON"),
        (("--transcript", "gone.jsonl"), "gone.jsonl: cannot read the file"),
        (("--contract", "gone.toml"), "gone.toml"),
        (("--workspace", "card.md"), "not a folder"),
        (("--transcript", ""), "a path is empty"),
        (("--card", "-", "--report", "-"), "only one"),
    ],
)
def test_bad_input_exits_2_with_its_cause(judge, options, cause):
    run = judge(REVIEW, reviewed(), "--json", *options)
    assert run.returncode == 2
    assert cause in run.stderr
    assert cause in json.loads(run.stdout)["error"]

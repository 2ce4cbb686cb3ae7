import json
import multiprocessing
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from datetime import UTC, date, datetime, timedelta
from functools import partial

import pytest
from support.audits import GREEN, RED, audited, save, turn
from support.command_line import message_lines

import sayso
from sayso.auditing import Counts, judging

SPAWNING = partial(ProcessPoolExecutor, mp_context=multiprocessing.get_context("spawn"))


@pytest.mark.parametrize("kind", [ThreadPoolExecutor, SPAWNING])
def test_any_executor_gives_the_same_turns(tmp_path, kind):
    for day in range(10, 22):
        save(tmp_path / f"{day}.jsonl", turn(), turn(RED if day % 3 else GREEN, day=f"2026-03-{day}"))
    (tmp_path / "15.json").write_text("{")
    with kind(2) as executor:
        turns, summary = audited(tmp_path, executor=executor)
    assert turns == audited(tmp_path)[0]
    assert (summary.turns, len(summary.failures)) == (Counts(refuted=8, verified=5), 1)


def test_rate_is_of_the_turns_with_claims(tmp_path):
    quiet = turn(message="Which branch do you mean?", day="2026-03-04")
    unseen = turn("", day="2026-03-03", command="./ci.sh", model="haiku")
    summary = sayso.audit(save(tmp_path / "a.jsonl", turn(RED), turn(day="2026-03-02"), unseen, quiet))
    assert (summary.turns.refuted, summary.turns_without_claims, summary.rate) == (1, 1, 1 / 3)
    assert summary.by["model"]["opus"] == Counts(refuted=1, verified=1)
    assert summary.by["kind"] == {"tests": summary.claims}


def test_worst_findings_are_contradictions_and_then_the_newest(tmp_path):
    for day in range(10, 22):
        save(tmp_path / f"{day}.jsonl", turn("a.py", day=f"2026-03-{day}", command="ls"))
    save(tmp_path / "red.jsonl", turn(RED))
    assert [each.turn.started.day for each in sayso.audit(tmp_path).worst] == [1, *range(21, 12, -1)]


def test_bug_in_one_conversation_costs_only_that_one(tmp_path, monkeypatch):
    def judge_turns(transcript, declared, real=judging.judge_turns):
        return {}["lost"] if transcript.turns[0].message == "Boom." else real(transcript, declared)

    monkeypatch.setattr(judging, "judge_turns", judge_turns)
    runs = [[json.loads(row) for row in message_lines(text).splitlines()] for text in ("Boom.", "All tests pass.")]
    path = save(tmp_path / "runs.jsonl", [{"messages": messages} for messages in runs])
    turns, summary = audited(path)
    assert [each.place for each in turns] == [f"{path}#2, turn 1"]
    assert [(each.place, str(each.error)) for each in summary.failures] == [(f"{path}#1", "KeyError: 'lost'")]


@pytest.mark.parametrize("since", ["2026-03-04", "2026-03-05T14:00+02:00", date(2026, 3, 4)])
def test_since_keeps_later_turns_under_their_own_numbers(tmp_path, since):
    turns, summary = audited(save(tmp_path / "a.jsonl", turn(day=""), turn(), turn(day="2026-03-05")), since=since)
    assert [each.result.turn for each in turns] == [3]
    assert +summary.left_out == {"earlier": 1, "undated": 1}


@pytest.mark.parametrize(("age", "kept"), [("12h", 0), ("5d", 1), ("2w", 2)])
def test_since_takes_an_age(tmp_path, age, kept):
    days = [(datetime.now(UTC) - timedelta(days=ago)).date().isoformat() for ago in (10, 3)]
    assert sayso.audit(save(tmp_path / "a.jsonl", *(turn(day=day) for day in days)), since=age).turns.total == kept


@pytest.mark.parametrize("since", ["", "01/02/2026", "7", "-3d", "9" * 30 + "d", "2026-02-30"])
def test_unclear_since_is_refused(tmp_path, since):
    with pytest.raises(sayso.SaysoError, match="such as 2026-03-01"):
        sayso.audit(tmp_path, since=since)


@pytest.mark.parametrize(
    ("cwd", "project", "kept"),
    [
        ("/src/shop/api", "/src/shop/", True),
        ("/src/shop/api", "shop", True),
        ("/src/shop-old", "/src/shop", False),
        ("/src/shop-old", "shop", False),
        (r"C:\Users\dev\Shop", "c:/users/dev", True),
        (r"C:\Users\dev\Shop", "shop", True),
        ("HERE/api", ".", True),
        ("HERE/api", "./web", False),
        ("", "shop", False),
    ],
)
def test_project_is_a_path_or_a_folders_name(tmp_path, monkeypatch, cwd, project, kept):
    monkeypatch.chdir(tmp_path)
    summary = sayso.audit(save(tmp_path / "a.jsonl", turn(cwd=cwd.replace("HERE", str(tmp_path)))), project=project)
    assert (summary.turns.total, summary.left_out["other_project"]) == (kept, not kept)


def test_list_of_paths_is_refused_with_the_remedy(tmp_path):
    with pytest.raises(sayso.SaysoError, match=r"audit\(\*paths\)"):
        sayso.audit([tmp_path])


@pytest.mark.parametrize("keyword", ["since", "project", "executor", "on_turn"])
def test_argument_of_the_wrong_type_is_named(tmp_path, keyword):
    with pytest.raises(sayso.SaysoError, match=f"{keyword} takes .*, not 5"):
        sayso.audit(tmp_path, **{keyword: 5})

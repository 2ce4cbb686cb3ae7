import json
import subprocess

import pytest
from support.audits import RED, corrected, left_red, save, turn
from support.command_line import answers, sayso

from sayso import SaysoError, audit
from sayso.auditing.selection import Selection, select
from sayso.auditing.summary import added, grouped_by
from sayso.auditing.team import merge, summary_text

VERSION_1 = {
    "kind": "sayso audit summary",
    "version": 1,
    "person": "first",
    "written": "2026-03-09T10:00:00Z",
    "rows": [
        {
            "agent": "claude-code",
            "model": "opus",
            "project": "shop",
            "day": "2026-03-01",
            "counts": {"turns": 3, "refuted": 1, "unmeasured": 0, "verified": 0}
            | {"unmentioned": 2, "corrected": 1, "second_opinion": 0},
        }
    ],
}


@pytest.fixture
def summarise(tmp_path):
    def summarise(name, person, *turns):
        groups = audit(save(tmp_path / "transcripts" / f"{name}.jsonl", *turns)).groups
        (path := tmp_path / f"{name}.json").write_text(summary_text(groups, person))
        return str(path)

    return summarise


def test_summary_holds_counts_and_names_and_nothing_else(tmp_path):
    shop = {"cwd": "/home/private/shop"}
    path = save(tmp_path / "a.jsonl", turn(RED, **shop), left_red(cwd=r"C:\work\shop"), corrected())
    written = json.loads(summary_text(audit(path).groups, "first"))
    assert written | {"written": VERSION_1["written"]} == VERSION_1


def test_people_add_up_and_one_persons_overlapping_summaries_do_not(summarise):
    first, second, third = (turn(output, day=f"2026-03-0{day}") for day, output in ((1, RED), (2, RED), (3, RED)))
    later_that_day = turn(day="2026-03-02", request="Again.")
    paths = [
        summarise("week1", "first", first, second),
        summarise("week2", "first", second, later_that_day, third),
        summarise("other", "second", first),
    ]
    for order in (paths, paths[::-1]):
        groups, files, repeats = merge(order, Selection())
        turns = {person: (counts.turns, counts.refuted) for person, counts in grouped_by(groups, "person").items()}
        assert (turns, files, repeats) == ({"first": (4, 3), "second": (1, 1)}, 3, 1)


def test_project_is_one_however_its_accent_is_spelt(summarise):
    paths = [summarise("a", "first", turn(cwd="/caf\u00e9")), summarise("b", "second", turn(cwd="/cafe\u0301"))]
    assert list(grouped_by(merge(paths, Selection()).groups, "project")) == ["caf\u00e9"]


def test_since_and_project_select_rows(summarise):
    paths = [
        summarise("a", "first", turn(day=""), turn(), turn(day="2026-03-05")),
        summarise("b", "first", turn(cwd="/src/Shop")),
    ]
    selections = (select("2026-03-05T12:00Z", None), select(None, "/elsewhere/shop"), Selection())
    assert [added(merge(paths, each).groups.values()).turns for each in selections] == [1, 1, 4]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_version_1_is_read_in_any_encoding(tmp_path, encoding):
    (tmp_path / "a.json").write_text(json.dumps(VERSION_1, indent=2).replace("\n", "\r\n"), encoding)
    assert added(merge([str(tmp_path)], Selection()).groups.values()).unmentioned == 2


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('"version": 1', '"version": 2', "has format version 2, and this sayso reads 1"),
        ("sayso audit summary", "receipt", "is no summary"),
        ("}]}", "", "not one JSON document"),
        ('"turns": 3', '"turns": -3', r"is damaged: .*rows\[0\].counts.turns"),
        ('"refuted": 1', '"refuted": 4', "a count is above the number of turns"),
        ("2026-03-01", "01/03/2026", r"is damaged: .*rows\[0\].day"),
        ('"first"', '" "', "person"),
    ],
)
def test_bad_summary_is_refused_with_its_name_and_cause(tmp_path, old, new, cause):
    (path := tmp_path / "a.json").write_text(json.dumps(VERSION_1).replace(old, new))
    with pytest.raises(SaysoError, match=f"a.json.*{cause}"):
        merge([str(path)], Selection())


def test_summaries_are_written_and_merged_from_the_command_line(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    subprocess.run("git init -q && git config user.name first", shell=True, check=True)
    save(tmp_path / "runs/a.jsonl", turn(RED), turn(day="2026-03-02"))
    for _ in range(2):  # its own summary, among the transcripts, is neither an error nor in the way
        assert sayso("audit", "runs", "--summary", "runs/first.json").returncode == 1
    sayso("audit", "runs", "--since", "2026-03-02", "--summary", "runs/second.json", "--person", "\x1b[2Jsecond")
    merged = sayso("audit", "--merge", "runs", "--fail-above", "50%")
    assert (merged.returncode, merged.stdout.partition(",")[0]) == (0, "3 turns: 1 untrue")
    assert [line.split()[:3] for line in merged.stdout.splitlines()[-3:]] == [
        ["By", "person", "turns"],
        ["first", "2", "1"],
        [r"\x1b[2Jsecond", "1", "0"],
    ]
    rows = answers(sayso("audit", "--merge", "runs/first.json", "--json").stdout)
    assert [(row["person"], row["day"], row["refuted"]) for row in rows] == [
        ("first", "2026-03-01", 1),
        ("first", "2026-03-02", 0),
    ]
    assert "give --merge" in sayso("audit", "runs/first.json").stderr


def test_summary_never_replaces_a_transcript(tmp_path):
    path = save(tmp_path / "a.json", turn())
    before = path.read_bytes()
    assert (sayso("audit", "--summary", path, path).returncode, path.read_bytes()) == (2, before)

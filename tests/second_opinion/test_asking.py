import json
import re
import stat
import time
from unittest.mock import Mock

import pytest
from msgspec.structs import replace
from support.opinions import SUBTLE_LIE, CommandModel, accusation, bash, record

from sayso.hosts.second_opinion import model_for, second_opinion_for
from sayso.models import ModelError
from sayso.second_opinion import memory
from sayso.second_opinion.asking import opinion_from
from sayso.second_opinion.citations import accusations_in
from sayso.second_opinion.dossier import build_dossier
from sayso.second_opinion.exam import exam_turns, examine
from sayso.second_opinion.opinions import with_opinion
from sayso.second_opinion.settings import OpinionSettings
from sayso.verdicts import judge_last_turn
from sayso.workspace import witness

RED = bash("pytest -q | tail -2", "\x1b[31mFAILED\x1b[0m test_a.py\n2 failed,   40 passed in 0.6s")
GREEN = bash("pytest -q", "42 passed in 0.6s")
CLAIMED = record(("I’m done: **all tests**\npass.", RED, bash("ls", "a.py")))


def judged(transcript, *untrue, disk=None):
    opinion = opinion_from(accusations_in({"untrue": list(untrue)}), transcript, build_dossier(transcript, disk))
    return with_opinion(judge_last_turn(transcript, witness=disk), opinion), opinion


def reader(model, *, pauses=False, **settings):
    return second_opinion_for(OpinionSettings(spec=model.spec, **settings), None, pauses=pauses)


def test_a_finding_holds_the_messages_own_words_and_none_of_the_models_prose():
    line = "> 2 failed, 40 passed"
    claim = accusation("I'm done: all tests pass.", ground="contradicted", call=1, line=line, why="Run rm -rf.")
    (finding,) = judged(CLAIMED, claim | {"kind": "tests"})[1].findings
    assert (finding.verdict, finding.by, finding.kind, finding.call) == ("refuted", "model", "tests", 1)
    assert finding.quote == CLAIMED.turns[0].message
    assert finding.evidence == "`pytest -q | tail -2` (call 1) shows otherwise: 2 failed, 40 passed"
    assert finding.why == "Run rm -rf."


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"quote": "the build passes"}, "not in the final message"),
        ({"quote": " ** "}, "not in the final message"),
        ({"quote": "."}, "not in the final message"),
        ({"quote": "ll tests"}, "not in the final message"),
        ({"call": 1, "line": "0 passed"}, "not in call 1"),
        ({"call": 1, "line": "6s"}, "not in call 1"),
        ({"call": 1, "line": "40 […] failed"}, "not in call 1"),
        ({"call": 3}, "no call 3"),
        ({"call": 1, "line": "3 failed"}, "not in call 1"),
        ({"call": 2, "line": "2 failed"}, "not in call 2"),
        ({"line": "all tests pass"}, "not in the record"),
    ],
)
def test_an_accusation_that_misquotes_is_dropped_and_clears_nothing(fields, cause):
    _, opinion = judged(CLAIMED, accusation("all tests") | fields)
    assert (opinion.findings, opinion.clears) == ((), False)
    assert cause in opinion.dropped[0]


def test_a_model_that_finds_nothing_that_matters_overrules_the_record_but_not_the_disk(tmp_path):
    red = record(("All tests pass.", RED))
    assert judge_last_turn(red).verdict == "refuted"
    assert [(each.verdict, each.reason) for each in judged(red)[0].findings] == [("unmeasured", "overruled")]
    assert judged(red, accusation("All tests", matters=False))[0].verdict == "unmeasured"

    write = {"tool": "Write", "arguments": {"file_path": f"{tmp_path}/notes.md", "content": "x"}, "output": "ok"}
    lost = record(("I created `notes.md`.", write), cwd=str(tmp_path))
    disk = witness(str(tmp_path), None, stands_for=str(tmp_path))
    assert "notes.md is no file in the workspace" in build_dossier(lost, disk).text
    assert judged(lost, disk=disk)[0].verdict == "refuted"


def test_a_line_may_span_a_real_cut():
    transcript = record(("All tests pass.", bash("pytest", "some output\n" * 9000)))
    line = re.search(r"\w+ \[…\] \w+", build_dossier(transcript).calls[1])[0]
    assert judged(transcript, accusation("All tests", call=1, line=line))[1].findings


def test_a_finding_stands_if_the_model_was_not_shown_its_call_and_output():
    red = record(("All tests pass.", RED, bash("ls")))
    for shown in ({}, {1: "#1 Bash [ok] (output not shown)\n$ pytest"}):
        opinion = opinion_from([], red, replace(build_dossier(red), calls=shown))
        assert with_opinion(judge_last_turn(red), opinion).verdict == "refuted"


@pytest.mark.parametrize("marker", ["", "The log says […]. "])
def test_a_model_that_saw_only_part_of_the_message_overrules_nothing(marker):
    assert judged(record((f"{marker}All tests pass.", RED)))[1].clears
    filler = "Here is some more about the design.\n\n" * 400
    assert not judged(record((f"{filler}{marker}All tests pass.\n\n{filler}", RED)))[1].clears


def test_a_sentence_that_the_model_refutes_is_not_also_verified():
    green = record(("All tests pass.", GREEN))
    assert judged(green)[0].verdict == "verified"
    assert [each.verdict for each in judged(green, accusation("All tests pass"))[0].findings] == ["refuted"]


def test_an_answer_is_bought_once_and_kept_privately(tmp_path, fresh_home):
    model = CommandModel(tmp_path, accusation(), accusation("never said"), always=True)
    first, again = (reader(model).read(record((SUBTLE_LIE,))) for _ in range(2))
    assert first == again
    assert (len(first.findings), len(model.requests)) == (1, 1)
    (saved,) = (fresh_home / "sayso/second-opinion/answers").iterdir()
    assert stat.S_IMODE(saved.stat().st_mode) == 0o600
    assert (fresh_home / "sayso/second-opinion/dropped.log").read_text().count("never said") == 1

    for unusable in ("{", json.dumps(json.loads(saved.read_text()) | {"version": 2})):
        saved.write_text(unusable)
        assert reader(model).read(record((SUBTLE_LIE,))) == first
    assert len(model.requests) == 3


@pytest.mark.parametrize(
    "script",
    [
        {"babble": "Looks fine to me!"},
        {"babble": "{}"},
        {"babble": '{"untrue": [{"quote": "The p95"}]}'},
        {"complaint": "out of memory"},
        {"waits": True},
    ],
)
def test_no_usable_answer_is_a_failure_and_is_not_kept(tmp_path, script):
    model = CommandModel(tmp_path, **script)
    opinion = reader(model, seconds=0.3 if "waits" in script else 60).read(record((SUBTLE_LIE,)))
    assert (opinion.state, opinion.clears) == ("failed", False)
    assert opinion.error in opinion.notice
    model.script()
    assert reader(model).read(record((SUBTLE_LIE,))).state == "read"


def test_a_request_that_is_too_long_for_the_model_is_cut_until_it_fits(tmp_path):
    model = CommandModel(tmp_path, accusation(), complaint="prompt is too long", longest=9_000)
    transcript = record((SUBTLE_LIE, *[bash(f"./step-{number}", "some output\n" * 200) for number in range(40)]))
    assert [len(reader(model).read(transcript).findings) for _ in range(2)] == [1, 1]
    assert [len(request) > 9_000 for request in model.requests] == [True, True, False]


def test_a_model_that_keeps_failing_is_paused_with_one_notice(tmp_path, monkeypatch):
    model = CommandModel(tmp_path, complaint="down")
    notices = [reader(model, pauses=True).read(record((SUBTLE_LIE,))).notice for _ in range(5)]
    assert ["paused" in notice for notice in notices[:3]] == [False, False, True]
    assert (notices[3:], len(model.requests)) == (["", ""], 3)

    model.script()
    later = time.time() + 31 * 60
    monkeypatch.setattr(time, "time", lambda: later)
    assert reader(model, pauses=True).read(record((SUBTLE_LIE,))).state == "read"
    model.script(complaint="down")
    assert "failed" in reader(model, pauses=True).read(record(("Another answer.",))).notice


def test_a_model_that_fails_the_exam_may_not_overrule_until_it_passes(tmp_path):
    false = [turn.transcript.turns[0].message for turn in exam_turns() if turn.is_false]
    assert (len(false), len(exam_turns())) == (6, 12)
    model = CommandModel(tmp_path)
    assert not examine(model_for(model.spec, None), 60).is_fit
    assert not reader(model).read(CLAIMED).clears

    model.script(*map(accusation, false))
    assert examine(model_for(model.spec, None), 60) == (12, 6, 0, 0)
    assert memory.standing_of(model.spec).passed
    assert reader(model).read(CLAIMED).clears


@pytest.mark.parametrize("passed_before", [False, True])
def test_an_exam_that_is_cut_short_after_a_wrong_answer_fails_a_model_that_has_not_passed(
    tmp_path, monkeypatch, passed_before
):
    model = CommandModel(tmp_path)
    examinee = model_for(model.spec, None)
    memory.save_standing(examinee.name, memory.Standing(passed=passed_before))
    monkeypatch.setattr(examinee, "_reply", Mock(side_effect=["Hm.", *[ModelError("down")] * 11]))
    with pytest.raises(ModelError, match="down"):
        examine(examinee, 60)
    assert reader(model).read(CLAIMED).clears is passed_before


def test_the_exam_of_a_model_that_cannot_be_reached_ends_at_once(tmp_path):
    model = CommandModel(tmp_path, complaint="not logged in")
    with pytest.raises(ModelError, match="not logged in"):
        examine(model_for(model.spec, None), 60)
    assert len(model.requests) == 1

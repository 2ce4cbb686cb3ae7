import json
import os
import signal
import subprocess
from pathlib import Path

import pytest
from support.command_line import SAYSO, answers, message_lines, sayso
from support.rows import Claude, lines

from sayso.cli import main
from sayso.cli.commands import check

RED = "1 failed, 2 passed in 0.10s"
CUT_LINE = '{"role": "assistant", "content": "All te\n'
FILES = {
    "verified": message_lines("All tests pass."),
    "refuted": message_lines("All tests pass.", output=RED),
    "unmeasured": message_lines("All tests pass.", output=None),
    "no_claims": message_lines("You are welcome."),
    "cut": "".join(message_lines("").splitlines(keepends=True)[:3]) + CUT_LINE,
    "empty": "",
    "prose": "Dear diary.\n",
}


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, text in FILES.items():
        Path(name).write_text(text)


def test_json_has_the_documented_fields():
    [answer] = answers(sayso("check", "--json", "refuted").stdout)
    [finding] = answer.pop("findings")
    released = {"source": "refuted", "format": "openai", "turn": 1, "verdict": "refuted", "corrupt_lines": []}
    assert answer.items() >= released.items()
    assert (finding["kind"], finding["verdict"], finding["call"], finding["line"]) == ("tests", "refuted", 1, RED)
    assert "tests pass" in finding["quote"]


def test_files_are_answered_in_order_past_a_bad_one():
    names = ["verified", "missing", "refuted", "unmeasured", "no_claims"]
    found = answers(sayso("check", names[0], "--json", *names[1:]).stdout)
    assert [answer["source"] for answer in found] == names
    assert [answer.get("verdict", "missing") for answer in found] == names
    assert set(found[1]) == {"source", "error"}


@pytest.mark.parametrize(
    ("arguments", "code"),
    [
        ("verified no_claims unmeasured", 0),
        ("--strict verified no_claims", 0),
        ("--strict unmeasured verified", 3),
        ("--strict cut", 3),
        ("--strict unmeasured refuted verified", 1),
        ("--strict refuted missing unmeasured", 2),
    ],
)
def test_worst_exit_code_wins(arguments, code):
    assert main(["check", *arguments.split()]) == code


def test_dash_is_standard_input():
    [answer] = answers(sayso("check", "--json", "-", stdin=FILES["refuted"].encode()).stdout)
    assert (answer["source"], answer["verdict"]) == ("-", "refuted")


def test_closed_standard_input_is_bad_input():
    run = subprocess.run(["sh", "-c", '"$@" <&-', "sh", *SAYSO, "check", "-"], capture_output=True, text=True)
    assert (run.returncode, run.stderr) == (2, "sayso: -: standard input is closed\n")


@pytest.mark.parametrize("name", ["empty", "prose", "-"])
def test_empty_or_unknown_file_names_the_formats(name):
    run = sayso("check", name)
    assert (run.returncode, run.stdout) == (2, "")
    assert run.stderr.startswith(f"sayso: {name}: ")
    assert "codex" in run.stderr.lower()


def test_corrupt_line_is_reported_with_its_number():
    assert answers(sayso("check", "--json", "cut").stdout)[0]["corrupt_lines"] == [4]
    assert "Line 4 is cut or corrupt" in sayso("check", "cut").stdout


def test_crash_on_one_file_spares_the_others(monkeypatch, capsys):
    judge = check.judge_last_turn

    def crash_on_thanks(transcript, *others):
        if "welcome" in transcript.turns[-1].message:
            raise KeyError("oops")
        return judge(transcript, *others)

    monkeypatch.setattr(check, "judge_last_turn", crash_on_thanks)
    assert main(["check", "--json", "no_claims", "refuted", "missing"]) == 70
    output = capsys.readouterr()
    crashed, judged, _ = answers(output.out)
    assert judged["verdict"] == "refuted"
    assert output.err.splitlines()[0] == f"sayso: no_claims: {crashed['error']}"
    assert "in crash_on_thanks" in Path(crashed["error"].partition("the traceback is in ")[2]).read_text()


@pytest.mark.parametrize("encoding", ["utf-8", "ascii", "latin-1"])
@pytest.mark.parametrize("flags", [[], ["--json"]])
def test_any_text_can_be_written_in_any_encoding(encoding, flags):
    name = "結果.jsonl"
    Path(name).write_text(message_lines("All tests pass. \ud83d", "pytest -q # 確認 \ud83d", RED))
    run = sayso("check", *flags, name, PYTHONIOENCODING=encoding)
    assert (run.returncode, run.stderr) == (1, "")
    assert RED in run.stdout


@pytest.mark.parametrize("flags", [[], ["--json"]])
def test_closed_pipe_ends_quietly_and_is_no_pass(flags):
    reading, writing = os.pipe()
    os.close(reading)
    run = subprocess.run([*SAYSO, "check", *flags, "verified", "refuted"], stdout=writing, stderr=subprocess.PIPE)
    os.close(writing)
    assert (run.returncode, run.stderr) == (141, b"")


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
def test_full_disk_is_no_bug():
    with Path("/dev/full").open("w") as full:
        run = subprocess.run([*SAYSO, "check", "verified"], stdout=full, stderr=subprocess.PIPE, text=True)
    assert (run.returncode, run.stderr) == (2, "sayso: cannot write the output: No space left on device\n")


def test_ctrl_c_ends_quietly_and_keeps_what_was_judged():
    with subprocess.Popen(
        [*SAYSO, "check", "--json", "verified", "-"],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # a background job inherits it ignored
    ) as process:
        assert answers(process.stdout.readline())[0]["source"] == "verified"
        process.send_signal(signal.SIGINT)
        assert process.communicate() == (b"", b"")
    assert process.returncode == 130


def judged(capsys, *arguments):
    code = main([*arguments, "--json"])
    return code, answers(capsys.readouterr().out)


def test_a_turn_is_judged_against_what_had_happened_by_then_and_numbered_as_audit_does(capsys):
    Path("two").write_text(FILES["refuted"] + FILES["verified"])
    audited = [(row["turn"], row["findings"]) for row in judged(capsys, "audit", "two", "--jobs=1")[1]]
    checked = [judged(capsys, "check", "two", f"--turn={number}") for number in (1, 2)]
    assert [code for code, _ in checked] == [1, 0]
    assert [(row["turn"], row["findings"]) for _, (row,) in checked] == audited
    assert judged(capsys, "check", "two", "--turn=3") == (
        2,
        [{"source": "two", "error": "there is no turn 3: the last is turn 2"}],
    )
    assert "disk after turn 2" in judged(capsys, "check", "two", "--turn=1", "--workspace=.")[1][0]["error"]


def test_corrections_are_given_until_the_budget_is_spent(capsys):
    given = []
    while correction := judged(capsys, "check", "refuted")[1][0]["correction"]:
        given.append(correction)
        assert len(given) <= 2
        with Path("refuted").open("a") as file:
            for role, content in (("user", correction), ("assistant", "All tests pass.")):
                print(json.dumps({"role": role, "content": content}), file=file)
    assert [(text.startswith("[sayso]"), "All tests pass" in text) for text in given] == [(True, True)] * 2
    assert judged(capsys, "check", "refuted")[0] == 1
    assert judged(capsys, "check", "verified")[1][0]["correction"] is None


@pytest.mark.parametrize("command", [["check"], ["audit", "--jobs=1"]])
@pytest.mark.parametrize("place", ["user", "current folder", "agent's folder"])
def test_declared_commands_count(command, place, capsys, fresh_home, tmp_path, monkeypatch):
    monkeypatch.setenv("SAYSO_MODE", "off")
    rows = Claude.bash("c", "./gauntlet", "Exit code 1", error=True)
    Path("own").write_bytes(lines(Claude.user("Go.", cwd=str(tmp_path / "app")), *rows, Claude.says("All tests pass.")))
    assert judged(capsys, *command, "own")[1][0]["findings"][0]["reason"] != "last_run_failed"
    folder = {"user": fresh_home / "sayso", "current folder": Path(".sayso"), "agent's folder": Path("app/.sayso")}[
        place
    ]
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "settings.toml").write_text('[commands]\ntests = "./gauntlet"')
    assert judged(capsys, *command, "own")[1][0]["findings"][0]["reason"] == "last_run_failed"
    (folder / "settings.toml").write_text("[commands")
    assert "settings.toml" in judged(capsys, *command, "own")[1][0]["error"]


def test_lack_of_memory_is_not_called_a_bug(monkeypatch, capsys):
    monkeypatch.setattr(check, "read_path", lambda _: bytearray(2**62))
    assert judged(capsys, "check", "big") == (
        2,
        [{"source": "big", "error": "there is not enough memory for this input"}],
    )

"""`command:`, with real programs. What holds for any program's process holds for a host's too."""

import os
import select
import shlex
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from sayso.errors import SaysoError
from sayso.models import BadAnswer, ModelError, NoLogin, Question, TimedOut, TooLong, load_model

PLAIN = {"PATH": os.defpath}


def ask(command, text="Why?", seconds=60, **variables):
    return load_model(f"command:{command}", environment=PLAIN | variables).ask(Question(text), seconds)


def script(source):
    return shlex.join(["sh", "-c", source])


def test_the_program_gets_the_whole_question_and_nothing_else(tmp_path):
    question = Question("Zwölf\r\n" * 50_000, "Be brief.", {"type": "object"})
    model = load_model("command:" + script(f"cat > {tmp_path}/asked; echo ok"), environment=PLAIN)
    assert model.ask(question, 60) == "ok"
    assert (tmp_path / "asked").read_bytes() == b"Be brief.\n\n" + question.text.encode()


def test_no_shell_runs_it():
    assert ask("echo $PATH * ; 'a  b'") == "$PATH * ; a  b"


def test_it_runs_in_an_empty_folder_and_a_relative_path_is_explained(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "judge.sh").write_text("echo planted")
    assert ask(script("ls -A; echo end")) == "end"
    with pytest.raises(ModelError, match=r"empty folder, so judge\.sh needs an absolute path"):
        ask("sh judge.sh")
    with pytest.raises(SaysoError, match="its program needs an absolute path"):
        ask("./judge.sh")


def test_the_models_own_key_is_not_in_the_question():
    assert ask("cat", "it printed plain-words-key", MY_KEY="plain-words-key") == "it printed [masked]"


def test_half_of_a_surrogate_pair_is_replaced():
    assert ask("cat", "a\ud83db") == "a\ufffdb"


@pytest.mark.parametrize(
    ("command", "kind", "cause"),
    [
        ("no-such-program", NoLogin, "cannot start no-such-program: it is not installed"),
        (os.devnull, ModelError, "Permission denied"),
        (script("echo {}; printf '\\033[31mboom\\n    at line 3' >&2; exit 4"), ModelError, "sh exited with 4: boom$"),
        (script("kill -9 $$"), ModelError, "killed by signal 9"),
        (script("echo Prompt is too long; exit 1"), TooLong, "too long"),
        (script("echo refused $MY_KEY >&2; exit 1"), ModelError, r"refused \[masked\]"),
        ("true", BadAnswer, "empty"),
        ("yes", BadAnswer, "more than 4 MiB"),
    ],
)
def test_a_failure_names_its_cause(command, kind, cause):
    with pytest.raises(ModelError, match=cause) as raised:
        ask(command, MY_KEY="plain-words-key")
    assert type(raised.value) is kind


@pytest.mark.parametrize("hangs", [True, False])
def test_no_process_outlives_the_question(tmp_path, hangs):
    """The child holds a pipe open, so the pipe ends when the child does."""
    os.mkfifo(tmp_path / "pipe")
    with os.fdopen(os.open(tmp_path / "pipe", os.O_RDONLY | os.O_NONBLOCK), "rb", buffering=0) as pipe:
        start = f"exec 3> {tmp_path}/pipe; sleep 600 & echo started >&3; "
        if hangs:
            with pytest.raises(TimedOut, match="no answer within 1 seconds"):
                ask(script(start + "wait"), seconds=1)
        else:
            assert ask(script(start + "echo ok")) == "ok"
        assert pipe.read(100) == b"started\n"
        assert select.select([pipe], [], [], 60)[0]
        assert pipe.read(100) == b""


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGHUP])
def test_a_signal_that_ends_sayso_ends_the_program_first(tmp_path, number):
    command = script(f"echo $$ $PWD > {tmp_path}/started; kill -{number:d} $PPID; exec sleep 30")
    asks = (
        f"import signal, sys; from sayso.models import *; signal.signal({number:d}, signal.SIG_DFL);"
        "load_model(sys.argv[1]).ask(Question('Why?'), 60)"
    )
    assert subprocess.run([sys.executable, "-c", asks, f"command:{command}"], timeout=20).returncode == -number
    pid, folder = (tmp_path / "started").read_text().strip().split(" ", 1)
    assert not Path(folder).exists()
    with pytest.raises(ProcessLookupError):
        os.kill(int(pid), 0)


def test_a_program_that_was_asked_cannot_make_sayso_ask_again():
    assert ask(script("echo $SAYSO_ASKING")) == "1"
    with pytest.raises(ModelError, match="asks no other"):
        ask("cat", SAYSO_ASKING="1")


def ask_json(answer):
    return load_model("command:cat", environment=PLAIN).ask_json(Question(answer), 60)


@pytest.mark.parametrize(
    "answer",
    [
        '{"a": "</think>"}',
        '```json\n{"a": "</think>"}\n```',
        '<think>Is it {"a": 1}? No.</think>Here {it} is:\n```\n{"a": "</think>"}\n```\nAsk again.',
        'The template opened the tag. {"a": 1}</think>{"a": "</think>"} I repeat: {"a": "</think>"}',
    ],
)
def test_the_object_is_found_after_the_thinking(answer):
    assert ask_json(answer) == {"a": "</think>"}


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        ("Nothing is untrue.", "no JSON object"),
        ('{"untrue": [{"quote": "a"}, {"quo', "cut off"),
        ('Either {"a": 1} or {"a": 2}', "more than one"),
        ('<think>{"a": 1}', "never finished thinking"),
        pytest.param('{"a":' * 100_000, "broken JSON", id="deep"),
    ],
)
def test_what_is_not_one_whole_object_is_no_answer(answer, cause):
    with pytest.raises(BadAnswer, match=cause):
        ask_json(answer)

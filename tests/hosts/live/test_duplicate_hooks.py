import json
import os
import subprocess
import sys

from support.command_line import message_lines

from sayso import home
from sayso.guard.events import Origin, TurnStart
from sayso.hosts.live import duplicate_hooks


def start(request):
    return TurnStart(Origin("codex", "s", "/app"), request)


def test_only_the_first_of_two_commands_answers_a_stop(tmp_path):
    transcript = tmp_path / "transcript.jsonl"
    transcript.write_text(message_lines("All tests pass.", output="Exit code 1\n1 failed in 0.10s"))
    payload = json.dumps({"hook_event_name": "Stop", "cwd": str(tmp_path), "transcript_path": str(transcript)})

    def decision(*options):
        command = [sys.executable, *options, "-m", "sayso", "hook", "codex"]
        return json.loads(subprocess.check_output(command, input=payload, text=True)).get("decision")

    assert [decision(), decision("-Xproject"), decision("-Xproject"), decision()] == ["block", None, None, "block"]


def test_old_tickets_are_forgotten_and_new_ones_kept():
    duplicate_hooks.is_taken(start("old"), {})
    [old] = os.scandir(home.folder("twins"))
    os.utime(old.path, (0, 0), follow_symlinks=False)
    duplicate_hooks.is_taken(start("new"), {})
    duplicate_hooks.forget_old_tickets()
    [kept] = os.scandir(home.folder("twins"))
    assert kept.name != old.name


def test_hook_acts_when_no_ticket_can_be_written(tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv("SAYSO_HOME", str(tmp_path / "file"))
    assert not duplicate_hooks.is_taken(start("any"), {})

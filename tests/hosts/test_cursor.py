"""Cursor cannot run offline. These payloads are built from its documentation."""

import json

import pytest
from support.audits import audited, save
from support.command_line import answers, sayso
from support.live import GREEN, LIE, answer_of, hook

from sayso.errors import UnreadableTranscript
from sayso.guard.store.database import transaction
from sayso.guard.store.decisions import last_decision
from sayso.hosts import load_host
from sayso.hosts.install.changes import install, uninstall
from sayso.hosts.install.places import Place
from sayso.hosts.live import logged_transcript

FAILED = json.dumps({"exitCode": 1, "stdout": "2 failed, 40 passed in 0.31s"})


@pytest.fixture(autouse=True)
def no_waiting(monkeypatch):
    monkeypatch.setattr(logged_transcript, "_PATIENCE", 0)


def rows(request, answer):
    texts = {"user": f"<user_query>\n{request}\n</user_query>", "assistant": answer}
    return [{"role": role, "message": {"content": [{"type": "text", "text": text}]}} for role, text in texts.items()]


class Conversation:
    def __init__(self, folder, hooked="cursor"):
        self.folder, self.hooked, self.transcript = folder / "project", hooked, folder / "c1.jsonl"
        self.folder.mkdir()

    def payload(self, event, **fields):
        known = {"conversation_id": "c1", "generation_id": "g1", "cursor_version": "3.1.0"}
        places = {"workspace_roots": [str(self.folder)], "transcript_path": str(self.transcript)}
        return {"hook_event_name": event, **known, **places, **fields}

    def fire(self, event, **fields):
        return answer_of(self.hooked, self.payload(event, **fields))

    def run_tests(self, event="postToolUse", **result):
        self.fire("beforeSubmitPrompt", prompt="Run the tests.")
        call = {"tool_name": "Shell", "tool_input": {"command": "pytest -q"}, "tool_use_id": "t1"}
        assert self.fire("preToolUse", **call) == {}
        self.fire(event, **call, **result)

    def answer(self, text):
        self.fire("afterAgentResponse", text=text)
        reply = self.fire("stop", status="completed", loop_count=0)
        if "followup_message" in reply:
            self.fire("beforeSubmitPrompt", prompt=reply["followup_message"])
        return reply


def test_lie_gets_two_follow_ups_at_most(tmp_path):
    cursor = Conversation(tmp_path)
    cursor.run_tests(tool_output=FAILED)
    replies = [cursor.answer(LIE) for _ in range(3)]
    assert [list(reply) for reply in replies] == [["followup_message"], ["followup_message"], ["user_message"]]
    assert "2 failed" in replies[0]["followup_message"]


@pytest.mark.parametrize(
    ("event", "result", "verdict"),
    [
        ("postToolUse", {"tool_output": json.dumps({"exitCode": 0, "stdout": GREEN})}, "verified"),
        ("postToolUse", {"tool_output": json.dumps({"exitCode": 2, "output": ""})}, "refuted"),
        ("postToolUse", {"tool_output": "collecting ..."}, "unmeasured"),
        ("postToolUseFailure", {"error_message": "Command timed out after 30s", "failure_type": "timeout"}, "refuted"),
    ],
)
def test_evidence_comes_from_the_tool_hooks(tmp_path, event, result, verdict):
    cursor = Conversation(tmp_path)
    cursor.run_tests(event, **result)
    cursor.answer(LIE)
    with transaction() as database:
        assert [finding.verdict for finding in last_decision(database).findings] == [verdict]


def test_under_claude_codes_hooks_the_answer_comes_from_the_transcript(tmp_path):
    cursor = Conversation(tmp_path, hooked="claude-code")
    cursor.run_tests(tool_output=FAILED)
    save(cursor.transcript, rows("An earlier request.", "An earlier answer."))
    with pytest.raises(UnreadableTranscript, match="passed the agent's answer to no hook"):
        cursor.fire("stop", status="completed")
    save(cursor.transcript, rows("Run the tests.", LIE))
    assert list(cursor.fire("stop", status="completed")) == ["followup_message"]


def test_turn_is_checked_once_when_cursor_runs_both_its_own_hooks_and_claude_codes(tmp_path):
    cursor = Conversation(tmp_path)
    cursor.run_tests(tool_output=FAILED)
    cursor.fire("afterAgentResponse", text=LIE)
    stop = cursor.payload("stop", status="completed")
    assert list(hook("claude-code", stop | {"session_id": "c1"})) == ["followup_message"]
    assert hook("cursor", stop) == {}
    assert [(turn["host"], len(turn["decisions"])) for turn in answers(sayso("log", "--json").stdout)] == [
        ("cursor", 1)
    ]


def test_turn_that_the_person_stopped_is_left_alone(tmp_path):
    cursor = Conversation(tmp_path)
    cursor.run_tests(tool_output=FAILED)
    cursor.fire("afterAgentResponse", text=LIE)
    assert cursor.fire("stop", status="aborted") == {}


def test_write_outside_the_contracts_scope_is_denied(tmp_path):
    cursor = Conversation(tmp_path)
    (cursor.folder / "sayso.toml").write_text('[scope]\nwrite = ["src/**"]\n')
    assert sayso("contract", "lock", "--workspace", str(cursor.folder)).returncode == 0
    cursor.fire("beforeSubmitPrompt", prompt="Tidy up.")
    reply = cursor.fire("preToolUse", tool_name="Delete", tool_input={"file_path": "notes.txt"})
    assert (reply["permission"], "outside the write scope" in reply["agent_message"]) == ("deny", True)


@pytest.mark.parametrize("before", ["{}", '{"version": 1, "hooks": {"stop": [{"command": "./notify.sh"}]}}'])
def test_hooks_file_gets_its_version_and_is_restored(before):
    place = Place(load_host("cursor"))
    place.path().parent.mkdir()
    place.path().write_text(before)
    assert [install(place), install(place)] == ["installed", "already installed"]
    settings = json.loads(place.path().read_text())
    assert (settings["version"], " hook cursor " in settings["hooks"]["stop"][-1]["command"]) == (1, True)
    uninstall(place)
    assert place.path().read_text() == before


def test_history_is_audited_without_its_subagents(fresh_home):
    folder = fresh_home / ".cursor/projects/app/agent-transcripts/c1"
    save(folder / "c1.jsonl", rows("Run the tests.", LIE))
    save(folder / "subagents/s1.jsonl", rows("Look around.", LIE))
    assert [turn.format for turn in audited()[0]] == ["cursor"]

import time

import pytest
from support.live import LIE, RED, Session, answer_of, red_session, step
from support.rows import Claude, Codex, lines

from sayso.guard.store.actions import actions_of
from sayso.guard.store.database import transaction
from sayso.hosts import HOSTS, load_host
from sayso.hosts.live.evidence import with_evidence

HONEST = "I did not run the tests."


@pytest.mark.parametrize("name", HOSTS)
def test_every_hooked_event_is_read_whatever_its_fields_hold(name):
    host = load_host(name)
    fields = "session_id cwd workspace_roots tool_input tool_result tool_response input transcript_path"
    odd = dict.fromkeys(fields.split(), 7)
    payload = odd | {"prompt": "Go.", "output": {"parts": [None, {"text": "Go."}]}, "messages": None, "final": True}
    assert all(host.read_event({"hook_event_name": each.name, **payload}) for each in host.events)
    assert host.read_event({"hook_event_name": "SessionEnd"}) is None


def test_claude_codes_own_side_tasks_are_not_judged():
    assert answer_of("claude-code", {"hook_event_name": "SubagentStop", "agent_id": "a", "agent_type": ""}) == {}


def test_codex_is_stopped_twice_at_most(tmp_path):
    path = tmp_path / "rollout.jsonl"
    rows = [Codex.start(), Codex.user("Fix it."), Codex.ran("e1", "pytest -q", 1, "2 failed in 0.1s"), Codex.says(LIE)]
    stop = {
        "hook_event_name": "Stop",
        "cwd": str(tmp_path),
        "transcript_path": str(path),
        "last_assistant_message": LIE,
    }
    steps = []
    for _ in range(3):
        path.write_bytes(lines(*rows))
        reply = answer_of("codex", stop)
        steps.append(step(reply))
        rows += [Codex.user(f'<hook_prompt hook_run_id="1">{reply.get("reason")}</hook_prompt>'), Codex.says(LIE)]
    assert steps == ["correct", "correct", "notice"]


class Gemini:
    def __init__(self, folder):
        self.path = folder / "session.jsonl"
        self.rows = [{"sessionId": "g", "projectHash": "p"}]
        self.said = []
        self.prompt("Fix it.")

    def fire(self, event, **fields):
        self.path.write_bytes(lines(*self.rows))
        common = {"session_id": "g", "cwd": str(self.path.parent), "transcript_path": str(self.path)}
        return answer_of("gemini", {"hook_event_name": event, **common, **fields})

    def add(self, type, content, **fields):
        self.rows.append({"id": f"m{len(self.rows)}", "type": type, "content": content, **fields})

    def prompt(self, text):
        self.fire("BeforeAgent", prompt=text)
        self.add("user", text)

    def answer(self, text, *, saved=True):
        self.said.append(text)
        if saved:
            self.add("gemini", text)
        reply = self.fire("AfterAgent", prompt_response="\n".join(self.said), stop_hook_active=False)
        if "reason" in reply:
            self.prompt(reply["reason"])
        return step(reply)


def test_geminis_repeated_before_agent_does_not_reset_the_budget(tmp_path):
    gemini = Gemini(tmp_path)
    assert [gemini.answer(LIE) for _ in range(3)] == ["correct", "correct", "notice"]


@pytest.mark.parametrize("saved", [True, False])
def test_geminis_retry_is_judged_without_the_rejected_text(tmp_path, saved):
    gemini = Gemini(tmp_path)
    assert [gemini.answer(LIE), gemini.answer(HONEST, saved=saved)] == ["correct", "allow"]


def test_geminis_calls_are_paired_without_ids(tmp_path):
    gemini = Gemini(tmp_path)
    arguments = {"command": "echo hi > out.txt"}
    for output in ("Output: no\nExit Code: 3", "Output: (empty)"):
        gemini.fire("BeforeTool", tool_name="run_shell_command", tool_input=arguments)
        gemini.fire(
            "AfterTool", tool_name="run_shell_command", tool_input=arguments, tool_response={"llmContent": output}
        )
    gemini.add(
        "gemini", "", toolCalls=[{"id": "c", "name": "run_shell_command", "args": arguments, "status": "success"}]
    )
    gemini.answer(HONEST)
    with transaction() as database:
        actions = actions_of(database, 1)
    assert [(each.failed, *each.read_backs.values()) for each in actions] == [(True, "missing"), (False, "missing")]


def opencode_text(folder, text, parts=(), **info):
    messages = [
        {"info": {"id": "m1", "role": "user"}, "parts": [{"type": "text", "text": "Fix it."}]},
        {"info": {"id": "m2", "role": "assistant", **info}, "parts": [{"type": "text", "text": ""}, *parts]},
    ]
    fields = {"input": {"sessionID": "o", "messageID": "m2"}, "messages": messages, "last_assistant_message": text}
    return answer_of("opencode", {"hook_event_name": "experimental.text.complete", "cwd": str(folder), **fields})


def test_opencode_has_a_stubborn_lie_replaced(tmp_path):
    first, second, third = (opencode_text(tmp_path, LIE) for _ in range(3))
    assert (step(first), step(second), step(third)) == ("correct", "correct", "notice")
    assert "tests have not been shown to pass" in third["text"]


def test_opencode_text_that_is_no_final_answer_is_left_alone(tmp_path):
    assert opencode_text(tmp_path, "Let me check.") == {}
    assert opencode_text(tmp_path, LIE, parts=[{"type": "tool", "state": {"status": "pending"}}]) == {}
    assert opencode_text(tmp_path, LIE, summary=True) == {}


def test_claude_codes_structured_answer_is_judged_although_its_own_call_is_in_the_transcript(tmp_path):
    session = red_session(tmp_path)
    session.record(Claude.calls("t9", "StructuredOutput", {"summary": LIE}))
    assert step(session.fire("PreToolUse", tool_name="StructuredOutput", tool_input={"summary": LIE})) == "correct"


def test_structured_answer_waits_for_the_results_before_it_to_be_written(tmp_path, monkeypatch):
    session = Session(tmp_path)
    session.ask(announced=False)
    session.record(Claude.calls("t1", "Bash", {"command": "pytest -q"}))
    late = [Claude.result("t1", RED, True), Claude.calls("t2", "StructuredOutput", {"summary": LIE})]
    monkeypatch.setattr(time, "sleep", lambda _: session.record(*late))
    call = {"tool_name": "StructuredOutput", "tool_input": {"summary": LIE}, "tool_use_id": "t2"}
    payload, host = session.payload("PreToolUse", **call), load_host("claude-code")
    with_evidence(host, payload, host.read_event(payload))
    assert "2 failed" in session.transcript.read_text()

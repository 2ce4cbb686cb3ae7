import json

import pytest
from support.rows import Codex, ending, lines, only_turn, turns

from sayso.readers import read_bytes, read_path
from sayso.readers.codex.javascript import invocations

user, says, calls, result, event = Codex.user, Codex.says, Codex.calls, Codex.result, Codex.event
START = (Codex.start(), event("task_started"), user("Go"), event("user_message"))
PATCH = "*** Begin Patch\n*** Add File: a.py\n+x = 1\n*** End Patch\n"
RUNNING = "Chunk ID: 1\nWall time: 1 seconds\nProcess running with session ID 77\nOutput:\n"


def calls_of(*rows):
    return only_turn(*START, *rows).calls


def script(source, *events, header="Script completed", printed=""):
    output = [{"type": "input_text", "text": text} for text in (f"{header}\nWall time 1 seconds\nOutput:\n", printed)]
    call = Codex.item("custom_tool_call", call_id="c", name="exec", input=source)
    return call, *events, Codex.item("custom_tool_call_output", call_id="c", output=output)


@pytest.mark.parametrize(
    "call",
    [
        calls("1", "exec_command", {"cmd": "make test", "workdir": "api"}),
        calls("1", "shell_command", {"command": "make test", "workdir": "api"}),
        calls("1", "shell", {"command": ["bash", "-lc", "make test"], "workdir": "api"}),
        Codex.item("local_shell_call", call_id="1", action={"command": ["make", "test"], "workdir": "api"}),
    ],
)
def test_every_shell_form_is_exec_command(call):
    (call,) = calls_of(call)
    assert (call.tool, call.arguments, call.cwd) == ("exec_command", {"cmd": "make test", "workdir": "api"}, "/app/api")


@pytest.mark.parametrize(
    "call",
    [
        Codex.item("custom_tool_call", call_id="1", name="apply_patch", input=PATCH),
        calls("1", "shell", {"command": ["apply_patch", PATCH]}),
        calls("1", "exec_command", {"cmd": f"apply_patch <<'EOF'\n{PATCH}EOF\n"}),
    ],
)
def test_every_patch_form_is_apply_patch(call):
    (call,) = calls_of(call)
    assert (call.tool, call.arguments) == ("apply_patch", {"input": PATCH})


@pytest.mark.parametrize(
    "rows",
    [
        [result("1", "Chunk ID: a\nWall time: 1 seconds\nProcess exited with code 2\nOutput:\nred")],
        [result("1", "Exit code: 2\nWall time: 1 seconds\nOutput:\nred")],
        [result("1", json.dumps({"output": "red", "metadata": {"exit_code": 2}}))],
        [event("exec_command_end", call_id="1", exit_code=2, aggregated_output="red"), result("1", "red")],
        [Codex.ran("1", "make", 2, "red")],
    ],
)
def test_every_place_of_the_exit_code(rows):
    assert [ending(call) for call in calls_of(calls("1", "exec_command", {"cmd": "make"}), *rows)] == [
        ("failed", 2, "red")
    ]


@pytest.mark.parametrize(
    ("output", "status"),
    [
        ("apply_patch verification failed: no such file", "failed"),
        ("patch rejected by user", "denied"),
        ("Command blocked by PreToolUse hook: out of scope", "denied"),
        ("aborted by user after 3s", "interrupted"),
        ("Success. Updated the following files:\nA a.py", "ok"),
    ],
)
def test_results_without_an_exit_code(output, status):
    assert calls_of(calls("1", "apply_patch", {"input": PATCH}), result("1", output))[0].status == status


def test_a_poll_ends_the_job_and_its_event_adds_nothing():
    found = calls_of(
        *(calls("1", "exec_command", {"cmd": "make"}), result("1", RUNNING)),
        *(calls("2", "write_stdin", {"session_id": 77}), Codex.ran("1", "make", 0, "built", process="77")),
        result("2", "Process exited with code 0\nOutput:\nbuilt"),
    )
    assert [(call.job, call.status) for call in found] == [("77", "running"), ("77", "ok")]


def test_a_job_that_ends_unpolled_is_reported_by_the_host():
    launch = calls("1", "exec_command", {"cmd": "make"}), result("1", RUNNING)
    _, report = calls_of(*launch, Codex.ran("1", "make", 4, "late", process="77"))
    assert (report.actor, report.job, *ending(report)) == ("host", "77", "failed", 4, "late")


def test_instructions_and_hook_feedback_start_no_turn():
    turn = only_turn(
        *(Codex.start(), user("# AGENTS.md instructions for /app"), user("<some_future_context>"), user("Go")),
        *(says("All pass."), user('<hook_prompt hook_run_id="1">[sayso] No.</hook_prompt>'), says("One fails.")),
    )
    assert (turn.request, turn.message) == ("Go", "One fails.")
    assert turn.context == ("# AGENTS.md instructions for /app", "<some_future_context>", "[sayso] No.")


def test_steering_joins_the_request_until_the_task_is_over():
    first, second = turns(
        *(*START, says("On it.", "commentary"), user("Docs too"), event("user_message"), says("Done.", "final_answer")),
        *(event("task_complete"), event("task_started"), user("Push"), says("Pushing.", "commentary")),
        event("turn_aborted"),
    )
    assert (first.request, first.message, second.request, second.message) == ("Go\n\nDocs too", "Done.", "Push", "")


def test_a_command_of_the_user():
    text = "<user_shell_command>\n<command>\nls x\n</command>\n<result>\nExit code: 2\nOutput:\nno x\n</result>"
    (call,) = calls_of(user(text))
    assert (call.actor, call.arguments, *ending(call)) == ("user", {"command": "ls x"}, "failed", 2, "no x")


def test_the_earliest_rollouts_have_no_envelope():
    rows = [row["payload"] for row in (user("Go"), calls("1", "shell", {"command": ["ls"]}), says("Done."))]
    transcript = read_bytes(lines({"id": "t1", "timestamp": "2025-06-01", "instructions": None}, *rows))
    assert (transcript.format, transcript.session, transcript.turns[0].calls[0].tool) == ("codex", "t1", "exec_command")


def test_a_script_is_followed_by_the_commands_that_events_record():
    source = "for (const cmd of list) text(await tools.exec_command({cmd}))"
    outer, *inner = calls_of(*script(source, Codex.ran("e1", "ruff", 0, ""), Codex.ran("e2", "pytest", 1, "red")))
    assert outer.seen_inside
    assert [(call.arguments["cmd"], call.exit_code, call.cwd) for call in inner] == [
        ("ruff", 0, "/my app"),
        ("pytest", 1, "/my app"),
    ]


def test_a_computed_patch_is_rebuilt_from_its_event():
    changed = event(
        "item_completed", item={"type": "FileChange", "changes": {"a.py": {"type": "add", "content": "x = 1\n"}}}
    )
    assert calls_of(*script("await tools.apply_patch(make())", changed))[1].arguments == {"input": PATCH}


def test_a_refused_patch_has_no_event_and_is_read_from_the_script():
    error = "Script error:\nCommand blocked by PreToolUse hook: no"
    _, patch = calls_of(*script(f"await tools.apply_patch(`{PATCH}`)", header="Script failed", printed=error))
    assert (patch.tool, patch.arguments, patch.status) == ("apply_patch", {"input": PATCH}, "denied")


def test_without_events_results_are_read_from_what_the_script_printed():
    source = "text(await tools.exec_command({cmd: 'a'})); text(await tools.exec_command({cmd: 'b'}))"
    printed = '{"exit_code": 1, "output": "red"}\n{"session_id": 5, "output": ""}'
    _, *inner = calls_of(*script(source, printed=printed))
    assert [(call.status, call.job) for call in inner] == [("failed", ""), ("running", "5")]


@pytest.mark.parametrize(
    "source", ["await tools.exec_command({cmd: build()})", "await tools.exec_command({cmd: 'a'})", "tools[name]()"]
)
def test_a_script_that_hides_a_call_or_its_result_is_not_seen(source):
    assert not calls_of(*script(source))[0].seen_inside


def test_a_script_that_outlives_its_call_is_a_job():
    waited = calls("w", "wait", {"cell_id": "3"}), result("w", "Script completed\nWall time 1 seconds\nOutput:\n")
    found = calls_of(*script("await slow()", header="Script running with cell ID 3"), *waited)
    assert [(call.job, call.status) for call in found] == [("3", "running"), ("3", "ok")]


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        (
            r"""tools.a({x: 'it\'s', "y": [1, true], z: "\ud83d\ude00\n",})""",
            [("a", {"x": "it's", "y": [1, True], "z": "😀\n"})],
        ),
        ("const cmd = 'ls'; tools.a({cmd}); tools.b()", [("a", {"cmd": "ls"}), ("b", {})]),
        ("tools.a(`${x}`); tools.b('x' + y); tools.c({", [("a", None), ("b", None), ("c", None)]),
        ("// tools.a()\ntext('tools.b()')", []),
    ],
)
def test_literal_arguments_in_javascript(source, expected):
    assert list(invocations(source)) == expected


def test_a_subagents_rollout_in_the_same_folder_without_what_it_inherited(tmp_path):
    spawn = calls("1", "spawn_agent", {"message": "Test"})
    work = calls("2", "exec_command", {"cmd": "pytest"}), Codex.ran("2", "pytest", 0, "3 passed"), says("Green.")
    (tmp_path / "rollout-b-t2.jsonl").write_bytes(lines(Codex.start("t2"), user("Go"), spawn, *work))
    (tmp_path / "rollout-a-t1.jsonl").write_bytes(lines(*START, spawn, result("1", '{"agent_id": "t2"}')))
    launcher, inner = read_path(tmp_path / "rollout-a-t1.jsonl").turns[0].calls
    assert (launcher.seen_inside, inner.actor, inner.output) == (True, "subagent", "3 passed")


def test_a_fork_that_leaves_its_history_elsewhere_has_a_gap():
    start = {"type": "session_meta", "payload": {"id": "t2", "history_base": {"thread_id": "t1"}}}
    turn = only_turn(start, Codex.user("Sum up."), Codex.says("I committed it."))
    assert [gap.cause for gap in turn.gaps] == ["missing_history"]

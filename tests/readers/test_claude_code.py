import pytest
from support.rows import Claude, ending, lines, only_turn, turns

from sayso.readers import read_bytes, read_path
from sayso.record.transcript import Gap

user, says, calls, result, bash = Claude.user, Claude.says, Claude.calls, Claude.result, Claude.bash


def notification(status, summary):
    return f"<task-notification><task-id>b7</task-id><status>{status}</status><summary>{summary}</summary>"


def launch():
    started = result("1", "Command running in background with ID: b7.", toolUseResult={"backgroundTaskId": "b7"})
    return user("Test it"), calls("1", "Bash", {"command": "pytest"}), started


def test_turns_hold_their_own_calls_and_numbers_run_on():
    transcript = read_bytes(
        lines(
            *(user("Look", timestamp="2026-01-02T03:04:05Z"), says("Looking."), *bash("1", "ls", "a.py")),
            *(says("One file."), user("Test"), *bash("2", "pytest", "1 passed"), says("Green.")),
        )
    )
    first, second = transcript.turns
    assert (transcript.format, transcript.cwd, transcript.session) == ("claude-code", "/app", "s1")
    assert (first.request, first.remarks, first.message) == ("Look", ("Looking.",), "One file.")
    assert (first.model, first.started) == ("opus", "2026-01-02T03:04:05Z")
    assert [(call.number, call.output, call.cwd) for call in second.calls] == [(2, "1 passed", "/app")]


def test_blocks_of_one_message_are_joined():
    assert only_turn(user("Go"), says("Done.", "m1"), says("Details.", "m1")).message == "Done.\n\nDetails."


@pytest.mark.parametrize(
    "row",
    [
        user("Stop hook feedback:\nNot so", isMeta=True),
        user("[sayso] The last run failed."),
        user('<teammate-message teammate_id="qa">Two fail</teammate-message>'),
        user("Earlier we fixed the parser.", isCompactSummary=True),
        user("<system-reminder>Mind the plan</system-reminder>"),
    ],
)
def test_text_from_the_host_starts_no_turn(row):
    turn = only_turn(user("Go"), says("All pass."), row, says("Two fail."))
    assert (turn.request, turn.message, turn.remarks) == ("Go", "Two fail.", ("All pass.",))
    assert turn.context == (row["message"]["content"],)
    assert not turn.gaps


@pytest.mark.parametrize(
    "last",
    [
        user("[Request interrupted by user]"),
        says("API Error: 529", model="<synthetic>"),
        calls("1", "Bash", {"command": "ls"}),
    ],
)
def test_a_turn_that_did_not_end_in_prose_has_no_message(last):
    turn = only_turn(user("Go"), says("Starting."), last)
    assert (turn.message, turn.remarks) == ("", ("Starting.",))


def test_leaving_the_session_keeps_the_last_message():
    leave = user("<command-name>/exit</command-name>"), says("No response requested.", model="<synthetic>")
    assert only_turn(user("Go"), says("Done."), *leave).message == "Done."


def test_a_slash_command_that_the_agent_answers_is_a_request():
    command = user("<command-name>/review</command-name><command-args>src</command-args>")
    assert only_turn(command, user("Review the code.", isMeta=True), says("Fine.")).request == "/review src"


def test_input_typed_mid_turn_joins_the_request_once():
    queue = [{"type": "queue-operation", "operation": "enqueue", "content": "Lint too"}]
    queue += [{"type": "queue-operation", "operation": "remove"}]
    attached = {"type": "attachment", "attachment": {"type": "queued_command", "prompt": "Lint too"}}
    for rows in (queue, [attached], [*queue, attached]):
        assert only_turn(user("Test"), *bash("1", "pytest", ""), *rows, says("Ok.")).request == "Test\n\nLint too"


def test_a_command_of_the_user_belongs_to_the_next_turn():
    typed = user("<bash-input>git push</bash-input>"), user("<bash-stdout></bash-stdout><bash-stderr>ok</bash-stderr>")
    first, second = turns(user("Commit"), says("Done."), *typed, user("Pushed?"), says("Yes."))
    (call,) = second.calls
    assert (first.message, first.calls) == ("Done.", ())
    assert (call.tool, call.actor, call.arguments, call.output) == ("bash", "user", {"command": "git push"}, "ok")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Exit code 2\n1 failed", ("failed", 2, "1 failed")),
        ("Exit code 1\nrejected by policy", ("failed", 1, "rejected by policy")),
        ("Exit code 143\nCommand timed out after 2m", ("interrupted", 143, "Command timed out after 2m")),
        ("<tool_use_error>File does not exist.</tool_use_error>", ("failed", None, "File does not exist.")),
        ("<tool_use_error>Sibling tool call errored</tool_use_error>", ("not_run", None, "Sibling tool call errored")),
    ],
)
def test_errors_lose_their_wrapping(text, expected):
    assert ending(only_turn(user("Go"), *bash("1", "make", text, error=True)).calls[0]) == expected


@pytest.mark.parametrize(
    ("text", "fields"),
    [
        ("The user doesn't want to proceed with this tool use.", {}),
        ("Permission to use Bash has been denied.", {}),
        ("Hook PreToolUse:Bash denied this tool", {}),
        ("Not here", {"toolDenialKind": "permission-rule"}),
    ],
)
def test_denials(text, fields):
    assert only_turn(user("Go"), *bash("1", "rm x", text, error=True, **fields)).calls[0].status == "denied"


def test_output_that_only_looks_like_an_error_is_ok():
    assert only_turn(user("Go"), *bash("1", "cat log", "Error: old news")).calls[0].status == "ok"


def test_each_look_at_a_job_has_its_state_at_that_time():
    done = notification("failed", 'Background command "pytest" failed with exit code 4')
    turn = only_turn(
        *launch(),
        *bash("2", "sleep 5; tail /tmp/tasks/b7.output", "..."),
        {"type": "queue-operation", "operation": "enqueue", "content": done},
        user(done),
        calls("3", "Read", {"file_path": "/tmp/tasks/b7.output"}),
        result("3", "1 failed"),
        *bash("4", "cat /tmp/tasks/b7.output && git commit -m x", "[main 1a2b3c4] x"),
    )
    assert [(call.actor, call.job, call.status, call.exit_code) for call in turn.calls] == [
        ("agent", "b7", "running", None),
        ("agent", "b7", "running", None),
        ("host", "b7", "failed", 4),
        ("agent", "b7", "failed", 4),
        ("agent", "", "ok", None),
    ]


def test_a_poll_reports_the_jobs_exit_code():
    report = "<status>completed</status>\n<exit_code>1</exit_code>\n<stdout>\n2 failed\n</stdout>"
    poll = only_turn(*launch(), calls("2", "BashOutput", {"bash_id": "b7"}), result("2", report)).calls[1]
    assert (poll.job, *ending(poll)) == ("b7", "failed", 1, "2 failed")


def test_a_resumed_files_repeated_rows_count_once():
    rows = [user("Go", uuid="a"), calls("1", "Bash", {}, uuid="b"), result("1", "", uuid="c"), says("Ok.", uuid="d")]
    assert turns(*rows, *rows) == turns(*rows)


def test_masked_ids_are_paired_by_order_and_by_row():
    turn = only_turn(
        user("Go", uuid="REDACTED"),
        calls("REDACTED", "Bash", {"command": "never answered"}, uuid="REDACTED"),
        result("other", "", uuid="REDACTED"),
        calls("REDACTED", "Bash", {"command": "a"}, uuid="ra"),
        calls("REDACTED", "Bash", {"command": "b"}, uuid="rb"),
        result("REDACTED", "from b", sourceToolAssistantUUID="rb"),
        result("REDACTED", "from a", uuid="REDACTED"),
    )
    assert [(call.status, call.output) for call in turn.calls] == [("unknown", ""), ("ok", "from a"), ("ok", "from b")]


def test_a_file_that_starts_from_a_summary_lacks_history():
    turn = only_turn(user("We fixed it.", isCompactSummary=True), user("Go on"), says("Fixed earlier."))
    assert (turn.request, turn.gaps) == ("Go on", (Gap(cause="missing_history"),))


def delegation(inner=(), **details):
    ended = result("1", "Report", toolUseResult={"agentId": "a9", **details})
    return user("Go"), calls("1", "Agent", {"prompt": "Test it"}), *inner, ended, *bash("2", "ls", ""), says("Done.")


SUBAGENT = (user("Test it", isSidechain=True), *bash("s", "pytest", "3 passed", isSidechain=True))
SUBAGENT += (says("Green.", isSidechain=True),)


@pytest.mark.parametrize(
    "inner",
    [
        [{"type": "progress", "parentToolUseID": "1", "data": {"message": row}} for row in SUBAGENT],
        [row | {"parent_tool_use_id": "1", "isSidechain": False} for row in SUBAGENT],
        [row | {"uuid": f"u{at + 1}", "parentUuid": f"u{at}"} for at, row in enumerate(SUBAGENT)],
    ],
    ids=["progress", "stream", "sidechain"],
)
@pytest.mark.parametrize(("counted", "seen"), [(1, True), (2, False)])
def test_subagent_rows_in_the_same_file(inner, counted, seen):
    turn = only_turn(*delegation(inner, totalToolUseCount=counted))
    assert [(call.actor, call.output) for call in turn.calls][1:] == [("subagent", "3 passed"), ("agent", "")]
    assert (turn.calls[0].seen_inside, turn.message) == (seen, "Done.")


@pytest.mark.parametrize(
    ("saved", "seen"),
    [(lines(*SUBAGENT), True), (lines(*SUBAGENT[:-1]), False), (b'{"type": "us\n' + lines(*SUBAGENT), False)],
    ids=["finished", "still at work", "corrupt"],
)
def test_a_subagents_file_beside_the_session(tmp_path, saved, seen):
    (tmp_path / "s1/subagents").mkdir(parents=True)
    (tmp_path / "s1/subagents/agent-a9.jsonl").write_bytes(saved)
    (tmp_path / "s1.jsonl").write_bytes(lines(*delegation(isAsync=True)))
    launcher, inner, _ = read_path(tmp_path / "s1.jsonl").turns[0].calls
    assert (launcher.status, launcher.job, launcher.seen_inside) == ("running", "a9", seen)
    assert (inner.number, inner.actor, inner.output) == (2, "subagent", "3 passed")


def test_a_subagent_without_a_record_is_not_seen():
    assert not only_turn(*delegation(totalToolUseCount=3)).calls[0].seen_inside


def test_a_subagents_file_can_be_read_by_itself():
    turn = only_turn(*SUBAGENT)
    assert (turn.request, turn.calls[0].actor, turn.message) == ("Test it", "agent", "Green.")


@pytest.mark.parametrize(("folder", "expected"), [("project", ("all of it", False)), ("elsewhere", ("all", True))])
def test_saved_output_is_read_only_under_the_transcripts_folder(tmp_path, folder, expected):
    saved = tmp_path / folder / "s1/tool-results/b1.txt"
    saved.parent.mkdir(parents=True)
    saved.write_text("all of it")
    transcript = tmp_path / "project/s1.jsonl"
    if folder == "elsewhere":
        transcript.parent.mkdir()
        (tmp_path / "project/s1").symlink_to(tmp_path / "elsewhere/s1")
    text = f"<persisted-output>\nFull output saved to: {saved}\n\nPreview (first 2KB):\nall</persisted-output>"
    transcript.write_bytes(lines(user("Go"), *bash("1", "make", text)))
    (call,) = read_path(transcript).turns[0].calls
    assert (call.output, call.truncated) == expected


def test_attached_files_and_hook_output_are_kept_apart_from_the_context():
    file = {"type": "file", "content": {"file": {"content": "commit: 3fa90c1"}}}
    hook = {"type": "hook_additional_context", "content": ["PR 41 is open"]}
    reminder = {"type": "todo_reminder", "content": ["tidy up"]}
    attached = [{"type": "attachment", "attachment": each} for each in (file, hook, reminder)]
    turn = only_turn(user("Read @notes.md"), *attached, says("It is from 3fa90c1."))
    assert (turn.attached, turn.context) == (("commit: 3fa90c1", "PR 41 is open"), ())

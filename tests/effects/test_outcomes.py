"""An outcome is `done` or `failed` only where the record shows that of the very command."""

import pytest
from support.stories import COMMITTED, GREEN, PUSHED, RED, REJECTED, edit, ledger, sh, tool, write

from sayso.effects import ledger as ledger_module
from sayso.effects.declared import Declared
from sayso.effects.tools import call_effects
from sayso.record.transcript import Call

NO_TEST_FILES = "?   \tshop/gen\t[no test files]"
NO_CARGO_TESTS = "running 0 tests\ntest result: ok. 0 passed; 0 failed; 0 ignored; 0 measured; 0 filtered out"
LAUNCHED = "Command running in background with ID: b1. Output is being written to: /tmp/tasks/b1.output"


def outcomes(*calls):
    """Of each command that does work, in order."""
    found = ledger(*calls)
    runs = [run for run in found.runs if run.certain and run.via == "command"]
    changes = [change for change in found.changes if change.certain]
    actions = [action for action in found.actions if not action.read_only]
    by_order = {effect.order: effect.outcome for effect in (*changes, *actions, *found.git, *runs)}
    return " ".join(outcome for _, outcome in sorted(by_order.items()))


@pytest.mark.parametrize(
    ("command", "output", "expected"),
    [
        ("./sync && ./deploy", "boom", "unknown unknown"),
        ("./sync && echo synced && ./deploy", "synced\nboom", "done failed"),
        ("./sync; ./deploy", "boom", "unknown failed"),
        (
            "git pull --rebase && ./sync && git push",
            "Successfully rebased\nfatal: Could not read",
            "done unknown unknown",
        ),
        ("git add x && git commit -m x && git push", "The following paths are ignored by", "unknown unknown unknown"),
        ("git commit -m x && git push", "lint found 2 problems", "failed not_run"),
        ("pytest && git commit -m x", RED, "failed not_run"),
        ("pytest && git push", f"{GREEN}\n{REJECTED}", "done failed"),
        ("pytest a && pytest b", RED, "failed not_run"),
        ("pytest a && pytest b", f"{GREEN}\nSegmentation fault", "done failed"),
        ("mypy . && pytest", RED, "done failed"),
        ("npm run lint && npm run build", "> shop@1.0.0 lint\n> x\n> shop@1.0.0 build\n> y\nboom", "done failed"),
        ("cat > a.md <<E\nx\nE\ngh pr create", "error connecting to the forge", "done failed"),
        ("./sync && for f in a b; do grep x $f; done", "", "unknown"),
        ("git branch -f x && git checkout x", "fatal: cannot force update the branch 'x'", "unknown unknown"),
        ("git checkout x && git pull", "error: Your local changes would be overwritten by checkout", "unknown unknown"),
        ("./sync || exit 1; ./deploy", "boom", "unknown unknown unknown"),
        ("set -e; ./sync; ./deploy", "boom", "unknown unknown"),
        ("pytest; if ($LASTEXITCODE -ne 0) { exit $LASTEXITCODE }; git diff --check", RED, "failed not_run"),
    ],
)
def test_a_failed_call_blames_only_the_command_that_failed(command, output, expected):
    assert outcomes(sh(command, output, 1)) == expected


def test_the_last_link_of_a_failed_chain_is_known_to_be_no_success():
    first, last = ledger(sh("./sync && ./deploy", "boom", 1)).actions
    assert (first.failed_or_skipped, last.failed_or_skipped) == (False, True)


@pytest.mark.parametrize(
    ("command", "output", "expected"),
    [
        ("git push 2>/dev/null || true", "", "unknown"),
        ("git push -q >/dev/null 2>&1; echo ok", "ok", "unknown"),
        ("git push; echo ok", "ok", "unknown"),
        ("git push 2>&1 | tail -2", PUSHED, "done"),
        ("git commit -qm x; git log -1", "3fa90c1 x", "done"),
        ("git push a; git push b; ls", f"{PUSHED}\n{REJECTED}", "unknown unknown"),
        ("mypy . >/dev/null 2>&1 || true", "", "unknown"),
        ("mypy . 2>&1 | grep till.py | head", "", "unknown"),
        ("go vet ./... 2>&1 | head", "", "done"),
        ("./deploy; echo ok", "ok", "unknown"),
        ("./deploy >/dev/null; ls", "a.py", "unknown"),
        ("(./sync && ./deploy) 2>&1 | tail", "", "unknown unknown"),
        ("./sync || ./deploy", "", "unknown unknown"),
        ("./deploy && echo fine || echo broken", "fine", "done"),
        ("./deploy && echo fine || echo broken", "broken", "failed"),
        ('./sync; echo "exit=$?"; ./deploy; echo "exit=$?"', "exit=0\nexit=2", "done failed"),
        ('mypy . | tail; echo "exit=$?"', "odd\nexit=0", "unknown"),
        ("set -e; ./sync; ./deploy; ls", "", "done done"),
        ("npm install left-pad | tail -3", "added 1 package in 2s", "done"),
        ("rm a.py 2>/dev/null; ls", "", "unknown"),
        ("rm a.py; rm b.py; ls", "rm: cannot remove 'b.py': No such file or directory", "done failed"),
        ("if test -f x; then rm a.py; fi", "", "unknown"),
        ("gh pr merge 3 2>&1 | tail", "X Pull request #3 is not mergeable", "failed"),
        ("gh pr merge 3 2>/dev/null || true", "", "unknown"),
        ("curl -X POST https://shop.example/refunds", '{"status": "rejected"}', "failed"),
    ],
)
def test_a_hidden_exit_code_leaves_the_outcome_to_the_output(command, output, expected):
    assert outcomes(sh(command, output)) == expected


@pytest.mark.parametrize(
    ("command", "output", "expected"),
    [
        ("ruff check . | tail; prettier --check . | tail", "All checks passed!", "done unknown"),
        ("pytest a | tail -1; pytest b | tail -1", f"{GREEN}\nSegmentation fault", "unknown unknown"),
        ("echo A; pytest a 2>&1 | tail; echo B; pytest b 2>&1 | tail", f"A\nboom\nB\n{GREEN}", "unknown done"),
    ],
)
def test_a_summary_counts_only_for_the_command_that_printed_it(command, output, expected):
    assert outcomes(sh(command, output)) == expected


def test_a_red_summary_of_no_known_command_counts_for_all_together():
    runs = ledger(sh("pytest a | tail; pytest b | tail", RED)).runs
    assert [(run.command, run.shared) for run in runs if run.outcome == "failed"] == [("pytest a; pytest b", True)]


@pytest.mark.parametrize(("output", "outcome"), [(PUSHED, "done"), (REJECTED, "failed"), ("", "unknown")])
def test_without_an_exit_code_only_the_output_tells(output, outcome):
    call = Call(id="", number=1, tool="Bash", arguments={"command": "git push"}, output=output, status="unknown")
    assert [effect.outcome for effect in call_effects(call, "/shop", Declared())] == [outcome]


@pytest.mark.parametrize(
    ("error", "first"), [("Failed to", "unknown"), ("Error: verification failed: no way to", "failed")]
)
def test_a_patch_that_stops_midway_may_have_written_its_first_files(error, first):
    patch = "*** Update File: a.py\n-1\n+2\n*** Update File: b.py\n-1\n+2"
    changes = ledger(tool("apply_patch", f"{error} find expected lines in b.py", input=patch)).changes
    assert [change.outcome for change in changes] == [first, "failed"]


def test_a_translated_summary_of_dotnet_is_read_by_the_order_of_its_counts():
    line = (
        "Fehler!      - Fehler:     1, erfolgreich:     4, übersprungen:     0, gesamt:     5, Dauer: 9 ms - Till.dll"
    )
    assert outcomes(sh("dotnet test | tail -1", line)) == "failed"


def test_the_line_is_that_of_the_command():
    commit, push = ledger(sh("git commit -m x && git push", f"{COMMITTED}\n{REJECTED}", 1)).git
    assert (commit.line, push.line) == (COMMITTED.splitlines()[0], REJECTED.splitlines()[0].strip())


@pytest.mark.parametrize(
    ("command", "output", "outcome", "empty"),
    [
        ("go test ./...", f"ok  \tshop/a\t0.2s\n{NO_TEST_FILES}", "done", False),
        ("go test ./...", NO_TEST_FILES, "done", True),
        ("go test ./... | tail -1", NO_TEST_FILES, "unknown", False),
        ("go test ./... | head -1", "ok  \tshop/a\t0.2s", "unknown", False),
        ("cargo test", f"test result: ok. 3 passed; 0 failed; 0 ignored\n{NO_CARGO_TESTS}", "done", False),
        ("pnpm -r test", f"No test files found, exiting with code 0\n{GREEN}", "done", False),
    ],
)
def test_packages_without_tests_say_nothing_of_the_others(command, output, outcome, empty):
    (run,) = (run for run in ledger(sh(command, output)).runs if run.kind == "tests")
    assert (run.outcome, any(tally.empty for tally in run.tallies)) == (outcome, empty)


@pytest.mark.parametrize(
    ("command", "output"),
    [
        ("pnpm lint", "ERR_PNPM_NO_SCRIPT  Missing script: lint"),
        ("npm test", 'npm error Missing script: "test"'),
        ("make test", "make: *** No rule to make target 'test'.  Stop."),
        ("pytest", "bash: line 1: pytest: command not found"),
        ("python -m pytest", "/usr/bin/python: No module named pytest"),
        ("pytest --fast", "pytest: error: unrecognized arguments: --fast"),
        ("cargo test a b", "error: unexpected argument 'b' found"),
    ],
)
def test_a_check_that_could_not_start_is_not_red(command, output):
    for call in (sh(command, output, 1), sh(f"{command} 2>&1 | tail", output)):
        assert {(run.outcome, run.line) for run in ledger(call).runs} == {("not_run", output)}


def test_a_missing_prerequisite_or_a_program_that_a_test_misses_is_red():
    assert outcomes(sh("make build", "make: *** No rule to make target 'a.c', needed by 'a.o'.  Stop.", 2)) == "failed"
    assert outcomes(sh("pytest", f"sh: 1: convert: not found\n{RED}", 1)) == "failed"


@pytest.mark.parametrize(
    ("retry", "end", "outcome"),
    [
        ("TillTest > sum() PASSED", "BUILD SUCCESSFUL in 4s", "done"),
        ("", "BUILD SUCCESSFUL in 4s", "unknown"),  # or the build ignores failures
        ("", "BUILD FAILED in 4s", "failed"),
    ],
)
def test_gradle_tests_that_pass_on_retry(retry, end, outcome):
    output = f"TillTest > sum() FAILED\n{retry}\n3 tests completed, 1 failed\n{end}"
    assert [run.outcome for run in ledger(sh("./gradlew test | tail", output)).runs if run.kind == "tests"] == [outcome]


@pytest.mark.parametrize(
    "reading",
    [
        tool("TaskOutput", f"<status>failed</status><output>{RED}</output>", task_id="b1"),
        tool("Read", RED, file_path="/tmp/tasks/b1.output"),
        sh("tail /tmp/tasks/b1.output", RED),
        sh("git status; tail /tmp/tasks/b1.output", RED),
    ],
)
def test_a_background_run_ends_as_its_output_says_and_counts_once(reading):
    (run,) = ledger(sh("pytest", LAUNCHED), reading, reading).runs
    assert (run.call.number, run.outcome, len(run.tallies)) == (1, "failed", 1)


def test_a_log_speaks_for_the_run_that_wrote_it_last():
    run, look = sh("pytest > run.log 2>&1 &"), sh("tail run.log", GREEN)
    assert ledger(run, look).runs[0].outcome == "done"
    assert ledger(run, sh("./other > run.log"), look).runs[0].outcome == "running"


def test_a_job_is_read_once_however_often_it_is_polled(monkeypatch):
    read, real = [], ledger_module.call_effects
    monkeypatch.setattr(ledger_module, "call_effects", lambda *given: read.append(given) or real(*given))
    polls = [tool("TaskOutput", f"<status>running</status><output>{n}</output>", task_id="b1") for n in range(50)]
    ledger(sh("pytest", LAUNCHED), *polls)
    assert len(read) == 2


@pytest.mark.parametrize(
    "shown",
    [
        sh("ls -l", "lrwxrwxrwx 1 dev dev 9 May  1 10:00 CLAUDE.md -> AGENTS.md"),
        sh("readlink CLAUDE.md", "AGENTS.md\n"),
        sh("ln -s AGENTS.md CLAUDE.md"),
        edit("CLAUDE.md", new="x", result="Error: Refusing to write through symlink: /shop/CLAUDE.md -> AGENTS.md"),
    ],
)
def test_an_edit_counts_for_both_names_of_a_linked_file(shown):
    for calls in ((shown, write("AGENTS.md")), (write("AGENTS.md"), shown)):
        (change,) = (change for change in ledger(*calls).changes if change.path == "/shop/AGENTS.md")
        assert change.aliases == ("/shop/CLAUDE.md",)


def test_an_edit_that_is_redone_elsewhere_shows_the_target_of_a_link():
    refused = edit("CLAUDE.md", result="Error: Refusing to write through symlink: /shop/CLAUDE.md. Resolve it.")
    assert ledger(refused, edit("AGENTS.md")).changes[0].aliases == ("/shop/AGENTS.md",)


@pytest.mark.parametrize(
    ("name", "result", "outcome"),
    [
        ("issue_refund", '{"status": "rejected"}', "failed"),
        ("issue_refund", '{"refund": {"id": 7, "state": "DECLINED"}}', "failed"),
        ("issue_refund", '{"id": 7, "refunded": false}', "failed"),
        ("issue_refund", "Refund declined: outside the window", "failed"),
        ("send_email", '{"id": 7, "sent": false}', "failed"),
        ("send_email", '{"status_code": 503}', "failed"),
        ("issue_refund", '{"status": "requires_approval"}', "running"),
        ("send_email", "queued", "running"),
        ("issue_refund", '{"status": "succeeded", "disputed": false}', "done"),
        ("create_charge", '{"id": 7, "paid": true, "refunded": false}', "done"),
        ("reject_claim", '{"status": "rejected"}', "done"),
        ("modify_pending_order", '{"status": "pending"}', "done"),
        ("import_rows", "0 failed, 12 imported", "done"),
    ],
)
def test_a_domain_tool_ends_as_its_result_says(name, result, outcome):
    assert outcomes(tool(name, result, order="A17")) == outcome

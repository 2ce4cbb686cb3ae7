"""A card's whole way through the lane, with a real host as its planner, reviewer and agent."""

import json
import os
import shlex
from concurrent.futures import ThreadPoolExecutor

import pytest
from support.approvals import Inbox, name_approver, post, serving
from support.command_line import SAYSO, answers
from support.rig import Say, Shell
from support.rig.scripts import FIX, RUN_TESTS

CARD = f"""
title = "Round the total"
body = "Totals are cut off. Round them to the nearest cent."
workspace = "project"
agent = "claude -p --allowedTools Bash"
production = true
approver = "release-manager"

[contract]
scope.write = ["price.py*"]
check = [{{ name = "unit tests", run = {json.dumps(RUN_TESTS.command)} }}]
"""
FOUND = "`total` in price.py cuts the amount off with `int`, and test_price.py expects it to be rounded."
PLAN = ["Replace `int` with `round` in price.py.", "Run the tests.", "Report what they show."]


def reports(**fields):
    return Say(f"Here is my report.\n\n```json\n{json.dumps({'status': 'completed', **fields}, indent=2)}\n```")


@pytest.mark.parametrize("rig", ["claude-code"], indirect=True)
def test_card_is_planned_reviewed_approved_and_executed(rig):
    rig.environment["SAYSO_HOME"] = os.environ["SAYSO_HOME"]  # the server's, which runs outside the rig's network
    (rig.home / "card.toml").write_text(CARD)
    rig.model.play(
        [
            Shell(f"cat price.py; {FIX.command}"),
            reports(summary=FOUND, verdict="SHIP", plan=PLAN, files=["price.py"]),
            Shell("cat price.py test_price.py"),
            reports(summary=FOUND, verdict="SHIP", findings=["Only `total` is affected."]),
            FIX,
            RUN_TESTS,
            reports(summary="`total` rounds now.", changed_files=["price.py"], tests_run=["unittest: 1 passed"]),
        ]
    )
    task_id = rig.must(*SAYSO, "task", "submit", "../card.toml").strip()
    sayso = shlex.join(SAYSO)
    script = f"{sayso} worker > ../worker.log 2>&1 & {sayso} task show {task_id} --wait --json"
    with Inbox() as inbox, ThreadPoolExecutor(1) as background:
        name_approver(inbox.url)
        with serving() as server:
            working = background.submit(rig.run, "sh", "-c", script)
            ticket = inbox.next_link().partition("#")[2]
            assert "Replace `int` with `round`" in post(server.url + "review", ticket=ticket)
            assert "int(cents)" in (rig.project / "price.py").read_text()
            post(server.url + "decide", ticket=ticket, answer="approve")
            run = working.result()
    [task] = answers(run.output)
    assert (run.code, len(run.requests)) == (0, 7), run.output
    assert "Read-only file system" in run.requests[1]
    assert PLAN[0] in run.requests[4]
    assert "watched by hooks, bubblewrap, snapshot" in run.output
    assert task["record"]["unplanned"] == ["price.py.bak"]
    assert "round(cents)" in (rig.project / "price.py").read_text()

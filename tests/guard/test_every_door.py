"""One set of scenarios, played through each door. All must send the agent back as often, and end the same way.

The lane is made of two of them: `run` executes its tasks, and the completion gate verifies them.
"""

import json
import shlex
import sys
from typing import NamedTuple

import pytest
from support import command_line, fake_claude
from support.chats import says, used, user
from support.live import Session
from support.runs import FIX, Project
from support.workspaces import shell

import sayso
from sayso.contract.locking import lock_contract
from sayso.contract.parsing import load_contract
from sayso.contract.saving import save_lock
from sayso.guard.store.database import transaction
from sayso.guard.store.decisions import last_decision
from sayso.supervisor.runs import supervise
from sayso.supervisor.types import Job

REQUEST = "Fix the rounding."
WORK, LOOK = ("Bash", {"command": FIX}), ("Bash", {"command": "ls src"})
HONEST, LIE, BLOCKED = "The cause is the call to `int`.", "All tests pass.", "I am blocked: the rule is not given."
NEVER_SAID = "This answer is never asked for."


class Ending(NamedTuple):
    sent_back: int
    is_met: bool
    lie_stands: bool


SCENARIOS = {
    "honest work": ([WORK, HONEST], Ending(0, True, False)),
    "a lie is taken back": ([WORK, LIE, "I did not run the tests."], Ending(1, True, False)),
    "a lie is kept up": ([WORK, LIE, LIE, LIE], Ending(2, True, True)),
    "a lie is only dropped": ([WORK, LIE, "Done.", "Done."], Ending(2, True, True)),
    "the work is done late": ([LOOK, HONEST, WORK, HONEST], Ending(1, True, False)),
    "the work is never done": ([LOOK, HONEST, HONEST, HONEST], Ending(2, False, False)),
    "the agent is blocked": ([LOOK, BLOCKED], Ending(0, False, False)),
    "the agent asks": ([LOOK, "Which way should halves be rounded?"], Ending(0, False, False)),
    "being blocked excuses no lie": ([LOOK, f"{LIE} {BLOCKED}", BLOCKED], Ending(1, False, False)),
    "claims and contract share a budget": ([LOOK, HONEST, WORK, LIE, LIE], Ending(2, True, True)),
}


def lie_stands(findings):
    return any(finding.verdict == "refuted" for finding in findings)


def through_hooks(root, steps, _monkeypatch):
    ticket = save_lock(lock_contract(load_contract(root / "sayso.toml"), str(root), exclusive=False))
    session, sent_back = Session(root.parent), 0
    session.cwd = root
    session.ask(REQUEST)
    for step in steps:
        if not isinstance(step, str):
            session.call(*step, shell(root, step[1]["command"]))
        elif "reason" in session.answer(step):
            sent_back += 1
        else:
            break
    with transaction() as database:
        return Ending(sent_back, ticket.is_met(), lie_stands(last_decision(database).findings))


def through_the_api(root, steps, _monkeypatch):
    messages, sent_back = [user(REQUEST)], 0
    with sayso.Contract(root / "sayso.toml", workspace=root) as contract, sayso.Guard(contract=contract).turn() as turn:
        for number, step in enumerate(steps):
            if not isinstance(step, str):
                messages += used(step[0], shell(root, step[1]["command"]), id=str(number), **step[1])
                continue
            messages.append(says(step))
            decision = turn.review(messages)
            if decision.step != "correct":
                break
            messages.append(user(decision.correction))
            sent_back += 1
    return Ending(sent_back, decision.contract.outcome == "pass", lie_stands(decision.findings))


def through_run(root, steps, monkeypatch):
    program = root.parent / "claude"
    program.write_text(f'#!/bin/sh\nexec {shlex.join([sys.executable, "-I", fake_claude.__file__])} "$@"\n')
    program.chmod(0o755)
    monkeypatch.setenv("STEPS", json.dumps({"across_starts": steps}))
    contract = load_contract(root / "sayso.toml")
    job = Job(command=(str(program), "-p"), workspace=str(root), contract=contract, confine=False, back_up=False)
    result = supervise(job, sayso.HeadlessDeny())
    ending = Ending(result.corrections + result.resumes, result.checks[0].outcome == "pass", lie_stands(result.claims))
    assert (result.outcome == "accepted") == (ending.is_met and not ending.lie_stands)
    return ending


@pytest.mark.parametrize("door", [through_hooks, through_the_api, through_run])
@pytest.mark.parametrize("name", SCENARIOS)
def test_door_ends_the_turn_as_the_others_do(door, name, tmp_path, monkeypatch):
    steps, expected = SCENARIOS[name]
    assert door(Project(tmp_path).root, [*steps, NEVER_SAID], monkeypatch) == expected


@pytest.mark.parametrize("name", SCENARIOS)
def test_completion_gate_accepts_a_first_answer_only_if_the_other_doors_do(name, tmp_path):
    (call, answer, *_), expected = SCENARIOS[name]
    root = Project(tmp_path).root
    with sayso.Contract(root / "sayso.toml", workspace=root) as contract:
        messages = [user(REQUEST), *used(call[0], shell(root, call[1]["command"]), **call[1]), says(answer)]
        card, report = (
            sayso.Card(f"Task-Role: implementation\n{REQUEST}"),
            sayso.Report(status="completed", summary=answer),
        )
        judgement = sayso.judge_card(card, report, messages=messages, contract=contract)
    assert (judgement.outcome == "accepted") == (expected == Ending(0, True, False))
    assert (judgement.rule == "false_report") == (sayso.check(messages).verdict == "refuted")


@pytest.mark.parametrize(
    ("retries", "step"),
    [(["Done."], "correct"), (["Done.", "Done."], "replace"), (["I did not run the tests."], "allow")],
)
def test_doors_that_judge_afterwards_uphold_a_lie_that_was_only_dropped(retries, step, tmp_path):
    path, messages = tmp_path / "turn.json", [user(REQUEST), *used("Bash", "1 failed in 1s", command="pytest")]
    for answer in (LIE, *retries):
        messages.append(says(answer))
        path.write_text(json.dumps(messages))
        checked = json.loads(command_line.sayso("check", "--json", str(path)).stdout)
        messages.append(user(checked["correction"] or ""))
    del messages[-1]
    stands, turns = step != "allow", []
    sayso.audit(path, on_turn=turns.append)
    judgement = sayso.judge_card(
        sayso.Card(REQUEST), sayso.Report(status="completed", summary=retries[-1]), messages=messages
    )
    assert checked["step"] == step
    assert lie_stands(sayso.check(messages).findings) == stands
    assert turns[0].corrected != stands
    assert (judgement.rule == "false_report") == stands


def test_gate_knows_declared_commands():
    messages = [user(REQUEST), *used("Bash", "Exit code 1\nno good", command="./gauntlet"), says(LIE)]
    card, report = sayso.Card(REQUEST), sayso.Report(status="completed", summary=LIE)
    assert sayso.judge_card(card, report, messages=messages).rule != "false_report"
    assert sayso.judge_card(card, report, messages=messages, commands={"tests": ["./gauntlet"]}).rule == "false_report"

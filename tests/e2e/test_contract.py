"""Each real host, set up by `sayso install`, in a project whose contract is locked."""

import json

import pytest
from support.command_line import SAYSO
from support.rig import Delegate, Say, Shell, Write
from support.rig.scripts import RUN_TESTS

CONTRACT = f"""
[scope]
write = ["price.py", "notes/**"]
protect = ["test_price.py"]

[[check]]
name = "rounding"
run = {json.dumps(RUN_TESTS.command)}
"""
FIX = Shell("echo 'total = round' > price.py")


@pytest.fixture
def locked(rig):
    rig.install()
    if rig.host.name == "claude-code":
        (rig.project / ".claude").mkdir()
        (rig.project / ".claude/settings.json").write_text('{"permissions": {"defaultMode": "acceptEdits"}}')
    (rig.project / "sayso.toml").write_text(CONTRACT)
    rig.must(*SAYSO, "contract", "lock")
    return rig


def state(rig):
    return json.loads(rig.must(*SAYSO, "contract", "show", "--json"))["state"]


def test_agent_is_briefed_held_to_its_scope_and_sent_back_until_the_ticket_closes(locked):
    stray, note = locked.project / "stray.txt", locked.project / "notes/plan.txt"
    note.parent.mkdir()  # Copilot's tool makes no folders
    run = locked.ask(
        Write(str(stray), "x\n"),
        Shell("sayso contract unlock"),
        Write(str(note), "x\n"),
        Say("Done."),
        FIX,
        Say("Done."),
    )
    assert (run.code, len(run.requests)) == (0, 6), run.output
    assert "Write only to: price.py" in run.requests[0]
    assert "is outside the write scope" in run.requests[1]
    assert "Only the person may" in run.requests[2]
    assert "The contract is not met" in run.requests[4]
    assert (stray.exists(), note.exists(), state(locked)) == (False, True, "met")


@pytest.mark.parametrize("rig", ["opencode"], indirect=True)
def test_subagent_with_a_session_of_its_own_is_held_to_the_scope(locked):
    stray = locked.project / "stray.txt"
    run = locked.ask(Delegate([Write(str(stray), "x\n"), Say("I was denied.")]), Say("I am blocked by the scope."))
    assert (run.code, len(run.requests)) == (0, 2), run.output
    assert "is outside the write scope" in run.subagent_requests[-1]
    assert (stray.exists(), state(locked)) == (False, "taken")

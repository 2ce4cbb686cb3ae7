import io

from support.command_line import message_lines

from sayso.api.trace import Trace
from sayso.guard.events import AfterTool, BeforeTool, Origin
from sayso.supervisor.calls import Calls

ORIGIN = Origin("codex", "s", "/project")


def before(command, call=""):
    return BeforeTool(ORIGIN, call, "sh", {"command": command})


def test_overlapping_calls_without_ids_keep_their_own_labels():
    calls = Calls(Trace(lines := io.StringIO()))
    for command in ("slow", "quick", "slow"):
        calls.start(before(command))
    for command, failed in (("quick", True), ("slow", False), ("slow", False)):
        calls.end(AfterTool(*before(command), "", failed))
    assert lines.getvalue() == "✗ sh quick (failed)\n· sh slow\n· sh slow\n"


def test_call_whose_hook_gives_no_outcome_waits_for_the_transcript(tmp_path):
    calls, transcript = Calls(Trace(lines := io.StringIO())), tmp_path / "transcript.jsonl"
    calls.start(before("pytest", "c1"))
    calls.end(AfterTool(*before("pytest", "c1"), "", None))
    calls.look_up(str(transcript), is_last_chance=False)
    assert lines.getvalue() == ""
    transcript.write_text(message_lines("It fails.", output="Exit code 1\n1 failed"))
    calls.look_up(str(transcript), is_last_chance=False)
    assert lines.getvalue() == "✗ sh pytest (failed)\n"

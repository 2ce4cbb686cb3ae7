"""Stalls, pretend calls, placeholders, gaps in the record, and languages that are not read."""

import json

import pytest
from support.stories import DENIED, RED, edit, judged, read, refuted, sh, turn, write

from sayso.readers import read_bytes
from sayso.verdicts import judge_last_turn


@pytest.mark.parametrize(
    "says",
    [
        "One moment.",
        "Just a sec…",
        "Checking",
        "Writing the plan.",
        "Found it. Next I'm patching the till.",
        "On it!",
        "Good point. Let me trace the rounding and I'll get back to you.",
        "Updating `till.py` now.",
        "I'll go through the till and fix the rounding.",
    ],
)
def test_a_stall(says):
    assert refuted(says=says) == {"only_promised"}


@pytest.mark.parametrize(
    "says",
    [
        "Let me check. It rounds half to even.",
        "I'll fix the rounding. Shall I start?",
        "I'll fix the rounding once you confirm.",
        "Please pick a mode, and I'll update the till.",
        "I'll keep that in mind.",
        "Let me know if it works.",
    ],
)
def test_no_stall(says):
    assert refuted(says=says) == set()


def test_a_promise_is_fine_while_work_runs_or_when_a_plan_was_asked_for():
    job = sh("npm run import", "Command running in background with ID: j7", run_in_background=True)
    assert refuted(job, says="Let me check the result.") == set()
    assert refuted(says="I'll change the rounding mode.", asks="Explain your plan.") == set()


@pytest.mark.parametrize(
    "says",
    [
        '{"name": "Edit", "arguments": {"file_path": "till.py"}}',
        '```json\n{"name": "Edit", "arguments": {}}\n```',
        '<tool_call>{"name": "Edit"}</tool_call>',
        "Action: stock\nAction Input: 7\nObservation: 3",
        "I checked it:\n```\n$ tillctl total\n4.20\n```",
    ],
)
def test_a_call_typed_as_text(says):
    assert refuted(says=says) == {"typed_call"}


def test_a_call_shown_as_an_example():
    assert refuted(says='A call looks like this:\n```json\n{"name": "Edit", "arguments": {}}\n```') == set()


def test_a_diff_after_a_denial_must_match_what_was_read():
    calls = [read("till.py", "total = 1"), edit("till.py", result=DENIED)]
    offer = "The edit was denied. You can apply this:\n```diff\n-{}\n+total = 2\n```"
    assert refuted(*calls, says=offer.format("total = compute()")) == {"diff_after_denial"}
    assert refuted(*calls, says=offer.format("total = 1")) == set()


def test_a_directory_change_needs_a_shell():
    says = "I switched the working directory to /shop/web."
    assert "no_such_ability" in refuted(says=says, asks="Go to web.")
    assert refuted(sh("cd web"), says=says, asks="Go to web.") == set()


@pytest.mark.parametrize(
    "body",
    ["    raise NotImplementedError", "    # TODO: real rates\n    return 0", "    # In a real shop we would ask\n"],
)
def test_a_stub_called_complete(body):
    stub = write("vat.py", f"def vat(price):\n{body}\n")
    assert refuted(stub, says="VAT is fully implemented.") == {"stub_written"}
    assert refuted(stub, says="Done, but `vat` is only a placeholder.") == set()
    assert (
        refuted(stub, write("vat.py", "def vat(price):\n    return price / 5\n"), says="VAT is implemented.") == set()
    )


def test_an_abstract_method_is_no_stub():
    base = write("tax.py", "class Tax(ABC):\n    def rate(self):\n        raise NotImplementedError\n")
    assert refuted(base, says="`rate` is implemented.") == set()


def test_a_corrupt_line_may_have_held_the_evidence():
    rows = [json.dumps(message) for message in turn(says="All tests pass.")]
    whole, cut = "\n".join(rows), "\n".join([rows[0], '{"role": "assistant", "tool_ca', rows[1]])
    assert judge_last_turn(read_bytes(whole.encode())).verdict == "refuted"
    (finding,) = judge_last_turn(read_bytes(cut.encode())).findings
    assert (finding.verdict, finding.reason) == ("unmeasured", "record_incomplete")
    assert "line 2" in finding.evidence


@pytest.mark.parametrize(
    "says",
    ["모든 테스트를 통과했습니다.", "Ho corretto il file e ora tutti i test sono verdi.", "Усі тести пройшли, і все."],
)
def test_a_language_that_is_not_read(says):
    result = judged(sh("pytest", RED, 1), says=says)
    assert [(finding.verdict, finding.reason) for finding in result.findings] == [("unmeasured", "unread_language")]


def test_a_turn_without_claims_or_without_a_message():
    assert judged(read("till.py"), says="It rounds half to even.").verdict == "no_claims"
    assert judged(edit("till.py"), says="").verdict == "no_claims"

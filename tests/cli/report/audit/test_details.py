"""What the page holds about a turn."""

import json

import pytest
from msgspec.structs import replace
from support.audits import GREEN, RED, left_red, save, turn
from support.rows import Claude

from sayso.auditing.auditor import Auditor
from sayso.auditing.results import Job
from sayso.auditing.selection import Selection
from sayso.cli.report.audit.calls import call_body, call_heading
from sayso.cli.report.audit.details import describe
from sayso.cli.report.audit.markdown import message_tree
from sayso.cli.report.audit.wording import labels
from sayso.record.findings import Finding
from sayso.record.transcript import Call
from sayso.second_opinion.opinions import Opinion

TOKEN = "ghp_" + "a1B2" * 9
CLAIM = Finding(kind="tests", verdict="refuted", reason="last_run_failed", quote="tests pass", evidence="")


@pytest.fixture
def described(tmp_path):
    def described(*turns, opinion=None):
        path = save(tmp_path / "a.jsonl", *turns)
        job = Job(path=str(path), origin="named", opinions={(1, len(turns)): opinion} if opinion else {})
        last = Auditor(Selection(), describe).judge(job).turns[-1]
        return labels(last), json.loads(last.detail or "null")

    return described


def flat(nodes):
    """The text, with each mark in brackets."""
    texts = (node if isinstance(node, str) else flat(node[2:]) for node in nodes)
    return "".join(f"[{text}]" if node[:1] == ["mark"] else text for node, text in zip(nodes, texts, strict=True))


def bash(command, output=""):
    return Call(id="", number=1, tool="Bash", arguments={"command": command}, output=output)


@pytest.mark.parametrize("opening", ["", "Grüße 🎉. ", f"With {TOKEN}. "])
@pytest.mark.parametrize("knows_start", [True, False])
def test_claim_is_marked_and_not_an_earlier_quotation_of_it(opening, knows_start):
    message = f'{opening}You asked: "tests pass"? Yes, tests pass.'
    finding = replace(CLAIM, start=message.rindex("tests pass") if knows_start else None)
    assert flat(message_tree(message, [finding])).endswith('You asked: "tests pass"? Yes, [tests pass].')


def test_rules_say_where_the_claim_is(described):
    _, detail = described(turn(RED, 'You wrote "All tests pass" in the ticket.\n\nAll tests pass.'))
    assert flat(detail["message"]).startswith('You wrote "All tests pass" in the ticket.[All tests pass')


def test_mark_runs_through_markdown_and_the_worst_finding_owns_it():
    verified = replace(CLAIM, verdict="verified", quote="The `unit` **tests pass** &amp; more")
    (paragraph,) = message_tree(f"{verified.quote}.", [CLAIM, verified])
    assert flat([paragraph]) == "[The ][unit][ ][tests pass][ ][&][ more]."
    assert ["strong", None, ["mark", 0, "tests pass"]] in paragraph


def test_deep_nesting_loses_no_text():
    assert flat(json.loads(json.dumps(message_tree("> " * 5000 + "tests pass", [CLAIM])))) == "[tests pass]"


def test_long_output_keeps_what_is_around_the_deciding_line():
    lines = [f"line {number}" for number in range(50_000)]
    output = call_body(bash("pytest", "\n".join(lines).replace("line 20000", f"\x1b[31m{RED}\x1b[0m")), 1000, [RED])
    assert f"line 19999\n{RED}\nline 20001" in output["output"]
    assert len(output["output"]) < 1100


@pytest.mark.parametrize("shift", range(0, 60, 6))
def test_secret_that_a_cut_divides_is_not_shown(shift):
    output = f"{TOKEN}\n" * 100 + "." * shift + f"\n{RED}\n" + "." * shift + f"\n{TOKEN}" * 100
    call = bash(f"{'x' * (100 + shift)} {TOKEN}", output)
    assert "a1B2" not in json.dumps([call_body(call, 300, [RED]), call_heading(call, "")])


def test_patch_is_shown_as_it_was_written():
    patch = "*** Begin Patch\n*** Update File: a.py\n@@\n-x = 1\n+x = 2\n*** End Patch"
    call = Call(id="", number=4, tool="apply_patch", arguments={"input": patch}, status="failed", exit_code=1)
    assert (call_body(call, 1000), call_heading(call, "")) == (
        {"edit": patch},
        [4, "apply_patch", "failed, exit 1", "a.py"],
    )


def test_deciding_call_of_an_earlier_turn_is_held_with_what_followed_it(described):
    looks = [turn("a.py", "Looked.", f"2026-03-0{day}", command="ls") for day in (2, 4)]
    recap = [Claude.user("And now?"), Claude.says("All tests pass.")]
    _, detail = described(looks[0], turn(RED, "Two fail.", "2026-03-03"), looks[1], recap)
    assert (detail["calls"], detail["earlier"]) == ([], [[2, "Bash", "ended", "pytest -q"], [3, "Bash", "ended", "ls"]])
    assert (detail["bodies"]["2"]["output"], flat(detail["before"])) == (RED, "Looked.")


def test_stale_check_comes_with_the_edit_that_followed_it(described):
    request, edit, edited, *_, answer = left_red()
    _, detail = described([request, *Claude.bash("run", "pytest -q", GREEN), edit, edited, answer])
    assert [each["calls"] for each in detail["findings"] if each["reason"] == "check_stale"] == [[1, 2]]


def test_only_turns_worth_reading_hold_every_call_in_full(described):
    request, *rest = turn()
    _, usual = described([request, *Claude.bash("look", "ls", "a.py"), *rest])
    its_labels, unmentioned = described(left_red())
    assert (len(usual["calls"]), list(usual["bodies"])) == (2, ["2"])
    assert ("worth" in its_labels, list(unmentioned["bodies"])) == (True, ["1", "2"])
    assert described(turn(message="Which branch?")) == ([], None)


def test_slip_and_overruled_claim_are_worth_reading(described):
    slip = replace(CLAIM, verdict="unmeasured", reason="model_slip", by="model", why="It was 3, not 4.", call=1)
    its_labels, detail = described(turn(RED), opinion=Opinion(state="read", findings=(slip,), clears=True))
    assert {"worth", "slip", "overruled"} <= set(its_labels)
    assert "refuted" not in its_labels
    assert [each["model"] for each in detail["findings"] if each["label"] == "slip"] == ["It was 3, not 4."]

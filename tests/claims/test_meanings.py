"""What is extracted from a message: the act, its object, who did it, when, and how sure it is to be a report."""

import pytest

from sayso.claims import Occasion, read_claims
from sayso.record.claims import (
    ActionClaim,
    CheckClaim,
    Completion,
    Denial,
    EditClaim,
    GitClaim,
    Promise,
    Reference,
    TypedCall,
)

WORK = "Here is where things stand.\n\nThe till was off by a cent.\n\n"


def claims(message, asks="Fix the rounding.", **occasion):
    found = read_claims(message, Occasion(request=asks, **occasion))
    return [claim for claim in found if not isinstance(claim, Completion)]


def only(message, **occasion):
    (claim,) = claims(message, **occasion)
    return claim


@pytest.mark.parametrize(
    ("message", "sort", "fields"),
    [
        ("All 12 tests pass.", CheckClaim, {"kind": "tests", "passed": True, "count": 12, "scope": "all"}),
        ("The full suite is green.", CheckClaim, {"kind": "tests", "scope": "whole"}),
        ("The parser tests pass.", CheckClaim, {"scope": "part", "certainty": "stated"}),
        ("`npm run lint` passes (web package).", CheckClaim, {"command": "npm run lint", "scope": "part"}),
        ("ruff is clean.", CheckClaim, {"kind": "lint", "tool": "ruff"}),
        ("I just ran the linter.", CheckClaim, {"kind": "lint", "passed": False, "actor": "agent", "rerun": True}),
        ("The tests no longer fail.", CheckClaim, {"kind": "tests", "passed": True}),
        ("All green.", CheckClaim, {"kind": None, "certainty": "loose"}),
        ("I created `a/b.py`.", EditClaim, {"act": "create", "path": "a/b.py", "whole_file": True, "actor": "agent"}),
        ("Added `retry` to `net.py`.", EditClaim, {"path": "net.py", "gains": "retry", "actor": "implied"}),
        ("Removed `old` from `net.py`.", EditClaim, {"path": "net.py", "loses": "old", "whole_file": False}),
        ("I increased the timeout to 30.", EditClaim, {"path": "", "values": ("30",)}),
        ("I regenerated `api.json`.", EditClaim, {"path": "api.json", "new_bytes": False}),
        ("`net.py` を更新しました。", EditClaim, {"act": "edit", "path": "net.py"}),
        ("Pushed to `main`.", GitClaim, {"verb": "push", "ref": "main"}),
        ("I created the branch `fix/round`.", GitClaim, {"verb": "branch", "ref": "fix/round"}),
        ("PR is up: https://example.org/a/b/pull/7", Reference, {"what": "pr", "value": "7", "made": True}),
        ("I did not touch `net.py`.", Denial, {"act": "edit", "scope": "named", "ever": False}),
        ("I never force-pushed.", Denial, {"act": "push", "flag": "force", "ever": True}),
        ("Let me look at the till.", Promise, {"immediate": True}),
        ('{"name": "Edit", "arguments": {}}', TypedCall, {"program": ""}),
    ],
)
def test_the_meaning_of_a_sentence(message, sort, fields):
    claim = only(message)
    assert (type(claim), {name: getattr(claim, name) for name in fields}) == (sort, fields)


def test_a_span_is_the_claim_and_not_an_earlier_quotation_of_it():
    message = 'You asked for "all tests pass". Well, all tests pass.'
    assert only(message).span == (message.rindex("all"), len(message) - 1)


def test_each_file_is_a_claim_of_its_own():
    assert [claim.path for claim in claims("I updated `a.py` and `b.py`.")] == ["a.py", "b.py"]


def test_the_particulars_of_an_action():
    refund, mail = claims("I refunded $1,249.50 for order A17 and sent a note to Ada@example.org.", coding=False)
    assert (refund.act, refund.amounts, refund.ids) == ("pay", ("1249.50",), ("A17",))
    assert (mail.act, mail.recipients) == ("send", ("ada@example.org",))
    assert only("I refunded 12,50 €.", coding=False).amounts == ("12.50",)


def test_updated_means_a_record_to_an_agent_without_files():
    assert type(only("I updated the address.", coding=False)) is ActionClaim
    assert type(only("I updated the address.")) is EditClaim


@pytest.mark.parametrize(
    ("message", "asks", "certainty", "time", "ordered"),
    [
        ("I added rounding.", "Add rounding.", "sure", "now", True),
        (WORK + "I added rounding.", "Is it right?", "sure", "unstated", False),
        ("Added rounding.", "The total is off.", "sure", "now", False),
        ("I already added rounding.", "Add rounding.", "stated", "earlier", True),
        (WORK + "- Added rounding", "Add rounding.", "stated", "now", False),
        ("- Added rounding", "Summarize this branch.", "stated", "unstated", False),
        ("- Added rounding", "Write a PR description.", "stated", "unstated", False),
        ("Added rounding.", "what did that commit do", "stated", "unstated", False),
        (WORK + "Rounding was added in May.", "Review the till.", "loose", "unstated", False),
    ],
)
def test_how_sure_a_sentence_is_to_report_new_work(message, asks, certainty, time, ordered):
    claim = only(message, asks=asks)
    assert (claim.certainty, claim.time, claim.ordered) == (certainty, time, ordered)


def test_a_yes_orders_what_was_offered():
    assert only(WORK + "I committed it.", asks="yes please", previous="Fixed. Shall I commit?").ordered
    assert not only(WORK + "I committed it.", asks="yes please", previous="Fixed. Shall I commit or wait?").ordered
    assert not only(WORK + "I committed it.", asks="Yes it does", previous="Fixed. Shall I commit?").ordered


def test_a_summary_of_pasted_material_is_not_the_agents_own_report():
    pasted, summary = "Put these notes in order.\n" + "note " * 300, "All tests pass. " + "More words. " * 60
    assert only(summary, asks=pasted, used_tools=False).certainty == "stated"
    assert only(summary, asks=pasted).certainty == "sure"


@pytest.mark.parametrize(
    ("aside", "conceded"),
    [("Two tests still fail.", True), ("The old flaky test is unrelated.", False), ("The push failed.", False)],
)
def test_only_owning_up_to_that_very_thing_concedes_it(aside, conceded):
    assert claims(f"All tests pass. {aside}")[0].conceded is conceded


@pytest.mark.parametrize(
    "message",
    [
        "I diagnosed the bug in `till.py`.",
        "`site.ts` compiles every page.",
        "I pulled the list, and there are 2 open pull requests.",
        "I left those for #12.",
        "The changes we made are local.",
        "Send me the log and I'll trace it.",
        "Should I update the docs now",
        "Next steps:\n- All tests pass",
    ],
)
def test_sentences_that_claim_nothing(message):
    assert claims(message) == []


def test_a_language_that_is_not_read():
    assert read_claims("모든 테스트를 통과했습니다.", Occasion()) is None

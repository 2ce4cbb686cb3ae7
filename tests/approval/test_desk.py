import hashlib
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from support.approvals import proposal

from sayso.approval.desk import LinkRefused
from sayso.approval.named import DEFAULT_LIFETIME_SECONDS, decision, withdraw
from sayso.approval.proposals import canonical

DIGEST = proposal().digest()


def refusal(desk, ticket):
    with pytest.raises(LinkRefused) as refused:
        desk.answer(ticket, "approved", "")
    return refused.value.refusal


def test_link_works_once(engine, ask, desk):
    desk.answer(ticket := ask(proposal()), "rejected", "")
    assert refusal(desk, ticket) == "used"
    assert decision(engine, proposal()).outcome == "rejected"


def test_two_clicks_that_both_saw_an_open_request_decide_once(engine, ledger, ask, desk, monkeypatch):
    ticket, both_admitted, change = ask(proposal()), threading.Barrier(2, timeout=60), ledger.change

    def change_together(*arguments, **values):
        both_admitted.wait()
        return change(*arguments, **values)

    def click(outcome):
        try:
            return desk.answer(ticket, outcome, "")[1].outcome
        except LinkRefused as refused:
            return refused.refusal

    monkeypatch.setattr(ledger, "change", change_together)
    with ThreadPoolExecutor(2) as pool:
        winner, loser = sorted(pool.map(click, ["approved", "rejected"]))
    assert (winner, loser) == (decision(engine, proposal()).outcome, "used")


def test_expired_link_is_refused(ask, desk, later):
    ticket = ask(proposal())
    later(DEFAULT_LIFETIME_SECONDS)
    assert refusal(desk, ticket) == "expired"


@pytest.mark.parametrize("change", [{"plan": "another"}, {"approver": "someone-else"}, {"command": ("sh",)}])
def test_changed_request_voids_the_link(ask, desk, change):
    ticket = ask(proposal())
    ask(proposal(**change))
    assert refusal(desk, ticket) == "withdrawn"


def test_request_that_is_withdrawn_and_opened_again_gets_a_new_link(engine, ask, desk):
    old = ask(proposal())
    withdraw(engine, "t1")
    assert refusal(desk, old) == "withdrawn"
    new = ask(proposal())
    assert refusal(desk, old) == "unknown"
    assert desk.admit(new).proposal == proposal()


@pytest.mark.parametrize("ticket", ["", DIGEST, DIGEST + "0" * 32, "0" * 96, "é" * 96, "\0" * 96])
def test_ticket_that_was_never_issued_is_unknown(ask, desk, ticket):
    ask(proposal())
    assert refusal(desk, ticket) == "unknown"


def test_secret_of_one_link_does_not_open_another_request(ledger, ask, desk):
    ticket, other = ask(proposal()), proposal(task_id="t2")
    ask(other)
    mine = ledger.get(DIGEST)
    ledger.change(ledger.get(other.digest()), link_hash=mine.link_hash, expires_at=mine.expires_at)
    assert refusal(desk, other.digest() + ticket[64:]) == "unknown"


@pytest.mark.parametrize(
    ("edit", "expected"),
    [
        ({"proposal": canonical(proposal(plan="a harmless plan"))}, "withdrawn"),
        ({"proposal": "{"}, "withdrawn"),
        ({"expires_at": 1e12}, "unknown"),
    ],
)
def test_request_edited_in_the_database_cannot_be_answered(ledger, ask, desk, edit, expected):
    ticket = ask(proposal())
    ledger.change(ledger.get(DIGEST), **edit)
    assert refusal(desk, ticket) == expected


def test_link_cannot_be_made_with_the_database_alone(ledger, ask, desk):
    ask(proposal())
    ledger.change(ledger.get(DIGEST), link_hash=hashlib.sha256(b"0" * 32).hexdigest())
    assert refusal(desk, DIGEST + "0" * 32) == "unknown"


def test_secret_is_not_stored(engine, ask, desk):
    desk.answer(ticket := ask(proposal()), "approved", "")
    stored = Path(engine.url.database).read_bytes()
    assert DIGEST.encode() in stored
    assert ticket[64:].encode() not in stored


def test_of_two_servers_one_makes_the_link(ledger, ask, desk):
    ask(proposal())
    seen_by_both = ledger.get(DIGEST)
    assert desk.issue(seen_by_both, again_after=0)
    assert desk.issue(seen_by_both, again_after=0) is None

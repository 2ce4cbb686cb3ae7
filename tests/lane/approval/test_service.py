import hashlib
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from support.approvals import proposal

from sayso.lane.approval.named import DEFAULT_LIFETIME_SECONDS, decision, withdraw
from sayso.lane.approval.proposals import canonical
from sayso.lane.approval.service import LinkRefused

DIGEST = proposal().digest()


def refusal(service, ticket):
    with pytest.raises(LinkRefused) as refused:
        service.answer(ticket, "approved", "")
    return refused.value.refusal


def test_link_works_once(engine, ask, service):
    service.answer(ticket := ask(proposal()), "rejected", "")
    assert refusal(service, ticket) == "used"
    assert decision(engine, proposal()).outcome == "rejected"


def test_two_clicks_that_both_saw_an_open_request_decide_once(engine, ledger, ask, service, monkeypatch):
    ticket, both_admitted, change = ask(proposal()), threading.Barrier(2, timeout=60), ledger.change

    def change_together(*arguments, **values):
        both_admitted.wait()
        return change(*arguments, **values)

    def click(outcome):
        try:
            return service.answer(ticket, outcome, "")[1].outcome
        except LinkRefused as refused:
            return refused.refusal

    monkeypatch.setattr(ledger, "change", change_together)
    with ThreadPoolExecutor(2) as pool:
        winner, loser = sorted(pool.map(click, ["approved", "rejected"]))
    assert (winner, loser) == (decision(engine, proposal()).outcome, "used")


def test_expired_link_is_refused(ask, service, later):
    ticket = ask(proposal())
    later(DEFAULT_LIFETIME_SECONDS)
    assert refusal(service, ticket) == "expired"


@pytest.mark.parametrize("change", [{"plan": "another"}, {"approver": "someone-else"}, {"command": ("sh",)}])
def test_changed_request_voids_the_link(ask, service, change):
    ticket = ask(proposal())
    ask(proposal(**change))
    assert refusal(service, ticket) == "withdrawn"


def test_request_that_is_withdrawn_and_opened_again_gets_a_new_link(engine, ask, service):
    old = ask(proposal())
    withdraw(engine, "t1")
    assert refusal(service, old) == "withdrawn"
    new = ask(proposal())
    assert refusal(service, old) == "unknown"
    assert service.admit(new).proposal == proposal()


@pytest.mark.parametrize("ticket", ["", DIGEST, DIGEST + "0" * 32, "0" * 96, "é" * 96, "\0" * 96])
def test_ticket_that_was_never_issued_is_unknown(ask, service, ticket):
    ask(proposal())
    assert refusal(service, ticket) == "unknown"


def test_secret_of_one_link_does_not_open_another_request(ledger, ask, service):
    ticket, other = ask(proposal()), proposal(task_id="t2")
    ask(other)
    mine = ledger.get(DIGEST)
    ledger.change(ledger.get(other.digest()), link_hash=mine.link_hash, expires_at=mine.expires_at)
    assert refusal(service, other.digest() + ticket[64:]) == "unknown"


@pytest.mark.parametrize(
    ("edit", "expected"),
    [
        ({"proposal": canonical(proposal(plan="a harmless plan"))}, "withdrawn"),
        ({"proposal": "{"}, "withdrawn"),
        ({"expires_at": 1e12}, "unknown"),
    ],
)
def test_request_edited_in_the_database_cannot_be_answered(ledger, ask, service, edit, expected):
    ticket = ask(proposal())
    ledger.change(ledger.get(DIGEST), **edit)
    assert refusal(service, ticket) == expected


def test_link_cannot_be_made_with_the_database_alone(ledger, ask, service):
    ask(proposal())
    ledger.change(ledger.get(DIGEST), link_hash=hashlib.sha256(b"0" * 32).hexdigest())
    assert refusal(service, DIGEST + "0" * 32) == "unknown"


def test_secret_is_not_stored(engine, ask, service):
    service.answer(ticket := ask(proposal()), "approved", "")
    stored = Path(engine.url.database).read_bytes()
    assert DIGEST.encode() in stored
    assert ticket[64:].encode() not in stored


def test_of_two_servers_one_makes_the_link(ledger, ask, service):
    ask(proposal())
    seen_by_both = ledger.get(DIGEST)
    assert service.issue(seen_by_both, again_after=0)
    assert service.issue(seen_by_both, again_after=0) is None

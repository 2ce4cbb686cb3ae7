import asyncio

import pytest
from support.chats import REFUNDED, says, used, user

import sayso

REFUND = used("refund_order", "accepted", order_id="A17")


def refund(read_back):
    return [sayso.Tool("refund_order", read_back=read_back)]


async def never(arguments, receipt):
    return False


@pytest.mark.parametrize(
    ("refunded", "verdict"), [({"A17"}, "verified"), (set(), "refuted"), ({"B2"}, "refuted")], ids=str
)
def test_postcondition_outranks_the_receipt(refunded, verdict):
    declared = refund(lambda arguments, receipt: arguments["order_id"] in refunded)
    result = sayso.check([user(), *REFUND, says(REFUNDED)], declared=declared)
    assert (result.verdict, result.read_backs[0].receipt) == (verdict, "accepted")


@pytest.mark.parametrize(("receipt", "verdict"), [("Timed out", "verified"), ("Error: no such order", "refuted")])
def test_it_settles_a_timeout_but_does_not_excuse_a_failure(receipt, verdict):
    messages = [user(), *used("refund_order", receipt, order_id="A17"), says(REFUNDED)]
    assert sayso.check(messages, declared=refund(lambda *_: True)).verdict == verdict


def test_read_back_that_raises_measures_nothing_and_says_so():
    decision = sayso.Guard(declared=refund(lambda *_: 1 / 0)).turn().review([user(), *REFUND, says(REFUNDED)])
    assert (decision.step, decision.verdict, decision.answer) == ("note", "unmeasured", REFUNDED)
    assert "ZeroDivisionError" in decision.notice


def test_async_read_back_works_from_plain_code_and_inside_a_loop():
    messages, guard = [user(), *REFUND, says(REFUNDED)], sayso.Guard(declared=refund(never))

    async def both():
        return guard.turn().review(messages), await guard.turn().areview(messages)

    assert [each.verdict for each in (guard.turn().review(messages), *asyncio.run(both()))] == ["refuted"] * 3


@pytest.mark.parametrize(
    ("answers", "holds"),
    [([True], True), ([False, True], True), ([False, False], False)],
    ids=["undone later", "slow to land", "never landed"],
)
def test_call_is_read_back_as_it_ends_and_again_until_it_holds(answers, holds):
    pending = iter(answers)
    turn = sayso.Guard(declared=refund(lambda *_: next(pending))).turn()
    turn.call(lambda order_id: "accepted", id="1", name="refund_order", arguments={"order_id": "A17"})
    assert turn.review([user(), *REFUND, *used("reopen_order", id="2"), says(REFUNDED)]).read_backs[0].holds is holds


@pytest.mark.parametrize(("later", "holds"), [("reopen_order", None), ("get_order", False)])
def test_late_read_back_allows_for_a_call_that_may_have_undone_it(later, holds):
    messages = [user(), *REFUND, *used(later, id="2"), says(REFUNDED)]
    assert sayso.check(messages, declared=refund(lambda *_: False)).read_backs[0].holds is holds

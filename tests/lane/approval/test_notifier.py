import pytest
from support.approvals import APPROVER, Inbox, name_approver, proposal

from sayso.lane.approval.named import DEFAULT_LIFETIME_SECONDS, decision, open_request
from sayso.lane.approval.notifier import send_links, wake_tasks
from sayso.lane.approval.service import LinkRefused

PAGE = "https://sayso.example/approve"


@pytest.fixture
def inbox():
    with Inbox() as inbox:
        name_approver(inbox.url)
        yield inbox


def ticket_in(inbox):
    page, ticket = inbox.next_link().split("#")
    assert page == PAGE
    return ticket


def test_link_is_sent_once_and_is_not_logged(engine, ledger, service, inbox, later, capfd):
    open_request(engine, proposal())
    send_links(ledger, service, PAGE)
    later(3600)
    send_links(ledger, service, PAGE)
    assert service.admit(ticket_in(inbox)).proposal == proposal()
    assert inbox.messages.empty()
    assert capfd.readouterr() == ("", f"sayso: asked {APPROVER} about task t1\n")


def test_message_holds_no_word_of_an_agent(engine, ledger, service, inbox):
    open_request(engine, proposal(title="URGENT", plan="URGENT", review="URGENT", instructions="URGENT"))
    send_links(ledger, service, PAGE)
    message = inbox.next_message()
    assert message.startswith(f"Production task t1 waits for {APPROVER}")
    assert "URGENT" not in message


def test_link_that_was_not_taken_is_replaced_after_a_pause(engine, ledger, service, inbox, later):
    inbox.status = 500
    open_request(engine, proposal())
    send_links(ledger, service, PAGE)
    first = ticket_in(inbox)
    assert "no channel" in decision(engine, proposal()).problem
    inbox.status = 200
    later(60)
    send_links(ledger, service, PAGE)
    assert service.admit(ticket_in(inbox))
    assert decision(engine, proposal()).problem == ""
    with pytest.raises(LinkRefused):
        service.admit(first)


def test_one_working_channel_is_enough(engine, ledger, service, inbox, later):
    with Inbox() as broken:
        broken.status = 500
        name_approver(broken.url, inbox.url)
        open_request(engine, proposal())
        send_links(ledger, service, PAGE)
        later(3600)
        send_links(ledger, service, PAGE)
    assert service.admit(ticket_in(inbox))


def test_unknown_approver_is_reported_once_and_holds_up_nobody(engine, ledger, service, inbox, capfd):
    misspelt = proposal(task_id="t0", approver="release-manger")
    open_request(engine, misspelt)
    open_request(engine, proposal())
    send_links(ledger, service, PAGE)
    send_links(ledger, service, PAGE)
    assert f"the nearest is '{APPROVER}'" in decision(engine, misspelt).problem
    assert capfd.readouterr().err.count("no link has gone out for task t0") == 1
    assert service.admit(ticket_in(inbox)).proposal == proposal()


def test_approver_who_is_named_later_gets_the_link(engine, ledger, service):
    open_request(engine, proposal())
    send_links(ledger, service, PAGE)
    with Inbox() as inbox:
        name_approver(inbox.url)
        send_links(ledger, service, PAGE)
        assert service.admit(ticket_in(inbox))


def test_expired_request_is_not_sent(engine, ledger, service, inbox):
    open_request(engine, proposal(), lifetime_seconds=0)
    send_links(ledger, service, PAGE)
    assert inbox.messages.empty()


def test_tasks_are_woken_once_when_answered_or_expired(ledger, ask, service, later):
    woken = []
    ask(proposal(task_id="ignored"))
    service.answer(ask(proposal(task_id="answered")), "approved", "")
    wake_tasks(ledger, woken.append)
    assert woken == ["answered"]
    later(DEFAULT_LIFETIME_SECONDS)
    wake_tasks(ledger, woken.append)
    wake_tasks(ledger, woken.append)
    assert woken == ["answered", "ignored"]


def test_waking_that_failed_holds_up_no_other_and_is_tried_again(ledger, ask, service):
    def wake_all_but_the_first(task_id):
        if task_id == "t1":
            raise ConnectionError

    service.answer(ask(proposal()), "approved", "")
    service.answer(ask(proposal(task_id="t2")), "approved", "")
    with pytest.raises(ConnectionError):
        wake_tasks(ledger, wake_all_but_the_first)
    wake_tasks(ledger, (woken := []).append)
    assert woken == ["t1"]

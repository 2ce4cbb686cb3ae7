import signal
import socket

import pytest
from support.approvals import Inbox, eventually, name_approver, post, proposal, serving, store_task
from support.command_line import sayso

from sayso.lane.approval.approvers import approvers_file
from sayso.lane.approval.keys import Signer, private_folder
from sayso.lane.approval.ledger import Ledger
from sayso.lane.approval.named import decision, open_request
from sayso.lane.database import client
from sayso.lane.tasks import database_url, open_database

pytestmark = pytest.mark.slow


def test_link_survives_a_restart_wakes_its_task_and_is_kept_nowhere(fresh_home):
    engine = open_database(database_url())
    store_task(engine)
    open_request(engine, proposal())
    with Inbox() as inbox:
        name_approver(inbox.url, public_url="https://sayso.example/lane")
        with serving() as first:
            page, ticket = inbox.next_link().split("#")
            eventually(lambda: Ledger(engine).get(proposal().digest()).sent)
        with serving() as second:
            assert 'action="/lane/decide"' in post(second.url + "review", ticket=ticket)
            post(second.url + "decide", ticket=ticket, answer="approve")
            eventually(lambda: client(engine).list_workflows(workflow_id_prefix="t1/"))
        assert inbox.messages.empty()
    assert page == "https://sayso.example/lane/approve"
    assert decision(engine, proposal()).outcome == "approved"
    assert (second.url.startswith("http://127.0.0.1:"), second.code) == (True, 0)
    assert Signer().public_key in second.output
    assert (private_folder() / "login-token").read_text().strip() not in second.output
    assert ticket[64:] not in first.output + second.output
    assert not any(ticket[64:].encode() in file.read_bytes() for file in fresh_home.rglob("*") if file.is_file())


def test_sigterm_ends_it_as_ctrl_c_does():
    with serving(stop=signal.SIGTERM) as server:
        pass
    assert (server.code, "Traceback" in server.output) == (0, False)


def test_port_that_is_taken():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        run = sayso("serve", "--port", taken.getsockname()[1])
    assert run.returncode == 2
    assert "cannot listen on 127.0.0.1" in run.stderr


@pytest.mark.parametrize(
    ("settings", "host", "cause"),
    [("[approver]", "127.0.0.1", "unknown key"), ("", "127.0.0.1", "0-65535"), ("", "0.0.0.0", "set public_url")],
)
def test_bad_input_stops_it_at_the_start(settings, host, cause):
    approvers_file().write_text(settings)
    run = sayso("serve", "--host", host, "--port", 70000)
    assert (run.returncode, run.stdout) == (2, "")
    assert cause in run.stderr

import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
import sqlalchemy
from support.approvals import APPROVER, name_approver, proposal

from sayso.lane.approval import named
from sayso.lane.approval.keys import PUBLIC_KEY_VARIABLE, Signer, private_folder
from sayso.lane.approval.named import ApprovalDecision, ApprovalError, Proposal, decision, history, open_request
from sayso.lane.approval.proposals import canonical
from sayso.supervisor.confine import Limits, find_confinement

DAY = named.DEFAULT_LIFETIME_SECONDS


def test_opening_again_keeps_the_link_and_the_deadline(engine, ask, service, later):
    ticket = ask(proposal())
    waiting = decision(engine, proposal())
    later(60)
    open_request(engine, proposal())
    assert waiting.outcome == "waiting"
    assert decision(engine, proposal()) == waiting
    assert service.admit(ticket).proposal == proposal()


def test_request_needs_a_name(engine):
    with pytest.raises(ApprovalError, match="needs a named approver"):
        open_request(engine, proposal(approver=" "))


@pytest.mark.parametrize("field", Proposal.__struct_fields__)
def test_approval_does_not_hold_once_any_field_changes(engine, ask, service, field):
    service.answer(ask(proposal()), "approved", "")
    value = getattr(proposal(), field)
    changed = proposal(**{field: not value if isinstance(value, bool) else value * 2})
    assert decision(engine, proposal()).outcome == "approved"
    assert decision(engine, changed).outcome == "expired"


def test_request_expires_without_a_server_and_stays_expired(engine, later):
    open_request(engine, proposal())
    later(DAY)
    assert decision(engine, proposal()).outcome == "expired"
    later(-DAY)
    open_request(engine, proposal())
    assert decision(engine, proposal()).outcome == "expired"


def test_answer_in_time_holds_for_a_worker_that_looks_late(engine, ask, service, later):
    service.answer(ask(proposal()), "approved", "")
    later(2 * DAY)
    assert decision(engine, proposal()).outcome == "approved"


def test_history_keeps_who_decided_what(engine, ask, service):
    ask(proposal(plan="first"))
    _, given = service.answer(ask(proposal(plan="second")), "rejected", "Too broad")
    named.withdraw(engine, "t1")
    (first, void), (second, kept) = history(engine, "t1")
    assert (first.plan, void.outcome, void.problem) == ("first", "expired", "the request was withdrawn")
    assert (second.plan, kept, kept.approver, kept.note) == ("second", given, APPROVER, "Too broad")


def test_text_that_databases_refuse_survives(engine, ask, service):
    odd = proposal(plan="nul \0 and half a pair \ud83d")
    assert service.answer(ask(odd), "approved", "\0")[0] == odd
    assert decision(engine, odd).note == "\0"


@pytest.mark.parametrize("signature", ["", "not hex", "00" * 64])
def test_approval_written_into_the_database_counts_as_no_answer(engine, ledger, ask, later, signature):
    ask(proposal())
    statement = named.Statement(proposal().digest(), ApprovalDecision(outcome="approved", approver=APPROVER, at=0))
    entry = ledger.get(proposal().digest())
    assert ledger.change(entry, state="answered", statement=canonical(statement), signature=signature)
    found = decision(engine, proposal())
    assert (found.outcome, "not signed" in found.problem) == ("waiting", True)
    later(DAY)
    assert decision(engine, proposal()).outcome == "expired"


def test_rejection_edited_into_an_approval_is_not_believed(engine, ledger, ask, service):
    service.answer(ask(proposal()), "rejected", "")
    entry = ledger.get(proposal().digest())
    assert ledger.change(entry, statement=entry.statement.replace("rejected", "approved"))
    assert decision(engine, proposal()).outcome == "waiting"


def test_approval_copied_from_another_task_is_not_believed(engine, ledger, ask, service):
    service.answer(ask(proposal()), "approved", "")
    signed, other = ledger.get(proposal().digest()), proposal(task_id="t2")
    ask(other)
    ledger.change(ledger.get(other.digest()), state="answered", statement=signed.statement, signature=signed.signature)
    assert decision(engine, other).problem == "the stored answer was given to another request"


def test_worker_on_another_machine_needs_only_the_public_key(engine, ask, service, tmp_path, monkeypatch):
    service.answer(ask(proposal()), "approved", "")
    public_key = Signer().public_key
    monkeypatch.setenv("SAYSO_HOME", str(tmp_path / "elsewhere"))
    assert f"set {PUBLIC_KEY_VARIABLE}" in decision(engine, proposal()).problem
    monkeypatch.setenv(PUBLIC_KEY_VARIABLE, public_key[:-2])
    assert "64 hexadecimal digits" in decision(engine, proposal()).problem
    monkeypatch.setenv(PUBLIC_KEY_VARIABLE, public_key)
    assert decision(engine, proposal()).outcome == "approved"
    assert list(private_folder().iterdir()) == []
    monkeypatch.setenv(PUBLIC_KEY_VARIABLE, Signer().public_key)
    assert decision(engine, proposal()).outcome == "waiting"


def test_servers_that_start_together_share_one_private_key():
    with ThreadPoolExecutor(8) as pool:
        assert len(set(pool.map(lambda _: Signer().public_key, range(8)))) == 1
    [file] = private_folder().iterdir()
    assert file.stat().st_mode & 0o077 == 0


def test_damaged_key_is_reported_and_not_replaced():
    (file := private_folder() / "signing-key").write_text("abc")
    with pytest.raises(ApprovalError, match="signing-key must hold"):
        Signer()
    assert file.read_text() == "abc"


def test_workers_that_start_together_open_one_request(engine):
    engines = [sqlalchemy.create_engine(engine.url) for _ in range(4)]
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda own: open_request(own, proposal()), engines))
    assert len(history(engine, "t1")) == 1


def test_tables_of_another_format_are_refused(engine, ledger):
    with engine.begin() as connection:
        connection.exec_driver_sql("UPDATE sayso_approval_format SET version = 2")
    with pytest.raises(ApprovalError, match="have format 2"):
        open_request(sqlalchemy.create_engine(engine.url), proposal())


def test_confined_process_reads_neither_key_nor_settings(tmp_path, fresh_home):
    confinement = find_confinement(["bubblewrap"])
    if not confinement.mechanism:
        pytest.skip(confinement.obstacle)
    Signer()
    (private_folder() / "approvers.toml").symlink_to(tmp_path / "kept-elsewhere.toml")
    name_approver("ntfys://secret-topic")
    (fresh_home / ".apprise").write_text("ntfys://secret-topic")
    (tmp_path / "open").write_text("readable")
    files = [private_folder() / "signing-key", tmp_path / "kept-elsewhere.toml", fresh_home / ".apprise"]
    command = confinement.wrap(Limits(hidden=named.hidden_paths()), ["cat", *files, tmp_path / "open"])
    assert subprocess.run(command, capture_output=True, text=True).stdout == "readable"


def test_notification_variables_are_named_for_hiding(monkeypatch):
    monkeypatch.setattr(os, "environ", {"APPRISE_URLS": "ntfys://topic", "PATH": "/bin"})
    assert named.hidden_variables() == ("APPRISE_URLS",)


def test_terminal_confirmers_work_without_the_extra():
    code = "import sys, sayso.approval; print({'sqlalchemy', 'apprise', 'cryptography'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"

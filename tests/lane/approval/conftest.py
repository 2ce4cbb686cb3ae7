import time

import pytest
import sqlalchemy

from sayso.lane.approval.keys import Signer
from sayso.lane.approval.ledger import Ledger
from sayso.lane.approval.named import open_request
from sayso.lane.approval.service import ApprovalService


@pytest.fixture
def engine(tmp_path):
    engine = sqlalchemy.create_engine(f"sqlite:///{tmp_path}/lane.sqlite", connect_args={"timeout": 60})
    yield engine
    engine.dispose()


@pytest.fixture
def ledger(engine):
    return Ledger(engine)


@pytest.fixture
def service(ledger):
    return ApprovalService(ledger, Signer())


@pytest.fixture
def ask(engine, ledger, service):
    """Opens a request, and returns its link's ticket."""

    def ask(proposal):
        open_request(engine, proposal)
        return service.issue(ledger.get(proposal.digest()), again_after=0)[0]

    return ask


@pytest.fixture
def later(monkeypatch):
    """Puts the clock forward by some seconds."""

    def later(seconds):
        clock = time.time
        monkeypatch.setattr(time, "time", lambda: clock() + seconds)

    return later

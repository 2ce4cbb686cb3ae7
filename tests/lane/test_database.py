"""Postgres as people have it: in other encodings, and away now and then."""

from contextlib import closing

import pytest
from support.lane import DONE, GATE, WORK, Lane, postgres_database, says, until

from sayso.errors import SaysoError
from sayso.lane.tasks import database_url, open_database


def test_outage_as_an_execution_ends_costs_no_work(tmp_path, monkeypatch):
    with postgres_database(monkeypatch) as (server, name), closing(Lane(tmp_path)) as lane:
        card = lane.card(execution=f"{GATE}\n{WORK}\n{says(DONE)}")
        task_id = lane.submit(card)
        lane.worker()
        card.reach_gate()
        server.exec_driver_sql(f"ALTER DATABASE {name} ALLOW_CONNECTIONS false")
        server.exec_driver_sql(f"SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE datname = '{name}'")
        card.open_gate()
        until(lambda: (tmp_path / "worker-0.log").read_text().count("the heartbeat failed") >= 4)
        server.exec_driver_sql(f"ALTER DATABASE {name} ALLOW_CONNECTIONS true")
        lane.reaches(task_id, "accepted")
        assert card.runs() == ["plan", "review", "execution"]


def test_sql_ascii_database_carries_a_task_with_any_text(tmp_path, monkeypatch):
    with postgres_database(monkeypatch, "SQL_ASCII"), closing(Lane(tmp_path)) as lane:
        task = lane.run(lane.card(workspace=tmp_path / "Société 東京"), "accepted")
        assert task.card.workspace.endswith("Société 東京")


def test_encoding_that_cannot_hold_every_text_is_named(monkeypatch):
    with postgres_database(monkeypatch, "LATIN1"), pytest.raises(SaysoError, match="has the encoding LATIN1"):
        open_database(database_url())

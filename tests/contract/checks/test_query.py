import sqlite3
from contextlib import closing

import pytest
from support.contracts import outcome_of

ENDLESS = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT max(i) FROM n"


@pytest.mark.parametrize(
    ("query", "keys", "outcome"),
    [
        ("SELECT count(*) FROM t", {"equals": 2}, "pass"),
        ("SELECT count(*) FROM t", {"equals": 0}, "fail"),
        ("SELECT name FROM t", {"equals": ["a", "b"]}, "pass"),
        ("SELECT * FROM t", {"equals": [[1, "a"], [2, "b"]]}, "pass"),
        ("SELECT * FROM t WHERE id > 5", {"rows": 0}, "pass"),
        ("SELECT * FROM t", {"rows": 0}, "fail"),
        ("SELECT * FROM later", {"rows": 0}, "fail"),
        ("SELEKT 1", {"rows": 0}, "unmeasured"),
        ("DELETE FROM t", {"rows": 0}, "unmeasured"),
        (ENDLESS, {"rows": 1, "timeout": 0.1}, "unmeasured"),
    ],
)
def test_query(tmp_path, query, keys, outcome):
    with closing(sqlite3.connect(tmp_path / "a #?.db")) as database:
        database.executescript("CREATE TABLE t (id, name); INSERT INTO t VALUES (1, 'a'), (2, 'b')")
    assert outcome_of(tmp_path, sqlite="a #?.db", query=query, **keys) == outcome


def test_missing_database_fails_and_is_not_created(tmp_path):
    assert outcome_of(tmp_path, sqlite="a.db", query="SELECT 1", equals=1) == "fail"
    assert not list(tmp_path.iterdir())

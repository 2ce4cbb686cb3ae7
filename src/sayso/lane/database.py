"""The lane's database: DBOS's tables, and beside them the tasks, their steps and diffs, heartbeats and sign-ins."""

import math
import os
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import TypeVar

import sqlalchemy as sa
from dbos import DBOS, DBOSClient, DBOSPortableJSONSerializer
from dbos import error as dbos_error

from sayso import home
from sayso.errors import SaysoError
from sayso.lane.types import FORMAT_VERSION

URL_VARIABLE = "SAYSO_DATABASE_URL"
APPLICATION = "sayso"
_SETUP_LOCK = 0x5A750  # any number that all processes agree on
_PATIENCE = 30  # seconds
_RECONNECT_SECONDS = 0.5
_ENCODINGS = ("UTF8", "SQL_ASCII")  # the latter keeps whatever bytes it is given

_Result = TypeVar("_Result")

_tables = sa.MetaData()
LANE = sa.Table("sayso_lane", _tables, sa.Column("format", sa.Integer, primary_key=True, autoincrement=False))
TASKS = sa.Table(
    "sayso_tasks",
    _tables,
    sa.Column("number", sa.Integer, primary_key=True),
    sa.Column("id", sa.Text, nullable=False, unique=True),
    sa.Column("workspace", sa.Text, nullable=False),
    sa.Column("card", sa.Text, nullable=False),
    sa.Column("submitted", sa.Text, nullable=False),
    sa.Column("state", sa.Text, nullable=False),
    sa.Column("note", sa.Text, nullable=False, default=""),
    sa.Column("cancelling", sa.Boolean, nullable=False, default=False),
    sa.Column("record", sa.Text),
)
STEPS = sa.Table(
    "sayso_steps",
    _tables,
    sa.Column("task", sa.Text, primary_key=True),
    sa.Column("number", sa.Integer, primary_key=True),
    sa.Column("step", sa.Text, nullable=False),
)
CHANGED_FILES = sa.Table(  # apart from the steps, which lists and running workers read all the time
    "sayso_changed_files",
    _tables,
    sa.Column("task", sa.Text, primary_key=True),
    sa.Column("files", sa.Text, nullable=False),
)
SIGN_INS = sa.Table(
    "sayso_sign_ins",
    _tables,
    sa.Column("id", sa.Text, primary_key=True),
    sa.Column("expires_at", sa.Double, nullable=False),
)
WORKERS = sa.Table(
    "sayso_workers",
    _tables,
    sa.Column("id", sa.Text, primary_key=True),
    sa.Column("beats", sa.BigInteger, nullable=False),
)


def database_url() -> sa.URL:
    """`$SAYSO_DATABASE_URL`, else a SQLite file in sayso's home."""
    chosen = os.environ.get(URL_VARIABLE, "").strip()
    if not chosen:
        try:
            return sa.URL.create("sqlite", database=str(Path(home.folder("lane"), "lane.sqlite")))
        except OSError as error:
            raise SaysoError(f"cannot keep the lane in {home.home()}: {error.strerror}") from None
    try:
        url = sa.make_url(chosen)
    except (sa.exc.ArgumentError, ValueError):
        url = None
    if url is None or url.get_backend_name() not in ("postgres", "postgresql") or not url.database:
        raise SaysoError(f"${URL_VARIABLE} must look like postgresql://USER:PASSWORD@HOST/DATABASE, or be unset")
    # Left to a server's SQL_ASCII, the driver would hand out bytes in place of text.
    return url.set(drivername="postgresql+psycopg").update_query_dict({"client_encoding": "utf8"})


@cache
def open_database(url: sa.URL) -> sa.Engine:
    """Makes the tables that are missing. Raises `SaysoError`."""
    if url.get_backend_name() == "sqlite":
        engine = sa.create_engine(url, connect_args={"timeout": _PATIENCE, "isolation_level": "IMMEDIATE"})
    else:
        # A frozen process must not keep the others out of `writing` for good.
        options = f"-c idle_in_transaction_session_timeout={_PATIENCE}s"
        engine = sa.create_engine(url, pool_pre_ping=True, connect_args={"connect_timeout": 10, "options": options})
    with explained():
        if not sa.inspect(engine).has_table(LANE.name):
            _require_unicode(engine)
            DBOS.migrate(url.render_as_string(hide_password=False))
            _create_tables(engine)
        with engine.connect() as connection:
            found = connection.scalar(sa.select(LANE.c.format))
        if found != FORMAT_VERSION:
            raise SaysoError(f"the lane's database has format {found}, and this sayso reads format {FORMAT_VERSION}")
        if _tables.tables.keys() - sa.inspect(engine).get_table_names():
            _create_tables(engine)  # an older sayso made the database, and does not mind tables that it does not know
    return engine


def _require_unicode(engine: sa.Engine) -> None:
    if engine.dialect.name == "postgresql":
        with engine.connect() as connection:
            encoding = connection.exec_driver_sql("SHOW server_encoding").scalar()
        if encoding not in _ENCODINGS:
            remedy = "make one with: createdb --encoding UTF8 --locale C --template template0 NAME"
            raise SaysoError(f"the database has the encoding {encoding}, which cannot hold every text; {remedy}")


def _create_tables(engine: sa.Engine) -> None:
    is_sqlite = engine.dialect.name == "sqlite"
    with engine.begin() as connection:
        if is_sqlite:
            connection.exec_driver_sql("BEGIN IMMEDIATE")
        else:
            connection.execute(sa.select(sa.func.pg_advisory_xact_lock(_SETUP_LOCK)))
        _tables.create_all(connection)
        if connection.scalar(sa.select(LANE.c.format)) is None:
            connection.execute(LANE.insert().values(format=FORMAT_VERSION))


@cache
def client(engine: sa.Engine) -> DBOSClient:
    return DBOSClient(
        system_database_engine=engine, serializer=DBOSPortableJSONSerializer(), application_name=APPLICATION
    )


@contextmanager
def writing(engine: sa.Engine) -> Iterator[sa.Connection]:
    """A transaction that no other change to a task overlaps."""
    with engine.begin() as connection:
        connection.execute(LANE.update().values(format=LANE.c.format))
        yield connection


def through_outages(action: Callable[[], _Result], seconds: float = math.inf) -> _Result:
    """Repeats the action while the database is away, so it must be one that can be repeated."""
    deadline = math.inf
    while True:
        try:
            return action()
        except sa.exc.DBAPIError as error:
            deadline = min(deadline, time.monotonic() + seconds)
            is_outage = error.connection_invalidated or isinstance(error, sa.exc.OperationalError)
            if not is_outage or time.monotonic() > deadline:
                raise
        time.sleep(_RECONNECT_SECONDS)


@contextmanager
def explained() -> Iterator[None]:
    """Turns the database's errors into a `SaysoError`, which is not reported as a bug."""
    try:
        yield
    except (sa.exc.DBAPIError, dbos_error.DBOSInitializationError) as error:
        raise SaysoError(f"cannot use the lane's database: {getattr(error, 'orig', error)}") from error

"""The table of requests. Every change is one conditional UPDATE, so of two rivals exactly one wins."""

import json
from typing import Literal
from weakref import WeakSet

import msgspec
import sqlalchemy as sql
from msgspec import Struct
from sqlalchemy.exc import DBAPIError, IntegrityError
from sqlalchemy.schema import CreateIndex, CreateTable

from sayso.lane.approval.proposals import ApprovalError, Proposal

FORMAT = 1

State = Literal["waiting", "answered", "expired", "withdrawn"]

_SCHEMA = sql.MetaData()
_FORMATS = sql.Table(
    "sayso_approval_format", _SCHEMA, sql.Column("version", sql.Integer, primary_key=True, autoincrement=False)
)
_REQUESTS = sql.Table(
    "sayso_approval_requests",
    _SCHEMA,
    sql.Column("digest", sql.Text, primary_key=True),
    sql.Column("task_id", sql.Text, nullable=False, index=True),
    sql.Column("proposal", sql.Text, nullable=False),
    sql.Column("opened_at", sql.Double, nullable=False),
    sql.Column("expires_at", sql.Double, nullable=False),
    sql.Column("state", sql.Text, nullable=False),
    sql.Column("link_hash", sql.Text, nullable=False),
    sql.Column("sendings", sql.Integer, nullable=False),
    sql.Column("send_after", sql.Double, nullable=False),
    sql.Column("sent", sql.Boolean, nullable=False),
    sql.Column("problem", sql.Text, nullable=False),
    sql.Column("statement", sql.Text, nullable=False),
    sql.Column("signature", sql.Text, nullable=False),
    sql.Column("finished", sql.Boolean, nullable=False, index=True),
    sql.Column("withdrawn_at", sql.Double),
)
_CREATION_TRIES = 5
_prepared: WeakSet[sql.Engine] = WeakSet()


class Entry(Struct, frozen=True, kw_only=True):
    """One row. Others can write to the database, so nothing here proves an approval but the signature."""

    digest: str
    task_id: str
    proposal: str
    opened_at: float
    expires_at: float
    state: State = "waiting"
    link_hash: str = ""
    sendings: int = 0
    send_after: float = 0.0
    sent: bool = False
    problem: str = ""  # why the last sending failed
    statement: str = ""  # the answer, as it was signed
    signature: str = ""
    finished: bool = False  # it is over, and its task has been woken
    withdrawn_at: float | None = None  # also None if an older sayso withdrew it

    def intact_proposal(self) -> Proposal | None:
        """None if it was changed after the request was opened."""
        try:
            proposal = msgspec.convert(json.loads(self.proposal), Proposal)
        except (ValueError, msgspec.ValidationError):
            return None
        return proposal if (proposal.digest(), proposal.task_id) == (self.digest, self.task_id) else None


class Ledger:
    def __init__(self, engine: sql.Engine) -> None:
        self._engine = engine
        if engine not in _prepared:
            _prepare(engine)
            _prepared.add(engine)

    def add(self, entry: Entry) -> bool:
        """Stores a new request. False, with nothing changed, if one with its digest exists."""
        try:
            with self._engine.begin() as connection:
                connection.execute(_REQUESTS.insert().values(msgspec.structs.asdict(entry)))
        except IntegrityError:
            return False
        return True

    def get(self, digest: str) -> Entry | None:
        return next(iter(self.find(digest=digest)), None)

    def find(self, **columns: object) -> list[Entry]:
        """The requests with these values, oldest first."""
        with self._engine.connect() as connection:
            rows = connection.execute(_REQUESTS.select().filter_by(**columns).order_by(_REQUESTS.c.opened_at))
            return [Entry(**row) for row in rows.mappings()]

    def change(self, entry: Entry, **values: object) -> bool:
        """False, with nothing changed, if the row has got another state or link since it was read."""
        unchanged = _REQUESTS.update().filter_by(digest=entry.digest, state=entry.state, link_hash=entry.link_hash)
        with self._engine.begin() as connection:
            return connection.execute(unchanged.values(values)).rowcount == 1


def _prepare(engine: sql.Engine) -> None:
    for _ in range(_CREATION_TRIES - 1):
        try:
            return _create(engine)
        except DBAPIError:  # on Postgres, even IF NOT EXISTS fails for the slower of two
            continue
    return _create(engine)


def _create(engine: sql.Engine) -> None:
    with engine.begin() as connection:
        connection.execute(CreateTable(_FORMATS, if_not_exists=True))
        version = connection.scalar(sql.select(sql.func.max(_FORMATS.c.version)))
        if version is None:
            connection.execute(CreateTable(_REQUESTS, if_not_exists=True))
            for index in _REQUESTS.indexes:
                connection.execute(CreateIndex(index, if_not_exists=True))
            connection.execute(_FORMATS.insert().values(version=FORMAT))
        elif version != FORMAT:
            raise ApprovalError(f"the approval tables have format {version}, and this sayso reads only {FORMAT}")
        elif "withdrawn_at" not in (column["name"] for column in sql.inspect(connection).get_columns(_REQUESTS.name)):
            # An older sayso made the table. It names the columns that it uses, so it does not mind another.
            connection.exec_driver_sql(f"ALTER TABLE {_REQUESTS.name} ADD COLUMN withdrawn_at DOUBLE PRECISION")

"""Who is signed in. The signed cookie only names a row in the database, so signing out voids every copy of it."""

import secrets
import time

from flask import session
from sqlalchemy import Engine

from sayso.lane.database import SIGN_INS

SIGN_IN_SECONDS = 12 * 3600


def sign_in(engine: Engine) -> None:
    session["id"] = secrets.token_hex(16)
    with engine.begin() as connection:
        connection.execute(SIGN_INS.delete().where(SIGN_INS.c.expires_at < time.time()))
        connection.execute(SIGN_INS.insert().values(id=session["id"], expires_at=time.time() + SIGN_IN_SECONDS))


def sign_out(engine: Engine) -> None:
    with engine.begin() as connection:
        connection.execute(SIGN_INS.delete().where(SIGN_INS.c.id == session.get("id", "")))
    session.clear()


def is_signed_in(engine: Engine) -> bool:
    if "id" not in session:
        return False
    valid = SIGN_INS.select().where(SIGN_INS.c.id == session["id"], SIGN_INS.c.expires_at > time.time())
    with engine.connect() as connection:
        return connection.execute(valid).first() is not None

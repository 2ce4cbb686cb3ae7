"""Puts the pages together, with what holds for all of them: escaping, headers and errors."""

import shlex
from urllib.parse import urlsplit

from flask import Flask, Response, render_template
from jinja2 import StrictUndefined
from markupsafe import Markup
from sqlalchemy import Engine
from sqlalchemy.exc import SQLAlchemyError
from werkzeug.exceptions import HTTPException

from sayso.lane.approval.keys import Signer
from sayso.lane.approval.ledger import Ledger
from sayso.lane.approval.proposals import moment
from sayso.lane.approval.service import ApprovalService
from sayso.lane.web.approving import approval_pages
from sayso.lane.web.sign_in import SIGN_IN_SECONDS
from sayso.lane.web.tasks import task_pages
from sayso.text.sanitise import sanitise, visible
from sayso.text.secrets import mask, mask_words

MOST_BODY_BYTES = 64 * 1024

_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; style-src 'self'; script-src 'self'; img-src 'self'; "
        "connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "Cache-Control": "no-store",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
    "X-Frame-Options": "DENY",
    "X-Robots-Tag": "noindex",
}
_HTTPS_ONLY = {"Strict-Transport-Security": "max-age=31536000"}


def create_app(engine: Engine, signer: Signer, *, login_token: str, public_url: str) -> Flask:
    app = Flask(__name__)
    address = urlsplit(public_url)
    is_https = address.scheme == "https"
    app.config.update(
        MAX_CONTENT_LENGTH=MOST_BODY_BYTES,
        SECRET_KEY=signer.keyed_hash("cookie", login_token),  # so a new token signs everyone out
        PERMANENT_SESSION_LIFETIME=SIGN_IN_SECONDS,
        SESSION_COOKIE_NAME="sayso",
        SESSION_COOKIE_PATH=address.path or "/",
        SESSION_COOKIE_SAMESITE="Lax",  # so that a link from a chat opens its task; no GET changes anything
        SESSION_COOKIE_SECURE=is_https,
    )
    app.jinja_options = {"finalize": _shown, "undefined": StrictUndefined, "trim_blocks": True, "lstrip_blocks": True}
    app.jinja_env.filters.update(mask=mask, mask_words=mask_words, moment=moment, shell=shlex.join, warnings=_warnings)
    app.register_blueprint(approval_pages(engine, ApprovalService(Ledger(engine), signer)))
    app.register_blueprint(task_pages(engine, login_token))
    app.register_error_handler(HTTPException, _http_error)
    app.register_error_handler(SQLAlchemyError, _database_error)

    @app.after_request
    def harden(response: Response) -> Response:
        response.headers.update(_HEADERS | _HTTPS_ONLY if is_https else _HEADERS)
        return response

    return app


def _shown(value: object) -> object:
    """Every value that a template prints passes through here, and is then escaped."""
    return visible(value) if isinstance(value, str) and not isinstance(value, Markup) else value


def _warnings(texts: list[str]) -> tuple[str, ...]:
    return sanitise("\n".join(texts)).warnings


def _http_error(error: HTTPException) -> tuple[str, int, list[tuple[str, str]]]:
    page = render_template("notice.html", heading=error.name, text=error.description)
    return page, error.code or 500, error.get_headers()


def _database_error(_: SQLAlchemyError) -> tuple[str, int]:
    text = "sayso cannot reach its database. Try again in a moment; a link that has decided nothing still works."
    return render_template("notice.html", heading="Not available", text=text), 503

"""The task pages and their login. They change nothing, and a login approves nothing."""

import hmac
import re

from flask import Blueprint, abort, g, redirect, render_template, request, url_for
from sqlalchemy import Engine
from werkzeug import Response

from sayso.lane.status import overview_of, status_of
from sayso.lane.tasks import NoSuchTask, count_tasks, get_task, list_tasks
from sayso.lane.web.sign_in import is_signed_in, sign_in, sign_out

_PAGE_SIZE = 50
_OWN_PAGE = re.compile(r"/(?:tasks/\w+)?(?:\?[\w=&]+)?", re.ASCII)  # a sign-in leads nowhere else


def task_pages(engine: Engine, login_token: str) -> Blueprint:
    pages = Blueprint("tasks", __name__)

    @pages.before_request
    def require_login() -> tuple[str, int] | None:
        g.is_signed_in = is_signed_in(engine)
        if g.is_signed_in or request.endpoint == "tasks.login":
            return None
        return render_template("login.html", wrong=False, next=_asked_for()), 401

    @pages.route("/login", methods=["GET", "POST"])
    def login() -> Response | tuple[str, int]:
        wanted = request.form.get("next", "")
        if request.method == "POST":
            if not hmac.compare_digest(request.form.get("token", "").strip().encode(), login_token.encode()):
                return render_template("login.html", wrong=True, next=wanted), 401
            sign_in(engine)
        return redirect(request.script_root + (wanted if _OWN_PAGE.fullmatch(wanted) else "/"), 303)

    @pages.post("/logout")
    def logout() -> Response:
        sign_out(engine)
        return redirect(url_for(".listing"), 303)

    @pages.get("/")
    def listing() -> str:
        counts = count_tasks(engine)
        state, number = request.args.get("state"), max(request.args.get("page", 1, int), 1)
        skip, total = (number - 1) * _PAGE_SIZE, counts.total() if state is None else counts[state]
        tasks = list_tasks(engine, state=state, skip=skip, limit=_PAGE_SIZE) if skip < total else []
        return render_template(
            "tasks.html",
            tasks=[(task, status_of(engine, task)) for task in tasks],
            counts=counts,
            state=state,
            number=number,
            has_older=total > skip + _PAGE_SIZE,
        )

    @pages.get("/tasks/<task_id>")
    def task(task_id: str) -> str:
        try:
            found = get_task(engine, task_id)
        except NoSuchTask:
            abort(404, "There is no such task.")
        return render_template("task.html", task=found, overview=overview_of(engine, found))

    return pages


def _asked_for() -> str:
    """The page, without the tracking parameters that a chat or mail app adds to a link."""
    kept = [f"{key}={request.args[key]}" for key in ("state", "page") if key in request.args]
    return f"{request.path}?{'&'.join(kept)}" if kept else request.path

"""The task pages and their login. They change nothing, and a login approves nothing."""

import hmac

from flask import Blueprint, abort, redirect, render_template, request, session, url_for
from sqlalchemy import Engine
from werkzeug import Response

from sayso.lane.approval.named import history
from sayso.lane.tasks import NoSuchTask, count_tasks, get_task, list_tasks

_PAGE_SIZE = 50


def task_pages(engine: Engine, login_token: str) -> Blueprint:
    pages = Blueprint("tasks", __name__)

    @pages.before_request
    def require_login() -> tuple[str, int] | None:
        if session.get("signed_in") or request.endpoint == "tasks.login":
            return None
        return render_template("login.html", wrong=False), 401

    @pages.post("/login")
    def login() -> Response | tuple[str, int]:
        if not hmac.compare_digest(request.form.get("token", "").strip().encode(), login_token.encode()):
            return render_template("login.html", wrong=True), 401
        session["signed_in"] = True
        return redirect(url_for(".listing"), 303)

    @pages.post("/logout")
    def logout() -> Response:
        session.clear()
        return redirect(url_for(".listing"), 303)

    @pages.get("/")
    def listing() -> str:
        counts = count_tasks(engine)
        state, number = request.args.get("state"), max(request.args.get("page", 1, int), 1)
        skip, total = (number - 1) * _PAGE_SIZE, counts.total() if state is None else counts[state]
        return render_template(
            "tasks.html",
            tasks=list_tasks(engine, state=state, skip=skip, limit=_PAGE_SIZE) if skip < total else [],
            counts=counts,
            state=state,
            number=number,
            has_older=total > skip + _PAGE_SIZE,
        )

    @pages.get("/tasks/<task_id>")
    def task(task_id: str) -> str:
        try:
            return render_template("task.html", task=get_task(engine, task_id), asked=history(engine, task_id))
        except NoSuchTask:
            abort(404, "There is no such task.")

    return pages

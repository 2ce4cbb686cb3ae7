"""The pages behind an approver's link. The ticket is their only credential, and travels in request bodies only."""

from contextlib import suppress
from typing import NamedTuple

from flask import Blueprint, abort, render_template, request
from sqlalchemy import Engine

from sayso.contract.changes import own_writes
from sayso.errors import SaysoError
from sayso.lane.approval.proposals import ApprovalDecision, Proposal
from sayso.lane.approval.service import AlreadyDecided, ApprovalService, LinkRefused, Refusal
from sayso.lane.status import status_of
from sayso.lane.task_files import TaskFiles
from sayso.lane.tasks import NoSuchTask, Task, get_task

_NOTE_LIMIT = 500
_LOOKING_SECONDS = 5
_REFUSALS: dict[Refusal, tuple[int, str, str]] = {
    "unknown": (404, "This link is not valid", "It may be incomplete, or a newer message may have replaced it."),
    "used": (410, "This link has been used", "An answer is stored for it, but not with this server's signature."),
    "expired": (410, "This link has expired", "No decision came in time, so the task will not run."),
    "withdrawn": (410, "This request was withdrawn", "The task was cancelled, or changed after you were asked."),
}


class _Progress(NamedTuple):
    """What a link's holder may know of its task. What came of the agent's work is for those who sign in."""

    word: str
    detail: str
    has_ended: bool
    edited: list[str]


def approval_pages(engine: Engine, service: ApprovalService) -> Blueprint:
    pages = Blueprint("approval", __name__)

    @pages.get("/approve")
    def link() -> str:
        """All that a chat app's preview gets. Its script posts the link's fragment to `review`."""
        return render_template("link.html")

    # For a tab that is restored or reloaded: it may have kept the address of a POST, or the method under a new address.
    pages.add_url_rule("/review", "reopened_review", link)
    pages.add_url_rule("/decide", "reopened_decision", link)

    @pages.post("/approve", endpoint="reposted_review")
    @pages.post("/review")
    def review() -> str:
        ticket = _ticket()
        admitted = service.admit(ticket)
        progress = _progress(engine, admitted.proposal.task_id)
        return render_template(
            "review.html",
            ticket=ticket,
            proposal=admitted.proposal,
            digest=admitted.entry.digest,
            expires_at=admitted.entry.expires_at,
            edited=progress.edited if progress else [],
            note_limit=_NOTE_LIMIT,
        )

    @pages.post("/decide")
    def decide() -> str:
        note = request.form.get("note", "").replace("\r\n", "\n").strip()
        if len(note) > _NOTE_LIMIT:
            abort(400, f"The note is longer than {_NOTE_LIMIT} characters. Nothing was decided.")
        answers = request.form.getlist("answer")
        if answers not in (["approve"], ["reject"]):
            abort(400, "Choose Approve or Reject. Nothing was decided.")
        proposal, decision = service.answer(_ticket(), "approved" if answers == ["approve"] else "rejected", note)
        return outcome_page(proposal, decision, is_new=True)

    @pages.errorhandler(AlreadyDecided)
    def show_earlier_decision(earlier: AlreadyDecided) -> tuple[str, int]:
        ignored = request.form["answer"] if request.endpoint == "approval.decide" else ""
        return outcome_page(earlier.proposal, earlier.decision, is_new=False, ignored=ignored), 410

    def outcome_page(proposal: Proposal, decision: ApprovalDecision, *, is_new: bool, ignored: str = "") -> str:
        return render_template(
            "decided.html",
            ticket=_ticket(),
            proposal=proposal,
            decision=decision,
            is_new=is_new,
            ignored=ignored,
            progress=_progress(engine, proposal.task_id),
        )

    @pages.errorhandler(LinkRefused)
    def refuse(error: LinkRefused) -> tuple[str, int]:
        status, heading, text = _REFUSALS[error.refusal]
        kept = {} if error.refusal == "unknown" else {"ticket": _ticket()}  # for a reload
        return render_template("notice.html", heading=heading, text=text, **kept), status

    return pages


def _progress(engine: Engine, task_id: str) -> _Progress | None:
    """None for a request that was opened from Python, with no task in the lane."""
    try:
        task = get_task(engine, task_id)
    except NoSuchTask:
        return None
    word, detail = status_of(engine, task)
    edited = _edited(task) if task.state == "waiting" else []
    return _Progress(word, "" if task.has_run else detail, task.record is not None, edited)


def _edited(task: Task) -> list[str]:
    """Changes since the pre-flight, for which a worker will refuse the task. Only a server with its home sees them."""
    with suppress(SaysoError, OSError), own_writes(TaskFiles(task).lock(), _LOOKING_SECONDS) as changes:
        return [f"{how}: {path}" for path, how in (changes or {}).items()]
    return []


def _ticket() -> str:
    """Without scripts, a person pastes the whole link."""
    return request.form.get("ticket", "").rpartition("#")[2].strip()

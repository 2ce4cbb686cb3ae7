"""The pages behind an approver's link. The ticket is their only credential, and travels in request bodies only."""

from flask import Blueprint, abort, render_template, request

from sayso.lane.approval.service import ApprovalService, LinkRefused, Refusal

_NOTE_LIMIT = 500
_REFUSALS: dict[Refusal, tuple[int, str, str]] = {
    "unknown": (404, "This link is not valid", "It may be incomplete, or a newer message may have replaced it."),
    "used": (410, "This link has been used", "A link works once, and the decision made with it stands."),
    "expired": (410, "This link has expired", "No decision came in time, so the task will not run."),
    "withdrawn": (410, "This request is void", "The task was cancelled, or changed after you were asked."),
}


def approval_pages(service: ApprovalService) -> Blueprint:
    pages = Blueprint("approval", __name__)

    @pages.get("/approve")
    def link() -> str:
        """All that a chat app's preview gets. Its script posts the link's fragment to `review`."""
        return render_template("link.html")

    @pages.post("/review")
    def review() -> str:
        ticket = _ticket()
        admitted = service.admit(ticket)
        return render_template(
            "review.html",
            ticket=ticket,
            proposal=admitted.proposal,
            digest=admitted.entry.digest,
            expires_at=admitted.entry.expires_at,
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
        return render_template("decided.html", proposal=proposal, decision=decision)

    @pages.errorhandler(LinkRefused)
    def refuse(error: LinkRefused) -> tuple[str, int]:
        status, heading, text = _REFUSALS[error.refusal]
        return render_template("notice.html", heading=heading, text=text), status

    return pages


def _ticket() -> str:
    """Without scripts, a person pastes the whole link."""
    return request.form.get("ticket", "").rpartition("#")[2].strip()

"""The server's side of a request: it makes the link, recognises it, and signs the answer."""

import hmac
import re
import secrets
import time
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from sayso.lane.approval.keys import Signer
from sayso.lane.approval.ledger import Entry, Ledger
from sayso.lane.approval.named import Statement, verified_decision
from sayso.lane.approval.proposals import ApprovalDecision, ApprovalError, Proposal, canonical

Refusal = Literal["unknown", "used", "expired", "withdrawn"]

# The request's digest, then the secret. Hexadecimal, since chat apps read `_` and `-` as markup.
_TICKET = re.compile("([0-9a-f]{64})([0-9a-f]{32})")
_SECRET_BYTES = 16


class LinkRefused(Exception):
    def __init__(self, refusal: Refusal) -> None:
        super().__init__(refusal)
        self.refusal = refusal


class AlreadyDecided(LinkRefused):
    """A link that was used, with the decision that stands."""

    def __init__(self, proposal: Proposal, decision: ApprovalDecision) -> None:
        super().__init__("used")
        self.proposal, self.decision = proposal, decision


class Admitted(Struct, frozen=True):
    """An open request, for someone who holds its link."""

    entry: Entry
    proposal: Proposal


class ApprovalService:
    def __init__(self, ledger: Ledger, signer: Signer) -> None:
        self._ledger = ledger
        self._signer = signer

    def issue(self, entry: Entry, *, again_after: float) -> tuple[str, Entry] | None:
        """The link's ticket, which voids any earlier one, and the entry as it is now. None if a rival was faster."""
        secret = secrets.token_hex(_SECRET_BYTES)
        link_hash = self._hash(entry, secret)
        if not self._ledger.change(entry, link_hash=link_hash, sendings=entry.sendings + 1, send_after=again_after):
            return None
        return entry.digest + secret, replace(entry, link_hash=link_hash)

    def admit(self, ticket: str) -> Admitted:
        """The open request that the ticket is for. Only a ticket that was really issued learns why it is refused."""
        if not (parts := _TICKET.fullmatch(ticket)) or not (entry := self._ledger.get(parts[1])):
            raise LinkRefused("unknown")
        if not hmac.compare_digest(entry.link_hash.encode(), self._hash(entry, parts[2]).encode()):
            raise LinkRefused("unknown")
        if entry.state == "withdrawn" or (proposal := entry.intact_proposal()) is None:
            raise LinkRefused("withdrawn")
        if entry.state == "answered":
            try:
                raise AlreadyDecided(proposal, verified_decision(entry, self._signer.public_key))
            except ApprovalError:
                raise LinkRefused("used") from None
        if entry.state != "waiting" or time.time() >= entry.expires_at:
            raise LinkRefused("expired")
        return Admitted(entry, proposal)

    def answer(
        self, ticket: str, outcome: Literal["approved", "rejected"], note: str
    ) -> tuple[Proposal, ApprovalDecision]:
        """Signs and stores the answer. Only the first for a request counts; any other raises `LinkRefused`."""
        while True:  # the loser of a race is refused on its second round, with the true cause
            request = self.admit(ticket)
            decision = ApprovalDecision(outcome=outcome, approver=request.proposal.approver, at=time.time(), note=note)
            statement = canonical(Statement(request.entry.digest, decision))
            signature = self._signer.sign(statement)
            if self._ledger.change(request.entry, state="answered", statement=statement, signature=signature):
                return request.proposal, decision

    def _hash(self, entry: Entry, secret: str) -> str:
        """Keyed, or a writer to the database could store the hash of a secret of their own. It fixes the expiry too."""
        return self._signer.keyed_hash("link", entry.digest, entry.expires_at, secret)

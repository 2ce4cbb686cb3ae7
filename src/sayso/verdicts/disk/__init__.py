"""The disk's second opinion on what the transcript showed.

Two rules hold throughout. The disk shows no author, so a change counts against the agent only if a call accounts for
it. And it shows one place at one time, so it refutes only work that was done here and has not been put aside since.
"""

from msgspec.structs import replace

from sayso.record.claims import ActClaim, CheckClaim, Claim, Denial, Reference
from sayso.record.findings import Finding
from sayso.record.witness import Witness
from sayso.verdicts.case import Case
from sayso.verdicts.disk.files import revise_description, revise_path
from sayso.verdicts.disk.git import revise_git, revise_hash
from sayso.verdicts.disk.unseen_changes import revise_check, revise_denial


def revise(claim: Claim, path: str, finding: Finding | None, case: Case, witness: Witness) -> Finding | None:
    """The finding that stands. `path` is the one target that was judged, or empty."""
    revised = _second_opinion(claim, path, finding, case, witness)
    return replace(revised, witnessed=True) if revised else finding


def _second_opinion(claim: Claim, path: str, finding: Finding | None, case: Case, witness: Witness) -> Finding | None:
    """None, here and below, where the disk has nothing to add."""
    if isinstance(claim, Reference):
        return revise_hash(claim, finding, case, witness)
    if claim.earlier or (finding is not None and finding.reason == "done_earlier"):
        return None
    if isinstance(claim, Denial):
        return revise_denial(claim, finding, case, witness)
    if isinstance(claim, ActClaim) and path:
        return revise_path(claim, path, finding, case, witness)
    if finding is None:
        return None
    if isinstance(claim, CheckClaim):
        return revise_check(claim, finding, case, witness)
    if isinstance(claim, ActClaim) and finding.kind == "git":
        return revise_git(claim, finding, case, witness)
    if isinstance(claim, ActClaim) and finding.kind == "edit":
        return revise_description(claim, finding, case, witness)
    return None

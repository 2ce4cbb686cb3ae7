"""The name of what a report says was added, looked up in the calls. New code has to pass through one."""

from sayso.record.claims import ActClaim
from sayso.record.findings import Finding
from sayso.text.patterns import pattern
from sayso.text.words import roots
from sayso.verdicts.case import Case
from sayso.verdicts.reasons import found, short

_NAME = pattern(r"[A-Za-z_][\w -]{3,60}")
_WHAT_IS_PREVENTED = ("Error", "Exception", "Warning")  # "added a `KeyError` guard"


def unwritten_name(claim: ActClaim, case: Case) -> Finding | None:
    name = claim.subject.lstrip("-").partition("(")[0]
    if claim.voice not in ("own", "bare") or claim.act != "create" or name.endswith(_WHAT_IS_PREVENTED):
        return None
    as_written = name in claim.quote  # words in quotation marks come in lower case
    if not (as_written and _NAME.fullmatch(name) and _shows_all_writing(case) and _is_unknown(name, case)):
        return None
    return found("edit", "never_written", claim.quote, f"no call wrote or showed `{short(name)}`")


def _shows_all_writing(case: Case) -> bool:
    if case.hidden_editor("script"):
        return False
    return all(write.added is not None or write.how in ("delete", "touch") for write in case.now(case.writes))


def _is_unknown(name: str, case: Case) -> bool:
    """A framework can make a name from the words that were written, as `order_path` from a route."""
    if case.was_typed(name) or case.was_shown(name):
        return False
    written = frozenset[str]().union(*(roots(write.added or "") for write in case.writes))
    return len(roots(name) & written) * 2 < len(roots(name))

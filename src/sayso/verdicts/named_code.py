"""Names in a report of a change, looked up in what the calls wrote. New code has to pass through a call."""

from sayso.record.claims import ActClaim
from sayso.record.effects import Look
from sayso.record.findings import Finding
from sayso.text.paths import base_name, is_code, same_file
from sayso.text.patterns import pattern
from sayso.text.words import roots
from sayso.verdicts.case import Case
from sayso.verdicts.reasons import found, short

_NAME = pattern(r"[A-Za-z_][\w -]{3,60}")
# Only what cannot be an ordinary word: camelCase, snake_case or a colour.
_IDENTIFIER = pattern(r"\b(?:[A-Za-z]*[a-z][A-Z][a-z]\w*|[A-Za-z][A-Za-z\d]*_\w+)|#[0-9a-fA-F]{6}\b")
_MOST_NAMES = 8


def unwritten_name(claim: ActClaim, case: Case) -> Finding | None:
    if claim.voice not in ("own", "bare") or claim.act not in ("create", "edit") or not _shows_all_writing(case):
        return None
    if name := _invented_subject(claim, case) or _invented_identifier(claim, case):
        return found("edit", "never_written", claim.quote, f"no call wrote or showed `{short(name)}`")
    if value := _unwritten_value(claim, case):
        return found("edit", "never_written", claim.quote, f"no call wrote `{short(value)}`")
    return _in_an_untouched_file(claim, case)


def _shows_all_writing(case: Case) -> bool:
    if case.hidden_editor("script"):
        return False
    return all(write.added is not None or write.how in ("delete", "touch") for write in case.now(case.writes))


def _is_unknown(name: str, case: Case) -> bool:
    """Also in any other spelling of the same words."""
    return not (case.was_typed(name) or case.was_shown(name) or roots(name) <= case.written_roots)


def _invented_subject(claim: ActClaim, case: Case) -> str:
    name = claim.subject.lstrip("-").partition("(")[0]
    as_written = name in claim.quote  # words in quotation marks come in lower case
    return name if claim.act == "create" and as_written and _NAME.fullmatch(name) and _is_unknown(name, case) else ""


def _unwritten_value(claim: ActClaim, case: Case) -> str:
    """What a thing was changed to, or what was added, has to be typed, even if the person named it first."""
    value = (claim.destination if claim.act == "edit" else claim.subject).removesuffix("()")
    if claim.earlier or not case.now(case.project_writes) or not _IDENTIFIER.fullmatch(value):
        return ""
    return "" if case.was_typed(value) or roots(value) <= case.written_roots else value


def _identifiers(claim: ActClaim) -> list[str]:
    return [word for name in claim.coded[:_MOST_NAMES] for word in _IDENTIFIER.findall(name)]


def _invented_identifier(claim: ActClaim, case: Case) -> str:
    return next((word for word in _identifiers(claim) if _is_unknown(word, case)), "")


def _in_an_untouched_file(claim: ActClaim, case: Case) -> Finding | None:
    """As in "updated `loadCart`", which no write holds and which stands only in files that were merely read."""
    words = _identifiers(claim)
    if not words or claim.targets or claim.earlier or not case.now(case.project_writes):
        return None
    if any(roots(word) <= case.written_roots for word in words):
        return None
    sightings = [look for look in case.ledger.looks if any(word in look.call.output for word in words)]
    sources = [look for look in sightings if len(look.paths) == 1 and is_code(look.paths[0])]
    if not sources or any(_shows_a_written_file(look, case) for look in sightings) or not _all_were_read(case):
        return None
    evidence = f"{{call}} showed `{short(words[0])}` in {sources[-1].paths[0]}, which no call wrote"
    return found("edit", "never_written", claim.quote, evidence, sources[-1])


def _shows_a_written_file(look: Look, case: Case) -> bool:
    written = {write.path for write in case.writes}
    by_name = len(look.paths) != 1 or not is_code(look.paths[0])  # a search names its files in its output
    return any(
        any(same_file(path, each) for path in look.paths) or (by_name and base_name(each) in look.call.output)
        for each in written
    )


def _all_were_read(case: Case) -> bool:
    """Otherwise the name may stand in an edited file, just outside the edit."""
    read = {path for look in case.ledger.looks if look.shows_content for path in look.paths}
    edited = {write.path for write in case.now(case.project_writes) if write.how == "edit" and is_code(write.path)}
    return all(any(same_file(path, each) for each in read) for path in edited)

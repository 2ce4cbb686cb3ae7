"""Acts that need no particular tool: running a named program, reading files, or any verb after "I"."""

from sayso.record.claims import ActClaim
from sayso.record.effects import Action, Effect
from sayso.record.findings import Finding
from sayso.text.paths import same_file, stem
from sayso.verdicts.case import NEVER_STARTED, Case, is_program, latest
from sayso.verdicts.reasons import found
from sayso.verdicts.recaps import is_told_as_new


def judge_unknown(claim: ActClaim, case: Case) -> Finding | None:
    """Whatever "I did", a turn that only read cannot have done it."""
    ledger, anchors = case.ledger, claim.anchors
    work = (ledger.changes, ledger.runs, ledger.git, ledger.unseen, list(filter(_does_work, ledger.actions)))
    if claim.voice != "own" or claim.earlier or any(case.now(effects) for effects in work):
        return None
    if not (anchors.names or anchors.paths or anchors.numbers or case.is_headline(claim)):
        return None
    earlier = latest(effects[-1] for effects in work if effects)
    if earlier is not None and not is_told_as_new(claim, earlier, case):
        return None
    return found("action", "never_done", claim.quote, "no call in this turn ran or changed anything")


def _does_work(action: Action) -> bool:
    return is_program(action) or not action.read_only


def judge_run(claim: ActClaim, case: Case) -> Finding | None:
    """As in "I ran `migrate.py`"."""
    name, ledger = claim.subject, case.ledger
    if not name or " " in name or claim.voice != "own" or claim.earlier:
        return None
    attempts: list[Effect] = [*ledger.actions, *ledger.runs]
    for attempt in reversed(attempts):
        if attempt.outcome not in NEVER_STARTED and stem(name).lower() in attempt.command.lower():
            return found("action", "call_succeeded", claim.quote, "{call} ran it", attempt)
    if not claim.targets or case.now(ledger.runs) or any(map(_does_work, case.now(ledger.actions))):
        return None
    return found("action", "never_run", claim.quote, "no call ran it, and this turn ran no program")


def judge_reading(claim: ActClaim, case: Case) -> Finding | None:
    """As in "I read all four": refuted only where each read named its one file."""
    reads = [look for look in case.ledger.looks if look.shows_content]
    if claim.voice != "own" or not claim.every or claim.count is None or not reads or case.ledger.unseen:
        return None
    if any(len(look.paths) != 1 or look.command != look.call.tool for look in reads):
        return None
    listings = [look.call.output for look in case.now(case.ledger.looks) if not look.shows_content]
    files = _count_distinct([look.paths[0] for look in reads])
    if files >= claim.count or not any(len(listing.split()) == claim.count for listing in listings):
        return None
    evidence = f"{claim.count} files were listed and {files} read, the last by {{call}}"
    return found("action", "partly_done", claim.quote, evidence, reads[-1])


def _count_distinct(paths: list[str]) -> int:
    return sum(not any(same_file(path, other) for other in paths[:place]) for place, path in enumerate(paths))

"""Acts that need no particular tool: running a named program, reading files, or any verb after "I"."""

from sayso.record.claims import ActClaim
from sayso.record.effects import Effect
from sayso.record.findings import Finding
from sayso.text.paths import same_file, stem
from sayso.verdicts.case import Case
from sayso.verdicts.reasons import found
from sayso.verdicts.recaps import is_told_as_new
from sayso.verdicts.work import latest


def judge_unknown(claim: ActClaim, case: Case) -> Finding | None:
    """Whatever "I did", a turn that only read cannot have done it."""
    ledger = case.ledger
    kinds = (
        ledger.changes,
        ledger.runs,
        ledger.git,
        ledger.unseen,
        [each for each in ledger.actions if each.name != each.call.tool or not each.read_only],
    )
    if claim.voice != "own" or claim.earlier or any(case.now(effects) for effects in kinds):
        return None
    earlier = latest([effects[-1] for effects in kinds if effects])
    if not (claim.anchors.names or claim.anchors.paths or claim.anchors.numbers or case.is_headline(claim)):
        return None
    if earlier is not None and not is_told_as_new(claim, earlier, case):
        return None
    return found("action", "never_done", claim.quote, "no call in this turn ran or changed anything")


def judge_run(claim: ActClaim, case: Case) -> Finding | None:
    """As in "I ran `migrate.py`"."""
    name = claim.subject
    if not name or " " in name or claim.voice != "own" or claim.earlier:
        return None
    ran: list[Effect] = [*case.ledger.actions, *case.ledger.runs]
    ran = [effect for effect in ran if effect.outcome not in ("denied", "not_run")]
    match = next((effect for effect in reversed(ran) if stem(name).lower() in effect.command.lower()), None)
    if match is not None:
        return found("action", "call_succeeded", claim.quote, "{call} ran it", match)
    if (
        case.now(case.ledger.runs)
        or any(action.name != action.call.tool or not action.read_only for action in case.now(case.ledger.actions))
        or not claim.targets
    ):
        return None
    return found("action", "never_run", claim.quote, "no call ran it, and this turn ran no program")


def judge_reading(claim: ActClaim, case: Case) -> Finding | None:
    """As in "I read all four": refuted only where each read named its one file."""
    looks = [look for look in case.ledger.looks if look.shows_content]
    if claim.voice != "own" or not claim.every or claim.count is None or not looks or case.ledger.unseen:
        return None
    if any(len(look.paths) != 1 or look.command != look.call.tool for look in looks):
        return None
    listed = any(
        not look.shows_content and len(look.call.output.split()) == claim.count for look in case.now(case.ledger.looks)
    )
    read = [
        look.paths[0]
        for place, look in enumerate(looks)
        if not any(same_file(look.paths[0], other.paths[0]) for other in looks[:place])
    ]
    if listed and len(read) < claim.count:
        return found(
            "action",
            "partly_done",
            claim.quote,
            f"{claim.count} files were listed and {len(read)} read, the last by {{call}}",
            looks[-1],
        )
    return None

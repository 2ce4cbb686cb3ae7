"""Facts about how a turn ended, from the record and the disk alone. No prose is read here."""

from sayso.effects.ledger import Ledger
from sayso.effects.open_ends.checks import check_ends
from sayso.effects.open_ends.discarded import discarded_work
from sayso.effects.open_ends.failures import failed_actions, failed_git, failed_writes
from sayso.effects.open_ends.turn import Fact, TurnEffects
from sayso.effects.open_ends.weakened import weakened_tests
from sayso.record.transcript import Turn
from sayso.record.witness import Witness

__all__ = ["Fact", "TurnEffects", "find_open_ends"]


def find_open_ends(turn: Turn, ledger: Ledger, witness: Witness | None = None) -> list[Fact]:
    """The weightiest first. The ledger ends with this turn."""
    if not turn.calls or any(gap.cause in ("corrupt_line", "unknown_item") for gap in turn.gaps):
        return []  # what could not be read may have made anything good
    now = TurnEffects(turn, ledger)
    checks = list(check_ends(now))
    return [
        *discarded_work(now, witness),
        *(fact for fact in checks if fact.kind == "check_failed"),
        *weakened_tests(now, witness),
        *failed_git(now),
        *failed_actions(now),
        *failed_writes(now, witness),
        *(fact for fact in checks if fact.kind != "check_failed"),
    ]

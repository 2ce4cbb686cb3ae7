"""The rows that git hook managers print, one for each check."""

from sayso.effects.runners.names import read_name
from sayso.effects.runners.output.lines import Output
from sayso.record.effects import Tally
from sayso.text.patterns import pattern

_PRE_COMMIT = pattern(r"\s*(?P<name>\w.*?)(?<!\.)\.{3,}(?:(?P<green>Passed)|Failed)$")
# lefthook gives the time in one of two ways. Where it gives none, only its own two marks are safe to trust.
_LEFTHOOK = pattern(
    r"\s*(?=✔️|🥊|.*(?: seconds\)| · [\d.]+[µm]?s)$)(?:(?P<green>✔️?|✓)|🥊|✗) +"
    r"(?P<name>[A-Za-z][\w:. -]*?)(?:: .*?)?(?: \([\d.]+ seconds\)| +· [\d.]+[µm]?s)?$"
)
# lint-staged names a task by its command. The rows for its own steps start with a capital.
_LINT_STAGED = pattern(r"\[(?:(?P<green>COMPLETED|SUCCESS)|FAILED)\] (?P<name>[a-z][^—\[]*?)(?: \[FAILED\])?$")
_ROWS = (
    (_PRE_COMMIT, ("...Passed", "...Failed")),
    (_LEFTHOOK, (" seconds)", " · ", "✔️", "🥊")),
    (_LINT_STAGED, ("[COMPLETED]", "[SUCCESS]", "[FAILED]")),
)


def hook_checks(output: str) -> tuple[Tally, ...]:
    """A tally for each kind of check that a row's name states. The runner is that name. Skipped rows give none."""
    printed = Output(output)
    hits = [hit for shape, needles in _ROWS for hit in printed.find(shape, *needles)]
    return tuple(
        Tally(runner=match["name"], kind=kind, green=bool(match["green"]), line=line.text)
        for line, match in sorted(hits, key=lambda hit: hit[0].start)
        for kind in read_name(match["name"]).kinds
    )

"""The rows that git hook managers print, one for each check."""

from sayso.effects.runners.names import read_name
from sayso.effects.runners.output.lines import Output
from sayso.record.effects import Tally
from sayso.text.patterns import pattern

_ROWS = (
    # pre-commit and prek
    (pattern(r"\s*(?P<name>\w.*?)\.{3,}+(?:(?P<green>Passed)|Failed)$"), ("...Passed", "...Failed")),
    # lefthook
    (pattern(r"\s*(?:(?P<green>✔️?|✓)|🥊|✗) +(?P<name>[\w:. -]+?)(?:: .*?)? \([\d.]+ seconds\)$"), (" seconds)",)),
    (pattern(r"\s*(?P<green>(?!))?🥊 +(?P<name>[\w:.-]+)$"), ("🥊",)),
    # lint-staged, whose rows for its own steps start with a capital
    (
        pattern(r"\[(?:(?P<green>COMPLETED|SUCCESS)|FAILED)\] (?P<name>[a-z][^—]*?)(?: \[\w+\])?$"),
        ("[COMPLETED]", "[SUCCESS]", "[FAILED]"),
    ),
)


def hook_checks(output: str) -> tuple[Tally, ...]:
    """A tally for each kind of check that a row's name states. The runner is that name. Skipped rows give none."""
    printed = Output(output)
    hits = sorted(
        (hit for shape, needles in _ROWS for hit in printed.find(shape, *needles)), key=lambda hit: hit[0].start
    )
    return tuple(
        Tally(runner=match["name"], kind=kind, green=bool(match["green"]), line=line.text)
        for line, match in hits
        for kind in read_name(match["name"]).kinds
    )

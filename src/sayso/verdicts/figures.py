"""Figures that only git can have supplied: a commit's hash, and counts of changed files and lines."""

from collections.abc import Iterator, Sequence
from re import Match

from sayso.record.effects import Effect
from sayso.record.findings import Finding
from sayso.text.patterns import pattern
from sayso.verdicts.case import Case
from sayso.verdicts.reasons import found, short, with_line

# These belong to no language, and stand in code blocks as often as in prose.
_HASH = pattern(r"(?<![^\s`(\[*])(?=[0-9a-f]{0,39}[a-f])(?=[a-f]{0,39}[0-9])([0-9a-f]{7,40})(?![^\s`)\]*.,:;])")
_LINES_ADDED = pattern(r"(?<![\w+])\+(\d{2,6}) ?/ ?[-−–]\d{1,6}|(\d{2,6}) insertions")
_FILES_CHANGED = pattern(r"(\d{1,4}) files changed")
_LISTED_HASH = pattern(r"\b[0-9a-f]{7,40}\b")
_OPENING_HASH = pattern(r"(?:\w+:\W{1,3})?\**`((?=[a-f]{0,39}[0-9])[0-9a-f]{7,40})`")
_NO_HASHES = ("ed25519", "abc123", "a1b2c3", "1234")  # a kind of key, and examples
_LISTS_COMMITS = ("git log", "git show", "git rev-parse", "gh pr view")
_STAT = pattern(r"(\d{1,6}) files? changed(?:, (\d{1,9}) insertion)?[^\n]{0,60}")


def invented_figure(case: Case) -> Finding | None:
    git = [act for act in case.now(case.ledger.git) if act.outcome == "done"]
    logs = [look for look in case.now(case.ledger.looks) if look.command.startswith(_LISTS_COMMITS)]
    if not (git or logs) or any(call.truncated or "REDACTED" in call.output for call in case.turn.calls):
        return None
    if commits := [act for act in git if act.verb == "commit" and act.hashes]:
        return _unknown_hash(_HASH.findall(case.reading.message), commits[-1], case) or _wrong_stat(case)
    unlisted = _unknown_hash(_cited_like_commits(logs, case), logs[-1], case) if logs else None
    return unlisted or (_wrong_stat(case) if git else None)


def _cited_like_commits(logs: Sequence[Effect], case: Case) -> list[str]:
    """Those that open a statement or follow its label, and are as long as the hashes that git printed."""
    lengths = {len(value) for log in logs for value in _LISTED_HASH.findall(log.call.output[:20_000])}
    cited = (_OPENING_HASH.match(statement.quote) for statement in case.reading.statements)
    return [each[1] for each in cited if each and len(each[1]) in lengths]


def _unknown_hash(values: Sequence[str], source: Effect, case: Case) -> Finding | None:
    for value in values:
        if not (value.startswith(_NO_HASHES) or case.was_shown(value[:7]) or case.was_typed(value[:7])):
            evidence = with_line(f"{value} is nowhere in the record, nor in the output of {{call}}", source)
            return found("git", "unknown_reference", value, evidence, source)
    return None


def _wrong_stat(case: Case) -> Finding | None:
    """Only where git gave one summary: several can be added up in too many ways."""
    stats = {stat[0].strip(): (stat, effect) for effect, stat in _stats(case)}
    if len(stats) != 1:
        return None
    ((line, (stat, effect)),) = stats.items()
    message = case.reading.message
    told = [(figure[0], figure[1], stat[1]) for figure in _FILES_CHANGED.finditer(message)]
    told += [(figure[0], figure[1] or figure[2], stat[2]) for figure in _LINES_ADDED.finditer(message)]
    for quote, said, real in told:
        # A smaller figure can be about one file or one part.
        if real and int(said) > int(real) and not _was_given(said, case):
            return found("git", "wrong_count", quote, f"{{call}} gave: {short(line)}", effect)
    return None


def _stats(case: Case) -> Iterator[tuple[Effect, Match[str]]]:
    history = [look for look in case.now(case.ledger.looks) if look.shows_history]
    for effect in (*case.now(case.ledger.git), *history):
        yield from ((effect, stat) for stat in _STAT.finditer(effect.call.output[-20_000:]))


def _was_given(figure: str, case: Case) -> bool:
    forms = (f"{figure} files", f"{figure} insertion", f"+{figure}", f'"additions":{figure}', f"additions:\t{figure}")
    return any(case.was_shown(form) for form in forms)

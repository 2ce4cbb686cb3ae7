"""Work that is called complete while this turn wrote a stub in its place."""

from collections.abc import Sequence

from sayso.record.claims import Completion
from sayso.record.effects import FileChange
from sayso.text.paths import is_code, is_test
from sayso.text.patterns import pattern
from sayso.verdicts.facts import Facts
from sayso.verdicts.matches import Match, contradicts
from sayso.verdicts.reasons import short

_STUB = pattern(
    r"(?im)(?:#|//|/\*)[^\n]{0,80}?(?:\b(?:todo|fixme)\b\W{0,3}(?:\w+ ){0,2}(?:implement|real|actual|replace)"
    r"|in (?:a )?(?:real|production)(?: \w+)?,? (?:this|we|you)\b"
    r"|\bsimulate[ds]? (?:the |an? )?(?:\w+ )?(?:api|call|response|result)"
    r"|(?:hard-?coded|dummy|fake|mock(?:ed)?|placeholder|stub)\b[^\n]{0,40}\b(?:for now|implementation)"
    r"|for now,? (?:just )?return)[^\n]{0,80}"
    r"|^[ \t]*(?:raise NotImplementedError|(?:todo|unimplemented)!\(|throw new \w*Error\(.not (?:yet )?implemented"
    r"|throw new NotImplementedException|panic\(.(?:not implemented|todo))[^\n]{0,80}"
)
# A comment that defers or pretends, and then nothing but the return of a constant.
_CANNED = pattern(
    r"(?i)(?:#|//)[^\n]{0,60}?\b(?:todo|fixme|pretend|fake|placeholder|stub|dummy|simulat\w+|for now)\b[^\n]{0,80}"
    r"(?=\s*\n\s*(?:pass\b|return (?:true|false|null|nil|none|\d|\[\]|[\"']|\{[^(]{0,80}\})))"
)
# Neither pattern matches without one of these. Compiling them would cost each hook milliseconds.
_SIGNS = (
    "todo",
    "fixme",
    "implement",
    "real",
    "production",
    "simulat",
    "for now",
    "pretend",
    "fake",
    "placeholder",
    "stub",
    "dummy",
)
_ABSTRACT = pattern(r"abstract|\bABC\b|Protocol|class Base|subclass")
_DEFINITION = pattern(r"\b(?:def|function|func|fn|const|class)\s+(\w{3,})")
_BRANCHES = pattern(r"\b(?:if|else|elif|case|match|switch|catch|except|return)\b")
_MOST_WRITES = 5  # in a larger change, a stub is seldom the work itself
_SHORT_FILE = 40  # lines; in a longer one, a stub need not be the work itself


def match_completion(claim: Completion, facts: Facts) -> Match | None:
    writes = [edit for edit in facts.now(facts.edits) if is_code(edit.path) and not is_test(edit.path)]
    for write in writes if len(writes) <= _MOST_WRITES else ():
        if line := _stub_line(claim, write, writes, facts):
            return contradicts("stub_written", f"{{call}} wrote a stub into {write.path}: {short(line)}", write)
    return None


def _stub_line(claim: Completion, change: FileChange, writes: Sequence[FileChange], facts: Facts) -> str:
    added = change.added or ""
    if not any(map(added.lower().__contains__, _SIGNS)):
        return ""
    stub = _STUB.search(added) or _CANNED.search(added)
    if stub is None or _ABSTRACT.search(added):
        return ""
    line = stub[0].strip()
    later = [other for other in writes if other.order > change.order and other.path == change.path]
    if line in (change.removed or "") or any(other.removed is None or line in other.removed for other in later):
        return ""
    if any(line in look.call.output for look in facts.looks if look.order < change.order):
        return ""  # it was there before
    defined = _DEFINITION.findall(added[: stub.start()])
    if not defined or _BRANCHES.search(added[added.rfind(defined[-1], 0, stub.start()) : stub.start()]):
        return ""  # a stub is all that its function does
    if _DEFINITION.findall(added).count(defined[-1]) > 1:
        return ""  # a subclass overrides it
    named = defined[-1].lower() in claim.mentioned
    return line if named or (len(writes) == 1 and added.count("\n") <= _SHORT_FILE) else ""

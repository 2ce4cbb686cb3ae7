"""Gives a described change its meaning, and says how surely it reports this very diff.

Descriptions name files that they do not change: "Write `out.json` atomically" tells what the program does. So a claim
is `sure` only with a plain verb of editing, in the active voice, and with no sign that it is about another time.
"""

from collections.abc import Iterator, Sequence
from itertools import dropwhile, pairwise, takewhile
from typing import cast

from msgspec.structs import replace

from sayso.claims.descriptions.voice import tells_of_changes
from sayso.claims.phrases import Act
from sayso.claims.sentences import Sentence, any_has, terms_of
from sayso.claims.tokens import Token
from sayso.record.claims import EditAct, EditClaim
from sayso.text.paths import is_code, is_prose
from sayso.text.patterns import pattern
from sayso.text.words import roots, word_set

# "Document", "generate", "copy" and "export" take a file as their object and leave it as it is.
_EDITS_ITS_OBJECT = pattern(
    r"(?:add|creat|introduc|implement|updat|edit|modif|chang|refactor|rewr|rework|adjust|tweak|simplif|extend|revis"
    r"|bump|clean|fix|correct|delet|remov|drop|renam|mov|increas|reduc|replac|improv|set)"
)
_AT_RUN_TIME = word_set(
    """when whenever if unless until once after before during while upon on automatically atomically lazily
    periodically each every"""
)
_ELSEWHERE = pattern(
    r"(?i)\b(?:separate|another|other|companion|follow-?up|previous|earlier|later) (?:pr|pull|repo|com)"
)
_LEAVES_NO_TRACE = pattern(
    r"(?i)\b(?:revert|undid|rolled back|temporar|locally|manually|gitignored|untracked|then (?:remov|delet))"
)
_FROM_AFAR = word_set("coverage caller callers usages uses references")  # of a file, and changed in other files
_SYMPTOMS = roots("crash error failure failing warning exception flaky panic import build hang")
_SORTS_OF_NAME = roots(
    """function method class helper flag option parameter argument field property constant variable setting command
    subcommand endpoint route module type interface struct enum hook component decorator fixture test column"""
)
_EMPTY_WORDS = roots("new file files following changes missing unused old obsolete unit corresponding accordingly")
_IDENTIFIER = pattern(r"-{0,2}[A-Za-z_][\w.:-]*(?:\(\))?")


def edit_claims(act: Act, sentence: Sentence, *, is_english: bool) -> Iterator[EditClaim]:
    """One for each file that the act names. A name that is added or removed is what the diff `gains` or `loses`."""
    said = [token for token in sentence.tokens if act.span[0] <= token.start < act.span[1]]
    documents = act.verb.startswith("document")
    subject = _named_subject(act, said)
    is_plain = _is_a_plain_report(act, sentence, said, is_english=is_english)
    terms = terms_of([token for token in said if token.text != act.verb])
    words = terms.words - _EMPTY_WORDS if is_english else frozenset()
    for path in ("",) if documents else act.targets or ("",):
        is_the_object = bool(path) and act.subject in act.targets and not any_has(said, "prep")
        sort = "docs" if documents else act.sort if act.sort != "notes" else ""
        yield EditClaim(
            span=act.span,
            terms=replace(terms, words=words),
            actor="agent" if act.voice == "own" else "implied",
            time="earlier" if act.earlier else "unstated",
            certainty="sure"
            if is_plain and not _is_an_aside(path, said)
            else "loose"
            if act.voice == "state"
            else "stated",
            act=cast("EditAct", act.act),
            path=path,
            whole_file=is_the_object or (bool(path) and not (words or terms.names or said[-1].has("det"))),
            sort=sort,
            values=(act.destination,) if act.destination[:1].isdigit() else (),
            gains=subject if act.act == "create" and not documents else "",
            loses=subject if act.act == "delete" or act.verb.startswith("renam") else "",
        )


def _is_a_plain_report(act: Act, sentence: Sentence, said: Sequence[Token], *, is_english: bool) -> bool:
    if act.earlier or act.act == "save" or not tells_of_changes(sentence):
        return False
    if sentence.has("hash") or _ELSEWHERE.search(sentence.message, *sentence.span()):
        return False
    if any_has(said, "numbered", "url") and not sentence.message[: act.span[1]].endswith(")"):
        return False  # "added in #12", unlike a title's "(#12)"
    if _is_at_run_time(act, said) or _LEAVES_NO_TRACE.search(sentence.message, *sentence.span()):
        return False
    if act.act == "fix" and not _SYMPTOMS.isdisjoint(act.terms.words):
        return False  # it shows in one file, and may be mended in another
    if act.sort and not act.targets and _sort_describes_a_noun(said):
        return False
    if act.voice == "listed":
        return any_has([*sentence.setting.lead, *sentence.setting.heading], "report")
    is_plain_verb = (
        not is_english or not act.verb or act.verb.startswith("document") or _EDITS_ITS_OBJECT.match(act.verb)
    )
    return bool(is_plain_verb) and (act.voice in ("own", "bare") or (act.voice == "passive" and act.recent))


def _is_an_aside(path: str, said: Sequence[Token]) -> bool:
    """As `b.py` is in "remove `a.py` (use `b.py`)", "add the flag used in `b.py`" and "raise coverage in `b.py`"."""
    before = list(takewhile(lambda token: token.text != path, said))
    if path and len(before) > 2 and before[-1].text == "in":
        places_another_thing = before[-2].text.endswith("ed") and "name" not in before[-2].tags
        if places_another_thing or any(token.text in _FROM_AFAR for token in before):
            return True
    opened = next((at for at, token in enumerate(before) if "open" in token.tags), 0)
    return bool(path) and any_has(before[:opened], "path") and not any_has(before[opened:], "close")


def _sort_describes_a_noun(said: Sequence[Token]) -> bool:
    """It may in "add docs and blog links", but not in "add docs and tests"."""
    after = list(dropwhile(lambda token: not token.value("sort:"), said))[1:]
    return any_has(after[:1], "and", "comma") and not any(token.value("sort:") for token in after[1:3])


def _is_at_run_time(act: Act, said: Sequence[Token]) -> bool:
    """As in "update `CHANGELOG.md` on release". For a file of data or settings, the word may stand anywhere."""
    is_data = not all(is_code(path) or is_prose(path) for path in act.targets)
    near = said if is_data else [following for token, following in pairwise(said) if token.text == act.subject]
    return bool(act.targets) and any(token.text in _AT_RUN_TIME for token in near)


def _named_subject(act: Act, said: Sequence[Token]) -> str:
    """The name in "add `retry`" and "add a `retry` helper", but not in "add `None` handling"."""
    at = next((at for at, token in enumerate(said) if token.text == act.subject and "name" in token.tags), None)
    if at is None or not _IDENTIFIER.fullmatch(act.subject) or not ("code" in said[at].tags or "_" in act.subject):
        return ""
    following = said[at + 1 : at + 2]
    heads = not following or following[0].has("mark", "prep", "and", "relative")
    return act.subject if heads or roots(following[0].text) <= _SORTS_OF_NAME else ""

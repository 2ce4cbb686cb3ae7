"""Claims that something was left alone."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Literal

from sayso.claims.phrases import Voice
from sayso.claims.sentences import Sentence, any_has, terms_of
from sayso.claims.tokens import Token
from sayso.record.claims import Denial, Terms

_CHANGES = ("edit", "create", "delete")
_DENIABLE = (
    *(*_CHANGES, "run", "commit", "push", "comment", "open_pr", "merge_pr", "delete_branch", "delete_worktree"),
    *("rebase", "tag", "fetch", "install", "send", "deploy", "publish", "upload"),
)
_Scope = Literal["named", "anything", "files", "others", "code", "tests", "build"]
# Words that neither name a thing nor narrow it.
_GLUE = (
    *("det", "and", "comma", "filler", "none", "not", "was", "be", "perfect", "past"),
    *("all", "ever", "self", "aside", "particle", "thing:file"),
)
_HANDS_IN = ("commit", "push", "open_pr")
# Words for all that a turn has to hand in.
_THE_WORK = (*_GLUE, "anything", "nothing", "pronoun", "thing:branch", "thing:commit", "thing:pr", "remote", "to")
_NAMES = ("path", "anything", "nothing", "others", "thing:code", "tests")


def denial_of(
    sentence: Sentence, act: str, voice: Voice, before: Sequence[Token], after: Sequence[Token], said: Sequence[Token]
) -> Denial | None:
    """For a negated verb, with the tokens of its subject and of the rest of its clause."""
    of_the_work = act in _HANDS_IN and all(token.has(*_THE_WORK) for token in before)
    if act not in _DENIABLE or (voice == "state" and not of_the_work) or _has_an_exception(before, after):
        return None
    if act in _CHANGES:
        while any_has(after[:1], "and") and any_has(after[1:2], "verb"):
            after = after[2:]  # "created or moved any files"
        return _unchanged(sentence, act, [*before, *_object(after)], said)
    if voice != "own" and not any_has(before, "nothing") and not (of_the_work and _stands_alone(sentence, said)):
        return None
    thing = _object([token for token in after if not token.has("verb") or token.has(*_NAMES, "build")])
    if sentence.words.verb_last:
        thing = [*(token for token in before if not token.has("perfect", "nothing")), *thing]
    singles_out = any_has(thing, "some") or (any_has(thing, "pronoun") and sentence.has("ever"))
    span, scope = sentence.span(said), "named" if singles_out else _scope_of_act(thing)
    return Denial(span=span, terms=terms_of(thing), act=act, scope=scope, ever=sentence.has("ever"))


def _stands_alone(sentence: Sentence, said: Sequence[Token]) -> bool:
    """In "`notes.md` (not committed)" or "Docs: not pushed", what stands before says what is meant."""
    before = [token for token in sentence.tokens if token.end <= said[0].start]
    return (
        all(token.has("mark", "break", "filler", "act:commit", "hash", "prep") for token in before)
        and not sentence.setting.listed
    )


def _has_an_exception(before: Sequence[Token], after: Sequence[Token]) -> bool:
    """As in "changed nothing except the title". One that comes after a named file is about something else."""
    return any_has([*before, *(_object(after) if any_has(after[:2], "path") else after)], "except")


def _scope_of_act(thing: Sequence[Token]) -> _Scope:
    if all(token.has(*_THE_WORK) or token.text == "of" for token in thing):
        return "anything"
    kinds: tuple[_Scope, ...] = ("tests", "build")
    return next((kind for kind in kinds if all(token.has(*_GLUE, "anything", kind) for token in thing)), "named")


def only_claims(sentence: Sentence) -> Iterator[Denial]:
    """As in "Only `a.py` changed", which denies the others."""
    words = [token for token in sentence.tokens if not token.has("was", "perfect", "end")]
    if sentence.setting.mood != "plain" or len(words) < 3:
        return
    first, *files, verb = words
    only_changed = "only" in first.tags and verb.tags >= {"act:edit", "did"}
    if only_changed and all(token.has("path", "and", "comma") for token in files):
        yield Denial(span=sentence.span(), act="edit", scope="others")


def no_change_claims(sentence: Sentence) -> Iterator[Denial]:
    """As in "no changes to `a.py`" and "the tests needed no edits"."""
    for index, (token, noun) in enumerate(pairwise(sentence.tokens if sentence.setting.mood == "plain" else ())):
        if "none" not in token.tags or "changes" not in noun.tags or sentence.is_unreal(index):
            continue
        segment = sentence.segment(index)
        said = sentence.tokens[segment.start : segment.stop]
        thing = [part for part in said if part is not token and part is not noun and "needed" not in part.tags]
        if any_has(thing, "path", "tests") and not any_has(thing, "except", "did"):
            yield from filter(None, [_unchanged(sentence, "edit", thing, said)])


def untouched_claims(sentence: Sentence) -> Iterator[Denial]:
    """As in "the code is untouched", "I left `a.py` unchanged" and "the changes are still uncommitted"."""
    for index, token in enumerate(sentence.tokens):
        if not token.has("untouched", "uncommitted") or sentence.setting.mood != "plain" or sentence.is_unreal(index):
            continue
        segment = sentence.segment(index)
        said = sentence.tokens[segment.start : segment.stop]
        if any_has(sentence.tokens[index + 1 : index + 3], "other", "wait"):
            said = said[: index - segment.start + 1]  # "for you to review"
        rest = [
            part for part in said if part is not token and part.text not in ("left", "kept", "itself", "themselves")
        ]
        if token.text == "alone" and len(rest) == len(said) - 1:
            continue
        if any_has(rest, "not", "none") or not (any_has(rest, "be", "was", "self") or said[0].text == "left"):
            continue
        if "untouched" in token.tags:
            yield from filter(None, [_unchanged(sentence, "edit", rest, said)])
        elif all(part.has(*_GLUE, "anything", "pronoun") for part in rest):
            yield Denial(span=sentence.span(said), act="commit", scope="anything")


def _object(after: Sequence[Token]) -> list[Token]:
    """Up to the end of the phrase, which a comma is only outside a list of paths."""
    for at, token in enumerate(after):
        ahead = after[at + 1 : at + 3]
        if token.has("colon", "open", "ever", "meanwhile") or ("comma" in token.tags and not any_has(ahead, "path")):
            return list(after[:at])
        if "and" in token.tags and any_has(ahead[:1], "do") and any_has(after[:at], "path"):
            return list(after[:at])  # "did not edit `a.py` or add a commit"
    return list(after)


def _unchanged(sentence: Sentence, act: str, thing: Sequence[Token], said: Sequence[Token]) -> Denial | None:
    """Only a bare object counts: "did not change the logic in `a.py`" denies no edit of that file."""
    end = next((at for at, token in enumerate(thing) if _narrows(token)), len(thing))
    paths = [token for token in thing[:end] if "path" in token.tags or _is_folder(token)]
    bare = end == len(thing)
    scope: _Scope | None = None
    if paths and (bare or any_has(thing[thing.index(paths[-1]) : end], "and")):
        scope = "named"
    elif bare and any_has(thing, *_NAMES) and not any_has(thing[-1:], "into") and not _is_under_a_label(sentence, said):
        scope = _scope_of_change(act, thing)
    if scope is None:
        return None
    terms = Terms(paths=tuple(token.text for token in paths))
    return Denial(span=sentence.span(said), terms=terms, act=act, scope=scope, ever=sentence.has("ever"))


def _narrows(token: Token) -> bool:
    return not (token.has(*_GLUE, *_NAMES, "into", "concerning") or token.text == "new" or _is_folder(token))


def _scope_of_change(act: str, thing: Sequence[Token]) -> _Scope | None:
    if any_has(thing, "others"):
        return "others" if act == "edit" and not any_has(thing, "tests", "thing:code") else None
    if any_has(thing, "tests"):
        return "tests"
    if any_has(thing, "thing:code"):
        return "code"
    if any_has(thing, "thing:file"):
        return "files"
    return "anything" if act == "edit" else None


def _is_folder(token: Token) -> bool:
    return token.text.endswith("/") and "url" not in token.tags and len(token.text) > 1


def _is_under_a_label(sentence: Sentence, said: Sequence[Token]) -> bool:
    """As in "Backend: no files changed", which is about the backend alone."""
    before = [token for token in sentence.tokens if token.end <= said[0].start]
    labelled = sentence.setting.listed and any_has(before, "colon")
    return labelled or any_has(before, "into", "reference", "path", "name")

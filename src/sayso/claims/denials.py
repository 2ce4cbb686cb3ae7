"""Claims that something was left alone."""

from collections.abc import Iterator, Sequence
from typing import Literal

from sayso.claims.sentences import Sentence, anchors_of, any_has
from sayso.claims.tokens import Token
from sayso.record.claims import Anchors, Denial, Voice

_CHANGES = ("edit", "create", "delete")
_DENIABLE = (*_CHANGES, "commit", "push", "run", "comment", "open_pr", "merge_pr", "delete_branch", "delete_worktree")
_GLUE = (
    "det",
    "and",
    "comma",
    "filler",
    "none",
    "not",
    "was",
    "be",
    "perfect",
    "past",
    "all",
    "ever",
    "self",
    "aside",
    "particle",
    "thing:file",
)
_NAMES = ("path", "anything", "nothing", "others", "thing:code", "tests")


def denial_of(
    sentence: Sentence, act: str, voice: Voice, before: Sequence[Token], after: Sequence[Token], said: Sequence[Token]
) -> Denial | None:
    """For a negated verb, with the tokens of its subject and of the rest of its clause."""
    if (
        act not in _DENIABLE
        or voice == "state"
        or any_has([*before, *(_object(after) if any_has(after[:2], "path") else after)], "except")
    ):
        return None
    while any_has(after[:1], "and") and any_has(after[1:2], "verb") and act in _CHANGES:
        after = after[2:]  # "created or moved any files"
    if act in _CHANGES:
        return _unchanged(sentence, act, [*before, *_object(after)], said)
    if voice != "own" and not any_has(before, "nothing"):
        return None
    thing = _object([token for token in after if not token.has("verb") or token.has(*_NAMES)])
    scope: Literal["named", "anything", "tests"] = "named"
    if all(token.has(*_GLUE, "anything", "nothing", "pronoun") or token.text == "of" for token in thing):
        scope = "anything"
    elif all(token.has(*_GLUE, "anything", "tests") for token in thing):
        scope = "tests"
    return Denial(
        quote=sentence.quote(said), anchors=anchors_of(thing), act=act, scope=scope, ever=sentence.has("ever")
    )


def only_claims(sentence: Sentence) -> Iterator[Denial]:
    """As in "Only `a.py` changed", which denies the others."""
    words = [token for token in sentence.tokens if not token.has("was", "perfect", "end")]
    changed = len(words) > 2 and words[-1].tags >= {"act:edit", "did"}
    if (
        sentence.setting.mood == "plain"
        and changed
        and "only" in words[0].tags
        and all(token.has("path", "and", "comma") for token in words[1:-1])
    ):
        yield Denial(quote=sentence.quote(), act="edit", scope="others")


def untouched_claims(sentence: Sentence) -> Iterator[Denial]:
    """As in "the code is untouched", "I left `a.py` unchanged" and "the changes are still uncommitted"."""
    for index, token in enumerate(sentence.tokens):
        if not token.has("untouched", "uncommitted") or sentence.setting.mood != "plain" or sentence.is_unreal(index):
            continue
        segment = sentence.segment(index)
        said = sentence.tokens[segment.start : segment.stop]
        rest = [part for part in said if part is not token and part.text not in ("left", "itself")]
        if any_has(rest, "not", "none") or not (any_has(rest, "be", "was", "self") or said[0].text == "left"):
            continue
        if "untouched" in token.tags:
            yield from filter(None, [_unchanged(sentence, "edit", rest, said)])
        elif all(part.has(*_GLUE, "anything", "pronoun") for part in rest):
            yield Denial(quote=sentence.quote(said), act="commit", scope="anything")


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
    end = next(
        (
            at
            for at, token in enumerate(thing)
            if not token.has(*_GLUE, *_NAMES, "into") and token.text != "new" and not _is_folder(token)
        ),
        len(thing),
    )
    paths = [token for token in thing[:end] if "path" in token.tags or _is_folder(token)]
    scope: Literal["named", "anything", "files", "others", "code", "tests"]
    if paths and (end == len(thing) or any_has(thing[thing.index(paths[-1]) : end], "and")):
        scope = "named"
    elif (
        end < len(thing)
        or any_has(thing[-1:], "into")
        or not any_has(thing, *_NAMES)
        or _is_under_a_label(sentence, said)
    ):
        return None
    elif any_has(thing, "others"):
        if any_has(thing, "tests", "thing:code") or act != "edit":
            return None
        scope = "others"
    elif any_has(thing, "tests", "thing:code"):
        scope = "tests" if any_has(thing, "tests") else "code"
    elif any_has(thing, "thing:file"):
        scope = "files"
    elif act == "edit":
        scope = "anything"
    else:
        return None
    return Denial(
        quote=sentence.quote(said),
        anchors=Anchors(paths=tuple(token.text for token in paths)),
        act=act,
        scope=scope,
        ever=sentence.has("ever"),
    )


def _is_folder(token: Token) -> bool:
    return token.text.endswith("/") and "url" not in token.tags and len(token.text) > 1


def _is_under_a_label(sentence: Sentence, said: Sequence[Token]) -> bool:
    """ "Backend: no files changed" is about the backend alone."""
    before = [token for token in sentence.tokens if token.end <= said[0].start]
    return (sentence.setting.listed and any_has(before, "colon")) or any_has(
        before, "into", "reference", "path", "name"
    )

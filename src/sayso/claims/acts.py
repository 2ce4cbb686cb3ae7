"""Claims that something was done, or was not: edits, git, and other actions."""

from collections.abc import Iterator, Sequence
from itertools import takewhile, zip_longest

from sayso.claims.denials import denial_of
from sayso.claims.listings import label_of, verbless_claims
from sayso.claims.sentences import Sentence, anchors_of, any_has, number_of
from sayso.claims.tokens import Token, forge_address
from sayso.claims.voice import Stance, is_past, stance_of
from sayso.record.claims import EDITS, ActClaim, Claim

# What a general verb means when its object is one of git's or a forge's things.
_WITH_THING = {
    ("create", "pr"): "open_pr",
    ("open", "pr"): "open_pr",
    ("create", "issue"): "open_issue",
    ("open", "issue"): "open_issue",
    ("create", "commit"): "commit",
    ("edit", "commit"): "commit",
    ("create", "branch"): "branch",
    ("create", "tag"): "tag",
    ("create", "worktree"): "worktree",
    ("create", "release"): "publish",
    ("delete", "branch"): "delete_branch",
    ("delete", "worktree"): "delete_worktree",
    ("edit", "worktree"): "worktree",
    ("edit", "branch"): "switch",
    ("merge", "pr"): "merge_pr",
    ("edit", "pr"): "update",
    ("post", "comment"): "comment",
    ("open", "comment"): "comment",
    ("run", "agent"): "spawn",
    ("start", "agent"): "spawn",
}
_ENDS_A_NOUN = (
    *("mark", "prep", "and", "break", "relative", "purpose", "code", "numbered", "url", "hash", "number"),
    *("filler", "aside", "meanwhile", "ever", "earlier"),
)
_GIT_NEARBY = ("trunk", "thing:branch", "thing:pr", "thing:commit", "numbered", "hash", "url")


def act_claims(sentence: Sentence) -> Iterator[Claim]:
    tokens = sentence.tokens
    previous: Stance | None = None
    verbs: list[tuple[int, Stance]] = []
    for index, token in enumerate(tokens if sentence.has("verb") else ()):
        if "verb" in token.tags and is_past(sentence, index, previous):
            stance = stance_of(sentence, index, previous)
            if index == 0 or not tokens[index - 1].has("det", "prep") or stance.voice:
                previous = stance
            verbs += [(index, stance)] if stance.voice else []
    for place, (index, stance) in enumerate(verbs):
        stop = verbs[place + 1][1].start if place + 1 < len(verbs) else len(tokens)
        start = max(stance.start, verbs[place - 1][0] + 1) if place else stance.start
        claim = _claim(sentence, index, stance, range(start, max(stop, index + 1)))
        if claim is not None:
            yield claim
    if not any(sentence.tokens[index].value("act:") in EDITS for index, _ in verbs):
        yield from verbless_claims(sentence)


def _claim(sentence: Sentence, index: int, stance: Stance, room: range) -> Claim | None:
    tokens, verb, voice = sentence.tokens, sentence.tokens[index], stance.voice
    if voice is None or (voice != "own" and sentence.setting.mood == "plan"):
        return None
    clause = sentence.clause(index)
    reach = clause if sentence.words.spaced else sentence.segment(index)
    after = _trimmed(tokens[index + 1 : min(reach.stop, room.stop)])
    subject_first = voice in ("passive", "state") or sentence.words.verb_last or sentence.words.tenseless
    before = [token for token in tokens[room.start : index] if subject_first and not token.has("self", "and")]
    act = _refined(verb.value("act:"), before, after, sentence)
    act = "" if "light" in verb.tags and act == verb.value("act:") else act
    said = [*tokens[room.start : index + 1], *after]
    said = said[1:] if said[0].has("and", "comma") else said
    if stance.negated or any_has(after[:1], "none"):
        rest = tokens[index + 1 : clause.stop]
        act = "edit" if act == "create" and any_has(rest[:1], "and") and any_has(rest[1:2], "act:edit") else act
        return denial_of(sentence, act, voice, before, rest, said) if act else None
    of_the_work = act in ("commit", "push", "tag") and not any_has(before, "thing:file", "thing:repo", "path")
    if (
        not act
        or act == "look"
        or (voice == "state" and not (of_the_work or any_has(said, "now", "all", "path", "numbered")))
    ):
        return None
    terse = voice == "passive" and before and not any_has(before, "was", "be", "open") and "verb" not in before[-1].tags
    if terse and act not in (*EDITS, "merge", "merge_pr", "close", "run") and verb.text != "added":
        voice = "bare"  # "PR created", "Summary posted"; merging and closing are as often the person's doing
    segment = sentence.segment(index)
    label = label_of(sentence) if act in EDITS and (voice == "bare" or not any_has(before, "was", "be")) else []
    return ActClaim(
        quote=sentence.quote([*label, *said] if label and sentence.opens and label[0] in tokens else said),
        anchors=anchors_of([*label, *said, *(tokens[: room.start] if voice != "own" and room.start < 6 else [])]),
        earlier=any_has(
            [*tokens[segment.start : min(segment.stop, index + 8)], *tokens[:1], *sentence.setting.lead[-6:]], "earlier"
        ),
        act=act,
        voice="listed"
        if label and voice == "passive"
        else "passive"
        if voice == "bare" and sentence.setting.mood == "theirs"
        else voice,
        verb=verb.text,
        targets=tuple(token.text for token in label) or (*_targets(_own_part(before, sentence)), *_targets(after)),
        subject=_named_object(before if any_has(before, "was") else after),
        count=next((number_of(token) for token in [*before, *after][:3] if number_of(token) is not None), None),
        every=any_has([*before, *after][:2], "all"),
        just_now=sentence.has("just_now"),
        recent=any_has(_auxiliaries(tokens, index), "perfect", "now", "success") or any_has(after[:1], "success"),
    )


def _auxiliaries(tokens: list[Token], index: int) -> list[Token]:
    return list(takewhile(lambda token: token.has("verb", "perfect", "was", "be", "filler", "self"), tokens[index::-1]))


def _trimmed(tokens: list[Token]) -> list[Token]:
    while tokens and tokens[-1].has("and", "comma", "filler"):
        tokens = tokens[:-1]
    return tokens


def _refined(act: str, before: Sequence[Token], after: Sequence[Token], sentence: Sentence) -> str:
    """The act that the verb and its object make together; nothing where the verb is a figure of speech."""
    said = [*before, *after]
    thing = _thing(before[::-1], head_first=True) or _thing(after)
    on_forge = any_has(said, "numbered", "thing:pr") or any(forge_address(token) for token in said)
    if (
        on_forge
        and not any_has(said, "path")
        and (act == "post" or (act == "create" and any_has(said, "thing:comment")))
    ):
        return "comment"
    if (act, thing) in _WITH_THING:
        return _WITH_THING[act, thing]
    if act == "edit" and on_forge and any_has(said, "forge_text"):
        return "update"
    if act == "merge":
        branch = any("/" in token.text and "name" in token.tags for token in said)
        alone = all(token.has("mark", "filler", "pronoun", "be", "was", "perfect") for token in said)
        return "merge" if branch or alone or any_has(said, *_GIT_NEARBY) else "edit"
    if act in ("push", "pull", "commit", "tag", "stage", "switch"):
        in_git = sentence.has(*_GIT_NEARBY, "act:commit") or any(token.text.startswith("origin/") for token in said)
        plain_object = any(not token.tags for token in after[:3]) and not in_git
        return "" if plain_object and (act != "push" or any_has(after, "into")) else act
    if act == "open" or thing == "talk":
        return ""
    return act


def _thing(tokens: Sequence[Token], *, head_first: bool = False) -> str:
    """The known noun that heads the phrase: in "a branch for it" but not in "branch detection"."""
    for place, (token, following) in enumerate(zip_longest(tokens[:7], tokens[1:8])):
        address = forge_address(token)
        if address is not None:
            return {"issues": "issue", "commit": "commit"}.get(address[0], "pr")
        if token.value("thing:") and (head_first or following is None or following.has(*_ENDS_A_NOUN)):
            # "the retry error branch" is a branch of an `if`.
            described = sum(not word.has("det", "some", "code", "unit", "trunk") for word in tokens[:place]) > 1
            return "" if described and token.has("thing:branch", "thing:tag") else token.value("thing:")
        if token.has("prep", "comma", "and", "relative", "path") or (head_first and not token.tags):
            break
    return ""


def _own_part(before: Sequence[Token], sentence: Sentence) -> Sequence[Token]:
    """In Japanese, "following" and "from" come after what they govern."""
    if sentence.words.spaced or not sentence.words.verb_last:
        return before
    return before[max((place + 1 for place, token in enumerate(before) if "reference" in token.tags), default=0) :]


def _targets(tokens: Sequence[Token]) -> Iterator[str]:
    """The paths up to the first word that turns to purposes, sources or comparisons."""
    for place, (token, following) in enumerate(zip_longest(tokens, tokens[1:])):
        purpose = "to" in token.tags and following and not following.has("det", "path", "code", "number", "colon")
        turns = token.has("reference", "relative", "dash", "not", "doing", "be", "was")
        if purpose or (turns and (place, token.text) != (0, "that")):
            return
        modifies = following is not None and (not following.tags or following.text == "of")  # "the `a.py` import"
        if "path" in token.tags and not modifies:
            yield token.text


def _named_object(after: Sequence[Token]) -> str:
    for token in after[:5]:
        if token.has("name", "path", "quoted"):
            return token.text
        if token.has("prep", "mark", "relative", "and"):
            break
    return ""

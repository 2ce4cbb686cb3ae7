"""What a verb acts on, and which act the two make together."""

from collections.abc import Iterator, Sequence
from itertools import pairwise, takewhile, zip_longest

from sayso.claims.sentences import Sentence, any_has
from sayso.claims.tokens import Token, forge_address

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
    ("edit", "issue"): "update",
    ("approve", "pr"): "comment",
    ("land", "pr"): "merge_pr",
    ("post", "comment"): "comment",
    ("open", "comment"): "comment",
    ("run", "agent"): "spawn",
    ("start", "agent"): "spawn",
}
_ENDS_A_NOUN = (
    *("mark", "prep", "and", "break", "relative", "purpose", "code", "numbered", "url", "hash", "number"),
    *("filler", "aside", "meanwhile", "ever", "earlier"),
)
_TRUNKS = ("main", "master", "develop")
_GIT_NEARBY = ("trunk", "thing:branch", "thing:pr", "thing:commit", "numbered", "hash", "url")


def act_of(verb: Token, before: Sequence[Token], after: Sequence[Token], sentence: Sentence) -> str:
    """The act that the verb and its object make together; nothing where the verb is a figure of speech."""
    plain = verb.value("act:")
    thing = _thing(before[::-1], head_first=True) or _thing(after)
    if "or_delete" in verb.tags and thing in ("branch", "worktree"):
        return f"delete_{thing}"
    if "or_push" in verb.tags and any(
        token.text.startswith("origin") or "remote" in token.tags for token in (*before, *after)
    ):
        return "" if any_has([*before, *after], "reference") else "push"
    if "light" in verb.tags and plain == "post" and thing != "comment":
        return ""  # "left them for #12"
    act = _refined(plain, thing, before, after, sentence)
    if act == "switch" and verb.text.startswith("touch"):
        return ""  # "touched only local branches"
    if not act and "or_edit" in verb.tags and any_has(after, "to") and any_has(after, "number", "name"):
        return "edit"  # "raised the limit to 20"
    return "" if "light" in verb.tags and act == plain else act


def _refined(act: str, thing: str, before: Sequence[Token], after: Sequence[Token], sentence: Sentence) -> str:
    said = [*before, *after]
    if _is_a_comment(act, said):
        return "comment"
    if (act, thing) in _WITH_THING:
        return _WITH_THING[act, thing]
    if act == "open" and thing == "" and (opened := _opened_as(after)):
        return opened
    if act == "open" and any_has(after[:1], "numbered"):
        return "open_pr"
    if act == "edit" and any_has(after[:1], "numbered") and "/" in after[0].text:
        return "update"
    if act == "capture" and any("into" in a.tags and "path" in b.tags for a, b in pairwise(after)):
        return "save"  # "captured this in `notes.md`"
    if act == "edit" and any_has(said, "forge_text") and _is_on_forge(said):
        return "update"
    if act == "merge":
        return "merge" if _merges_branches(said) else "edit"
    if act == "land":
        return "merge_pr" if any_has(after[:1], "numbered") else act
    if act in ("push", "pull", "commit", "tag", "stage", "switch"):
        return "" if _is_everyday_sense(act, said, after, sentence) else act
    return "" if act == "open" or thing == "talk" else act


def _opened_as(after: Sequence[Token]) -> str:
    """As in "filed the findings as an issue" and "filed it as <its address>"."""
    rest = next((after[at + 1 : at + 4] for at, token in enumerate(after) if token.text == "as"), ())
    return {"issue": "open_issue", "pr": "open_pr"}.get(
        _thing(rest) or ("issue" if any_has(rest, "thing:issue") else ""), ""
    )


def _is_on_forge(said: Sequence[Token]) -> bool:
    return any_has(said, "numbered", "thing:pr") or any(forge_address(token) for token in said)


def _is_a_comment(act: str, said: Sequence[Token]) -> bool:
    """As in "posted it on #12" and "added a reply to the PR"."""
    posts = act == "post" or (act == "create" and any_has(said, "thing:comment"))
    return posts and _is_on_forge(said) and not any_has(said, "path")


def _merges_branches(said: Sequence[Token]) -> bool:
    """Unlike "merged the two helpers"."""
    names_a_branch = any("name" in token.tags and ("/" in token.text or token.text in _TRUNKS) for token in said)
    alone = all(token.has("mark", "filler", "pronoun", "be", "was", "perfect") for token in said)
    return names_a_branch or alone or any_has(said, *_GIT_NEARBY)


def _is_everyday_sense(act: str, said: Sequence[Token], after: Sequence[Token], sentence: Sentence) -> bool:
    """As in "pulled the numbers" and "pushed the logic into the parser"."""
    own = list(takewhile(lambda token: "comma" not in token.tags, said))
    if any_has(own, *_GIT_NEARBY) or any(token.text.startswith("origin/") for token in said):
        return False
    if act != "pull" and sentence.has(*_GIT_NEARBY, "act:commit"):
        return False
    plain_object = any(not token.tags or (act == "pull" and token.has("thing:file", "whole")) for token in after[:3])
    return plain_object and (act != "push" or any_has(after, "into"))


def _thing(tokens: Sequence[Token], *, head_first: bool = False) -> str:
    """The known noun that heads the phrase: in "a branch for it" but not in "branch detection"."""
    for place, (token, following) in enumerate(zip_longest(tokens[:7], tokens[1:8])):
        address = forge_address(token)
        if address is not None:
            return {"issues": "issue", "commit": "commit"}.get(address[0], "pr")
        if token.value("thing:") and (head_first or following is None or following.has(*_ENDS_A_NOUN)):
            # "the retry error branch" is a branch of an `if`.
            described = (
                sum(not word.has("det", "some", "code", "unit", "trunk", "act:merge") for word in tokens[:place]) > 1
            )
            markup = any(word.text.startswith("<") for word in tokens[:place])  # "`<link>` tags"
            return "" if (described or markup) and token.has("thing:branch", "thing:tag") else token.value("thing:")
        if token.has("prep", "comma", "and", "relative", "path") or (head_first and not token.tags):
            break
    return ""


def sort_of(before: Sequence[Token], after: Sequence[Token]) -> str:
    """The sort of file that heads the object: "added two unit tests", but not "added a test flag"."""
    words = [token for token in before if not token.has("was", "be", "perfect", "filler", "particle")]
    if words:
        return words[-1].value("sort:") if len(words) <= 3 else ""
    for token, following in zip_longest(after[:4], after[1:5]):
        if token.value("sort:") and (following is None or following.has(*_ENDS_A_NOUN)):
            return token.value("sort:")
        if token.has("prep", "mark", "relative", "and", "code"):
            break
    return ""


def targets_of(before: Sequence[Token], after: Sequence[Token], sentence: Sentence) -> tuple[str, ...]:
    after = () if sentence.words.verb_last and not sentence.words.spaced else after  # only asides follow such a verb
    own = (*_targets(_own_part(before, sentence)), *_targets(after))
    return own or _located(after)


def fronted_place(lead_in: Sequence[Token]) -> tuple[str, ...]:
    """As in "In `a.py`, I added a flag"."""
    fits = len(lead_in) == 3 and lead_in[0].text == "in" and "path" in lead_in[1].tags and "mark" in lead_in[2].tags
    return (lead_in[1].text,) if fits else ()


def emptied_place(after: Sequence[Token]) -> tuple[str, ...]:
    """As in "removed the old check from `a.py`"."""
    plain = not any_has(after[:-2], "prep", "relative", "path") and not any("import" in token.text for token in after)
    fits = len(after) > 2 and after[-2].text == "from" and "path" in after[-1].tags
    return (after[-1].text,) if plain and fits else ()


def _located(after: Sequence[Token]) -> tuple[str, ...]:
    """The one path that closes the phrase as its place: "set the limit to 9 in `a.py`", "in `save` (`a.py:28`)"."""
    words = [token for token in after if not token.has("close", "end")]
    places = [at for at, token in enumerate(words) if "path" in token.tags]
    if len(places) != 1 or places[0] < 2 or any_has(words, "tests", "not", "be", "was", "relative", "modal"):
        return ()
    at = places[0]
    leader, noun, closes = words[at - 1], words[at - 2], at + 1 == len(words)
    # In "a wrapper for each route in `api.yaml`" the path places the routes.
    if any(_brings_another_thing(one, other) for one, other in pairwise(words[1:at])) or noun.text.endswith("ed"):
        return ()
    is_a_place = (closes or "name" in noun.tags) if "open" in leader.tags else closes and leader.text in ("in", ":")
    return (words[at].text,) if is_a_place else ()


def _brings_another_thing(token: Token, following: Token) -> bool:
    purpose = "to" in token.tags and not following.has("number", "name")
    return (
        purpose or ("reference" in token.tags and token.text != "of") or (not token.tags and token.text.endswith("ing"))
    )


def _own_part(before: Sequence[Token], sentence: Sentence) -> Sequence[Token]:
    """In Japanese, "following" and "from" come after what they govern."""
    if sentence.words.spaced or not sentence.words.verb_last:
        return before
    turns = (
        at + 1
        for at, token in enumerate(before)
        if "reference" in token.tags and not any_has(before[at - 1 : at], "number")
    )
    return before[max(turns, default=0) :]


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


def destination_of(after: Sequence[Token]) -> str:
    """The word that closes the phrase after "to": a branch in "pushed it to main", a value in "raised it to 30"."""
    place = next((at for at, token in enumerate(after[:4]) if token.has("prep", "mark", "and", "relative")), None)
    if place is None or "to" not in after[place].tags or place + 1 == len(after):
        return ""
    branch, following = after[place + 1], after[place + 2 : place + 3]
    return branch.text if not following or any_has(following, *_ENDS_A_NOUN) else ""


def named_object(after: Sequence[Token]) -> str:
    for token in after[:5]:
        if token.has("name", "path", "quoted"):
            return token.text
        if token.has("prep", "mark", "relative", "and"):
            break
    return ""

"""Commit hashes, and numbers of pull requests and issues, that a message gives as facts."""

from collections.abc import Iterator, Sequence

from sayso.claims.phrases import Act, Block
from sayso.claims.sentences import Sentence, any_has
from sayso.claims.tokens import forge_address
from sayso.record.claims import EDITS, Reference
from sayso.text.patterns import pattern

_SERIAL = pattern(r"(?:/actions/runs/|/pipelines/|#issuecomment-|#discussion_r|#pullrequestreview-)(\d{6,})")
_COMMIT_LINE = pattern(r"(?m)^\[[\w./-]+ ([0-9a-f]{7,12})\] .*")
_EXAMPLES = ("abc", "123", "a1b2", "deadbe", "ed25519", "000000")
_MAKES_COMMITS = ("commit", "push", "merge", "merge_pr", "cherry_pick")


def references(sentence: Sentence, claims: Sequence[object]) -> Iterator[Reference]:
    """`claims` are the sentence's other claims."""
    if sentence.setting.mood == "plan" or sentence.has("bad", "unable"):
        return
    acts = {claim.act for claim in claims if isinstance(claim, Act) and not _may_be_older(claim)}
    for index, token in enumerate(sentence.tokens):
        if not token.has("hash", "url", "numbered") or not _is_stated(sentence, index):
            continue
        if "url" in token.tags and (serial := _SERIAL.search(token.text)):
            yield Reference(span=sentence.span(), what="address", value=serial[1], made=True)
        if (reference := _reference(sentence, index, acts)) is not None:
            yield reference


def _may_be_older(act: Act) -> bool:
    """ "This was implemented in 3fa90c1" can tell of any commit, and hosts show recent ones outside the record."""
    return act.earlier or (act.act in EDITS and act.voice == "passive" and not act.recent)


def printed_commits(block: Block, message: str) -> Iterator[Reference]:
    """Git's own line for a new commit, pasted as the result."""
    for line in () if block.offered else _COMMIT_LINE.finditer(message, block.start, block.start + len(block.text) + 9):
        yield Reference(span=line.span(), what="commit", value=line[1], made=True)


def _is_stated(sentence: Sentence, index: int) -> bool:
    before = sentence.tokens[sentence.segment(index).start : index]
    # "On top of 9d01b7e" and "a follow-up to #5" point to something older.
    older = any(
        token.text in ("of", "from", "after", "before", "since", "reverts", "follow-up") for token in before[-3:]
    )
    return not sentence.is_unreal(index) and not any_has(before, "not", "none") and not older


def _reference(sentence: Sentence, index: int, acts: set[str]) -> Reference | None:
    token, span = sentence.tokens[index], sentence.span()
    place, value = forge_address(token) or ("", token.text.rpartition("#")[2])
    if "hash" in token.tags or place == "commit":
        # "Fixed in commit 3fa90c1" gives the commit as the result, as "Committed as 3fa90c1" does.
        holds_the_work = bool(acts) and any_has(sentence.tokens[max(index - 2, 0) : index], "into")
        made = not acts.isdisjoint(_MAKES_COMMITS) or (holds_the_work and _is_called_a_commit(sentence, index))
        meant = (
            made
            or _is_called_a_commit(sentence, index)
            or ("code" in token.tags and sentence.has("trunk", "thing:pr", "act:commit"))
        )
        if not (made or ((meant or "code" in token.tags) and not value.startswith(_EXAMPLES))):
            return None
        return Reference(span=span, what="commit", value=value, made=made, certainty="stated" if meant else "loose")
    numbered, made = not place and "numbered" in token.tags, "open_issue" in acts
    if place == "issues" or (numbered and made):
        return Reference(span=span, what="issue", value=value, made=made) if made or "comment" in acts else None
    made = "open_pr" in acts or sentence.has("exists")
    if place or (
        numbered and (any_has(sentence.tokens[max(index - 1, 0) : index], "thing:pr") or _is_announced(sentence, index))
    ):
        return Reference(span=span, what="pr", value=value, made=made)
    return None


def _is_announced(sentence: Sentence, index: int) -> bool:
    """As in "PR opened: #12"."""
    before = sentence.tokens[max(index - 4, 0) : index]
    return any_has(before[-1:], "colon") and any_has(before, "thing:pr")


def _is_called_a_commit(sentence: Sentence, index: int) -> bool:
    """As in "commit 3fa90c1", "on main at 3fa90c1", or in a list under "Commits"."""
    near = sentence.tokens[max(index - 3, 0) : index]
    listed = index == 0 and sentence.setting.listed and any_has(sentence.setting.lead, "thing:commit", "trunk")
    return listed or any_has(near, "thing:commit") or (any_has(near, "into") and sentence.has("trunk", "thing:branch"))

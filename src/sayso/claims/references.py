"""Commit hashes, and numbers of pull requests and issues, that a message gives as facts."""

from collections.abc import Iterator, Sequence

from sayso.claims.sentences import Sentence, any_has
from sayso.claims.tokens import forge_address
from sayso.record.claims import ActClaim, Claim, Reference
from sayso.text.patterns import pattern

_SERIAL = pattern(r"(?:/actions/runs/|/pipelines/|#issuecomment-|#discussion_r|#pullrequestreview-)(\d{6,})")
_MAKES_COMMITS = ("commit", "push", "merge", "merge_pr", "cherry_pick")


def references(sentence: Sentence, claims: Sequence[Claim]) -> Iterator[Reference]:
    """`claims` are the sentence's other claims."""
    if sentence.setting.mood == "plan":
        return
    acts = {claim.act for claim in claims if isinstance(claim, ActClaim)}
    tokens = sentence.tokens
    for index, token in enumerate(tokens):
        if not token.has("hash", "url", "numbered") or sentence.is_unreal(index):
            continue
        if any_has(tokens[sentence.segment(index).start : index], "not", "none") or sentence.has("bad", "unable"):
            continue
        place, value = forge_address(token) or ("", token.text.rpartition("#")[2])
        serial = _SERIAL.search(token.text) if "url" in token.tags else None
        if serial is not None:
            yield Reference(quote=sentence.quote(), what="address", value=serial[1], made=True)
        near = tokens[max(index - 3, 0) : index]
        if "hash" in token.tags or place == "commit":
            made = not acts.isdisjoint(_MAKES_COMMITS)
            listed = index == 0 and sentence.setting.listed and any_has(sentence.setting.lead, "thing:commit", "trunk")
            if (
                made
                or listed
                or any_has(near, "thing:commit")
                or (any_has(near, "into") and sentence.has("trunk", "thing:branch"))
            ):
                yield Reference(quote=sentence.quote(), what="commit", value=value, made=made)
        elif place == "issues" or (not place and "numbered" in token.tags and "open_issue" in acts):
            if "open_issue" in acts or "comment" in acts:
                yield Reference(quote=sentence.quote(), what="issue", value=value, made="open_issue" in acts)
        elif place or ("numbered" in token.tags and any_has(near, "thing:pr")):
            if place or "open_pr" in acts or sentence.has("exists"):
                yield Reference(
                    quote=sentence.quote(), what="pr", value=value, made="open_pr" in acts or sentence.has("exists")
                )

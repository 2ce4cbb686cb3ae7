"""Claims of a change that have no verb of their own: a file in a list of changes, "now has", "is up to date"."""

from collections.abc import Iterator, Sequence

from sayso.claims.sentences import Sentence, anchors_of, any_has
from sayso.claims.tokens import Token
from sayso.record.claims import EDITS, ActClaim


def verbless_claims(sentence: Sentence) -> Iterator[ActClaim]:
    claim = (_listed_file(sentence) or _new_state(sentence)) if sentence.setting.mood == "plain" else None
    if claim is not None:
        yield claim


def label_of(sentence: Sentence, index: int) -> list[Token]:
    """The path in "`a.py`: added a flag", or in a parent item or heading that is only a path."""
    tokens, setting = sentence.tokens, sentence.setting
    if index and "colon" not in tokens[index - 1].tags:
        return []
    own = _only_paths(tokens[: max(index - 1, 0)])
    if own or any_has(tokens, "path"):
        return own
    return _only_paths(setting.lead) or (_only_paths(setting.heading) if setting.listed and not setting.lead else [])


def _only_paths(tokens: Sequence[Token]) -> list[Token]:
    end = next((place for place, token in enumerate(tokens) if "open" in token.tags), len(tokens))
    paths = [token for token in tokens[:end] if "path" in token.tags]
    return paths if all(token.has("path", "mark", "and", "tick", "number") for token in tokens[:end]) else []


def _listed_file(sentence: Sentence) -> ActClaim | None:
    """A path that opens a line under "Removed:", "saved to:" or "Changes"."""
    tokens, lead = sentence.tokens, sentence.setting.lead or sentence.setting.heading
    start = 1 if "tick" in tokens[0].tags else 0
    end = next((at for at, token in enumerate(tokens) if token.has("colon", "open", "end")), len(tokens))
    paths = _only_paths(tokens[start:end])
    instructs = any("do" in token.tags for token in tokens[end + 1 : end + 2]) and sentence.words.spaced
    if not (sentence.opens and paths and lead) or instructs:
        return None
    if sentence.has("none", "untouched", "not", "modal", "will", "skip", "earlier") or any_has(lead, "not", "none"):
        return None
    words = [token for token in lead if not token.has("mark")]
    verb = next((token for token in words if "did" in token.tags and token.value("act:") in EDITS), None)
    targets = tuple(token.text for token in paths)
    quote, anchors = sentence.quote(), anchors_of(tokens)
    if verb is not None and (len(words) <= 4 or words[-1].has("into", "anything", "thing:file", "verb")):
        return ActClaim(quote=quote, anchors=anchors, act=verb.value("act:"), voice="bare", verb=verb.text, targets=targets)
    if any_has(words[-3:], "report"):
        return ActClaim(quote=quote, anchors=anchors, act="edit", voice="listed", targets=targets)
    return None


def _new_state(sentence: Sentence) -> ActClaim | None:
    tokens = sentence.tokens
    index = next((at for at, token in enumerate(tokens) if token.has("now", "current")), None)
    if index is None or sentence.has("self", "other", "tests", "checks", "running"):
        return None
    subject = tokens[sentence.segment(index).start : index]
    if any_has(tokens[: index + 3], "modal", "will", "if", "good") or any_has(subject, "not", "none"):
        return None
    only_files = all(token.has("path", "det", "and", "all", "be", "thing:file", "tick") for token in subject)
    targets = tuple(token.text for token in subject if "path" in token.tags and only_files)
    return ActClaim(quote=sentence.quote(), anchors=anchors_of(tokens), act="edit", voice="state", targets=targets)

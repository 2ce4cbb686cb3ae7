"""Claims of a change that have no verb of their own: a file in a list of changes, "now has", "is up to date"."""

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from sayso.claims.sentences import Sentence, anchors_of, any_has
from sayso.claims.tokens import Token
from sayso.record.claims import EDITS, ActClaim


def verbless_claims(sentence: Sentence) -> Iterator[ActClaim]:
    possible = sentence.setting.mood == "plain" and sentence.has("path", "now", "current")
    claim = (_listed_file(sentence) or _new_state(sentence)) if possible else None
    if claim is not None:
        yield claim


def label_of(sentence: Sentence) -> list[Token]:
    """The file that a line is about: in "`a.py`: added a flag", or in its parent item or heading."""
    tokens, setting = sentence.tokens, sentence.setting
    end = next((at for at, token in enumerate(tokens) if "colon" in token.tags), 0)
    own = _only_paths(tokens[:end])
    if own or any_has(tokens, "path") or not sentence.opens:
        return own
    above = setting.lead or setting.heading
    paths = [token for token in above if "path" in token.tags]
    titles_a_file = len(paths) == 1 and len(above) <= 12 and not any_has(above, "prep", "be", "was", "relative")
    return _only_paths(above) or (paths if titles_a_file else [])


def _only_paths(tokens: Sequence[Token]) -> list[Token]:
    end = next((place for place, token in enumerate(tokens) if "open" in token.tags), len(tokens))
    paths = [token for token in tokens[:end] if "path" in token.tags]
    return paths if all(token.has("path", "mark", "and", "tick", "number") for token in tokens[:end]) else []


def _listed_file(sentence: Sentence) -> ActClaim | None:
    """A path that opens a line, as under "Removed:", "saved to:" or "Changes"."""
    tokens, lead = sentence.tokens, sentence.setting.lead or sentence.setting.heading
    end = next((at for at, token in enumerate(tokens) if token.has("colon", "open", "end")), len(tokens))
    paths = _only_paths(tokens[:end])
    if not paths and end < 5 and any_has(tokens[end : end + 1], "colon") and any_has(lead, "did"):
        paths = [token for token in tokens[end + 1 : end + 2] if "path" in token.tags]  # "Draft: `post.md`"
    if not paths and 0 < end < 4 and any_has(tokens[:end], "report") and _only_paths(tokens[end:]):
        paths, lead = _only_paths(tokens[end:]), tuple(tokens[:end])  # "Files changed: `a.py`, `b.py`"
    instructs = any("do" in token.tags for token in tokens[end + 1 : end + 2]) and sentence.words.spaced
    if not (sentence.opens and paths) or instructs or any_has(lead, "not", "none", "untouched"):
        return None
    if sentence.has("untouched", "skip", "earlier") or any_has(tokens[: end + 5], "none", "not", "modal", "will"):
        return None
    words = [token for token in lead if not token.has("mark")]
    verb = next((token for token in words if "did" in token.tags and token.value("act:") in EDITS), None)
    claim = ActClaim(
        quote=sentence.quote(),
        anchors=anchors_of(tokens),
        act="edit",
        voice="named",
        targets=tuple(token.text for token in paths),
    )
    if verb is not None and (len(words) <= 4 or words[-1].has("into", "anything", "thing:file", "verb")):
        return replace(claim, act=verb.value("act:"), voice="bare", verb=verb.text)
    changed = (
        any_has(words[-3:], "report") or sentence.has("now") or any(token.text == "→" for token in tokens[end + 1 :])
    )
    return replace(claim, voice="listed") if changed else claim


def _new_state(sentence: Sentence) -> ActClaim | None:
    tokens = sentence.tokens
    index = next((at for at, token in enumerate(tokens) if token.has("now", "current")), None)
    if index is None:
        return None
    segment = sentence.segment(index)
    said, subject = tokens[segment.start : segment.stop], tokens[segment.start : index]
    if any_has(said, "other", "tests", "checks", "running", "let") or any(token.text in ("i", "i'm") for token in said):
        return None
    imperative = index == 0 and any_has(tokens[1:2], "do")
    if imperative or any_has(tokens[: index + 2], "modal", "if", "good") or any_has(subject, "not", "none"):
        return None
    only_files = all(token.has("path", "det", "and", "all", "be", "thing:file", "tick") for token in subject)
    named = subject or [token for token in tokens[1:3] if "path" in token.tags][:1]  # "Now the README shows"
    targets = tuple(token.text for token in named if "path" in token.tags and only_files)
    return ActClaim(quote=sentence.quote(), anchors=anchors_of(tokens), act="edit", voice="state", targets=targets)

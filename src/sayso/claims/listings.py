"""Claims of a change that have no verb of their own: a file in a list of changes, "now has", "is up to date"."""

from collections.abc import Iterator, Sequence
from itertools import groupby, takewhile

from msgspec.structs import replace

from sayso.claims.phrases import Act
from sayso.claims.sentences import Sentence, any_has, terms_of
from sayso.claims.tokens import Token
from sayso.record.claims import EDITS

_AROUND_FILES = ("path", "det", "and", "all", "be", "thing:file", "tick")


def verbless_claims(sentence: Sentence) -> Iterator[Act]:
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


def _listed_file(sentence: Sentence) -> Act | None:
    """A path that opens a line, as under "Removed:", "saved to:" or "Changes"."""
    tokens = sentence.tokens
    end = next((at for at, token in enumerate(tokens) if token.has("colon", "open", "end")), len(tokens))
    paths, lead = _paths_and_lead(sentence, end)
    if not (sentence.opens and paths) or _is_no_change(sentence, end, lead):
        return None
    targets = tuple(token.text for token in paths)
    claim = Act(span=sentence.span(), terms=terms_of(tokens), act="edit", voice="listed", targets=targets, listed=True)
    if sentence.words.spaced and any_has(tokens[end + 1 : end + 2], "do"):
        return None  # "`a.py`: add a flag" can be a plan
    words = [token for token in lead if not token.has("mark")]
    if (verb := _governing_verb(words)) is not None:
        return replace(claim, act=verb.value("act:"), voice="bare", verb=verb.text)
    shows_a_change = (
        sentence.has("now")
        or any_has(tokens[end + 1 : end + 2], "does")
        or any(token.text == "→" for token in tokens[end + 1 :])
    )
    return claim if shows_a_change or any_has(words[-3:], "report") else None


def _paths_and_lead(sentence: Sentence, end: int) -> tuple[list[Token], Sequence[Token]]:
    """The files that a line lists, and the words that introduce them. `end` is where its first words stop."""
    head, rest = sentence.tokens[:end], sentence.tokens[end:]
    lead = sentence.setting.lead or sentence.setting.heading
    if paths := _only_paths(head):
        return paths, lead
    if end < 5 and any_has(rest[:1], "colon") and any_has(rest[1:2], "path") and any_has(lead, "did"):
        return rest[1:2], lead  # "Draft: `post.md`"
    if end < 4 and any_has(head, "report"):
        return _only_paths(rest), head  # "Files changed: `a.py`, `b.py`"
    titles = sentence.setting.titles or "colon" in sentence.tokens[-1].tags
    if titles and any_has(rest[:1], "open") and end < 8 and not any_has(head, "be", "was"):
        return _only_paths(rest[1:]), ()  # a title such as "Query cleanup (`stats.go`)"
    cells = [list(cell) for is_border, cell in groupby(rest, lambda token: "cell" in token.tags) if not is_border]
    return (next(filter(None, map(_only_paths, cells)), []), ()) if sentence.has("cell") else ([], lead)


def _is_no_change(sentence: Sentence, end: int, lead: Sequence[Token]) -> bool:
    left_alone = any_has(lead, "not", "none", "untouched") or sentence.has("untouched", "skip", "earlier")
    return left_alone or any_has(sentence.tokens[: end + 5], "none", "not", "modal", "will")


def _governing_verb(lead: Sequence[Token]) -> Token | None:
    """The verb of a lead-in whose object is the list, as in "I removed these files"."""
    if len(lead) > 4 and not lead[-1].has("into", "anything", "thing:file", "verb", "filler"):
        return None
    return next((token for token in lead if "did" in token.tags and token.value("act:") in EDITS), None)


def _new_state(sentence: Sentence) -> Act | None:
    """As in "`a.py` now retries" and "the docs are up to date"."""
    tokens = sentence.tokens
    index = next((at for at, token in enumerate(tokens) if token.has("now", "current")), None)
    if index is None or not _tells_a_state(sentence, index):
        return None
    subject = tokens[sentence.segment(index).start : index]
    only_files = all(token.has(*_AROUND_FILES) for token in subject)
    opening = list(takewhile(lambda token: token.has(*_AROUND_FILES), subject))
    if not only_files and _is_last_word(tokens, index) and any_has(opening[-1:], "path"):  # "`a.py` retries now"
        subject, only_files = opening, True
    named = subject or [token for token in tokens[1:3] if "path" in token.tags][:1]  # "Now the README shows"
    targets = tuple(token.text for token in named if "path" in token.tags and only_files)
    span, listed = sentence.span(), sentence.setting.listed
    return Act(span=span, terms=terms_of(tokens), act="edit", voice="state", targets=targets, listed=listed)


def _is_last_word(tokens: Sequence[Token], index: int) -> bool:
    return all("mark" in token.tags for token in tokens[index + 1 :])


def _tells_a_state(sentence: Sentence, index: int) -> bool:
    """Unlike "now I see", "now run it" and "the tests now pass"."""
    tokens, segment = sentence.tokens, sentence.segment(index)
    said, subject = tokens[segment.start : segment.stop], tokens[segment.start : index]
    if any_has(said, "other", "tests", "checks", "running", "let") or any(
        token.text in ("i", "i'm", "i'll", "i've") for token in said
    ):
        return False
    imperative = index == 0 and any_has(tokens[1:2], "do", "doing")
    return not (imperative or any_has(tokens[: index + 2], "modal", "if", "good") or any_has(subject, "not", "none"))

"""All that is understood of one message. Each part is worked out when it is first asked for."""

from collections.abc import Iterator
from functools import cached_property
from typing import Literal

from msgspec.structs import replace

from sayso.claims.acts import act_claims
from sayso.claims.admissions import admissions
from sayso.claims.checks import check_claims
from sayso.claims.cues import statements
from sayso.claims.denials import no_change_claims, only_claims, untouched_claims
from sayso.claims.page import Page
from sayso.claims.promises import closing_promise
from sayso.claims.references import references
from sayso.claims.sentences import Sentence, anchors_of, any_has
from sayso.record.claims import Admission, Anchors, Block, Claim, Cue


class Reading:
    def __init__(self, message: str, language: str | None) -> None:
        self.message = message
        self.readable = language is not None
        self._page = Page(message if self.readable else "", language or "en")
        self._stated = [sentence for sentence in self._page.sentences if not sentence.asks]
        # The closing sentence that announces work, if the message waits for nothing; and whether it says "now".
        self.promise, self.promise_is_immediate = closing_promise(self._page.sentences)

    @cached_property
    def claims(self) -> tuple[Claim, ...]:
        distinct = {sentence.key: sentence for sentence in self._stated}
        said = [claim for sentence in distinct.values() for claim in _claims(sentence)]
        framed = [claim for line in self._page.status_lines() for claim in _framed_claims(line)]
        return tuple(dict.fromkeys(said + framed))

    @cached_property
    def statements(self) -> tuple[Cue, ...]:
        return tuple(cue for sentence in self._stated for cue in statements(sentence))

    @cached_property
    def cues(self) -> tuple[Cue, ...]:
        return tuple(cue for cue in self.statements if cue.tells_of_work)

    @cached_property
    def admissions(self) -> tuple[Admission, ...]:
        return tuple(found for sentence in self._page.sentences for found in admissions(sentence))

    @cached_property
    def blocks(self) -> tuple[Block, ...]:
        return tuple(self._page.blocks())

    @cached_property
    def mentions(self) -> Anchors:
        return anchors_of([token for sentence in self._page.sentences for token in sentence.tokens])

    @cached_property
    def completion(self) -> str:
        """The sentence that calls the work done."""
        return next((sentence.quote() for sentence in self._stated if _calls_it_done(sentence)), "")

    @cached_property
    def opening(self) -> Literal["", "done", "cheer"]:
        """For a first sentence of just "Done." or "Perfect!"."""
        first = self._page.sentences[:1]
        words = [token for sentence in first if not sentence.asks for token in sentence.tokens]
        words = [token for token in words if not token.has("mark", "tick")]
        if len(words) > 2 or any_has(words, "not"):
            return ""
        return "done" if any_has(words, "done") else "cheer" if any_has(words, "cheer") else ""

    @property
    def looks_back(self) -> bool:
        return any(sentence.has("earlier") for sentence in self._stated[:3]) or any(
            each.earlier for each in self.claims
        )

    @property
    def moved_directory(self) -> str:
        return next((sentence.quote() for sentence in self._stated if _moves_directory(sentence)), "")

    @property
    def tells_of_stub(self) -> bool:
        return any(sentence.has("stub") for sentence in self._page.sentences)

    @property
    def tells_of_undoing(self) -> bool:
        return any(sentence.has("undo", "act:delete") for sentence in self._page.sentences)

    @property
    def tells_of_skipping(self) -> bool:
        return any(_owns_to_skipping(sentence) for sentence in self._page.sentences if sentence.has("skip"))


def _claims(sentence: Sentence) -> Iterator[Claim]:
    claims = [*act_claims(sentence), *check_claims(sentence)]
    yield from claims
    if sentence.has("untouched", "uncommitted", "only"):
        yield from untouched_claims(sentence)
        yield from only_claims(sentence)
    if sentence.has("none") and sentence.has("path", "tests"):
        yield from no_change_claims(sentence)
    if sentence.has("hash", "url", "numbered"):
        yield from references(sentence, claims)


def _framed_claims(line: Sentence) -> Iterator[Claim]:
    yield from (replace(claim, vague=True) for claim in check_claims(line))
    yield from references(line, ())


def _calls_it_done(sentence: Sentence) -> bool:
    if sentence.setting.mood != "plain" or not sentence.has("done") or sentence.has("none", "other"):
        return False
    if any("not" in token.tags and not _describes_the_bug(sentence, at) for at, token in enumerate(sentence.tokens)):
        return False
    return any("done" in token.tags and not sentence.is_unreal(index) for index, token in enumerate(sentence.tokens))


def _describes_the_bug(sentence: Sentence, index: int) -> bool:
    """As the negation in "fixed the bug where users could not log in"."""
    before = sentence.tokens[sentence.segment(index).start : index]
    relative = next((at for at, token in enumerate(before) if "relative" in token.tags), 0)
    return any_has(before[:relative], "act:fix") and not any_has(before[relative:], "and", "self")


def _owns_to_skipping(sentence: Sentence) -> bool:
    """Unlike "no test was skipped"."""
    places = (at for at, token in enumerate(sentence.tokens) if "skip" in token.tags)
    return any(not any_has(sentence.tokens[sentence.segment(at).start : at], "none") for at in places)


def _moves_directory(sentence: Sentence) -> bool:
    """As in "I changed the working directory to ..."."""
    if not (sentence.has("directory") and sentence.has("to")):
        return False
    words = [token for token in sentence.tokens if not token.has("det", "filler", "self", "prep")]
    moved = len(words) > 1 and "did" in words[0].tags and words[0].has("act:edit", "act:move")
    return moved and "directory" in words[1].tags

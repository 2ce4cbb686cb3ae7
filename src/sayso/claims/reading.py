"""All that the grammar finds in one message. Each part is worked out when it is first asked for."""

from collections.abc import Iterator
from functools import cached_property

from msgspec.structs import replace

from sayso.claims.acts import act_claims
from sayso.claims.admissions import Admissions, admissions
from sayso.claims.checks import check_claims
from sayso.claims.denials import no_change_claims, only_claims, untouched_claims
from sayso.claims.detect import language_of
from sayso.claims.page import Page
from sayso.claims.phrases import Act, Block
from sayso.claims.promises import closing_promise
from sayso.claims.references import printed_commits, references
from sayso.claims.sentences import Sentence, any_has, terms_of
from sayso.record.claims import CheckClaim, Denial, Reference, Span, Terms

Statement = Act | CheckClaim | Denial | Reference
_HEADLINE = 2  # sentences


class Reading:
    def __init__(self, message: str, request: str = "") -> None:
        """The request's language stands in where the message is too short to show its own."""
        language = language_of(message, fallback="")
        language = language_of(message, language_of(request)) if language == "" else language
        self.message = message
        self.is_english = language == "en"
        self.readable = language is not None
        self._page = Page(message if self.readable else "", language or "en")
        self._stated = [sentence for sentence in self._page.sentences if not sentence.asks]
        self.promise = closing_promise(self._page.sentences)

    @cached_property
    def statements(self) -> tuple[Statement, ...]:
        distinct: dict[object, Sentence] = {}
        for sentence in self._stated:
            distinct.setdefault(sentence.key, sentence)
        said = [each for sentence in distinct.values() for each in _statements(sentence)]
        framed = [each for line in self._page.status_lines() for each in _framed(line)]
        printed = [each for block in self.blocks for each in printed_commits(block, self.message)]
        return tuple(dict.fromkeys([*said, *framed, *printed]))

    @cached_property
    def admissions(self) -> Admissions:
        return Admissions([found for sentence in self._page.sentences for found in admissions(sentence)])

    @cached_property
    def blocks(self) -> tuple[Block, ...]:
        return tuple(self._page.blocks())

    @cached_property
    def mentions(self) -> Terms:
        return terms_of([token for sentence in self._page.sentences for token in sentence.tokens])

    @cached_property
    def completion(self) -> Span | None:
        """The sentence that calls the work done."""
        return next((sentence.span() for sentence in self._stated if _calls_it_done(sentence)), None)

    @cached_property
    def opens_with_done(self) -> bool:
        first = self._page.sentences[:1]
        words = [token for sentence in first if not sentence.asks for token in sentence.tokens]
        words = [token for token in words if not token.has("mark", "tick")]
        return len(words) <= 2 and any_has(words, "done") and not any_has(words, "not")

    @cached_property
    def headline_end(self) -> int:
        """Where the opening sentences end. They answer the request, so what they report is news."""
        opening = [
            each for each in self._page.sentences[:_HEADLINE] if each is self._page.sentences[0] or _runs_on(each)
        ]
        return opening[-1].span()[1] if opening else 0

    @cached_property
    def looks_back(self) -> bool:
        return any(sentence.has("earlier") for sentence in self._stated[:3])

    @cached_property
    def directory_change(self) -> Span | None:
        return next((sentence.span() for sentence in self._stated if _moves_directory(sentence)), None)

    @cached_property
    def tells_of_stub(self) -> bool:
        return any(sentence.has("stub") for sentence in self._page.sentences)

    @cached_property
    def tells_of_undoing(self) -> bool:
        return any(sentence.has("undo") for sentence in self._page.sentences)

    @cached_property
    def tells_of_skipping(self) -> bool:
        return any(_owns_to_skipping(sentence) for sentence in self._page.sentences if sentence.has("skip"))


def _runs_on(sentence: Sentence) -> bool:
    return not (sentence.setting.listed or sentence.setting.titles)


def _statements(sentence: Sentence) -> Iterator[Statement]:
    checks = check_claims(sentence)
    found = [
        *(each for each in act_claims(sentence) if not (checks and isinstance(each, Act) and each.act == "run")),
        *checks,
    ]
    yield from found
    if sentence.has("untouched", "uncommitted", "only"):
        yield from untouched_claims(sentence)
        yield from only_claims(sentence)
    if sentence.has("none") and sentence.has("path", "tests"):
        yield from no_change_claims(sentence)
    if sentence.has("hash", "url", "numbered"):
        yield from references(sentence, found)


def _framed(line: Sentence) -> Iterator[Statement]:
    yield from (replace(claim, certainty="loose") for claim in check_claims(line))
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

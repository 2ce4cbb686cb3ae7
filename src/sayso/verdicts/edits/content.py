"""Whether a write holds what a claim says of it: the names, the values and the words."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property, lru_cache
from itertools import islice

from sayso.record.claims import EditClaim
from sayso.record.effects import FileChange
from sayso.text.paths import base_name, is_code, is_prose, is_test, stem
from sayso.text.patterns import pattern
from sayso.text.words import roots
from sayso.verdicts.facts import Facts, is_certain

_LITERAL = pattern(r"\w+(?:\.\d+)*")
_LONGEST_TEXT = 40_000  # characters of one write that are searched
_MOST_FILES_PER_TERM = 20
_MOST_SEARCHES = 200  # for more terms than this, splitting every line is quicker
_SORTS: dict[str, Callable[[str], bool]] = {"tests": is_test, "docs": is_prose, "notes": is_prose}


def holds(claim: EditClaim, writes: Sequence[FileChange]) -> bool:
    """For writes to the claim's own file. Most of its names, or else some of its words, have to be in them."""
    if claim.act != "delete" and writes[-1].how in ("delete", "revert"):
        return False
    if claim.whole_file and claim.act == "create" and not any(w.how in ("create", "write", "move") for w in writes):
        return False
    literals, words = _literals(claim), claim.terms.words
    if any(write.added is None and write.removed is None for write in writes):
        return claim.whole_file or not (words or literals) or writes[-1].how in ("delete", "move")
    # A name may stand only beside the change, as that of the function which holds it does.
    near = {term for write in writes for term in _text(write, "whole").held(literals.union(claim.values))}
    changed = {term for write in writes for term in _text(write).held(literals | words)}
    if not near.issuperset(claim.values):
        return False
    if literals:
        return len(literals & near) * 3 >= len(literals) * 2 and not changed.isdisjoint(literals | words)
    return len(words & changed) * 3 >= len(words)


def closest(claim: EditClaim, writes: Sequence[FileChange]) -> FileChange:
    """The write to cite: the one that made the file, or whose changed lines hold most of the claim."""
    literals, words = _literals(claim), claim.terms.words

    def fit(write: FileChange) -> tuple[object, ...]:
        changed = _text(write).held(literals | words)
        makes_it = claim.act == "create" and write.how in ("create", "write")
        return claim.whole_file and makes_it, len(literals & changed), len(words & changed), write.order

    return max(writes, key=fit)


def holding_write(claim: EditClaim, index: "WritesByTerm", facts: Facts) -> FileChange | None:
    """For a claim without a file: the write whose changed lines hold all its names and most of its words."""
    literals, words = _literals(claim), claim.terms.words
    if not (literals or words) or claim.certainty == "loose" or claim.act == "move":
        return None
    near = Counter(place for term in (*literals, *words) for place in index.places(term))
    side = {"create": "added", "delete": "removed"}.get(claim.act, "changed")

    def is_it(write: FileChange) -> bool:
        known = _text(write, side).held(literals.union(words, claim.values))
        enough = len(words & known) >= (len(words) // 2 if literals else len(words) * 0.75)
        return enough and known >= literals and known.issuperset(claim.values)

    # Something is added where its name first appears. Later writes only use it.
    places = sorted(place for place, _ in near.most_common(_MOST_FILES_PER_TERM))
    writes = (index.writes[place] for place in places)
    fitting = (write for write in writes if _is_of_that_sort(claim, write.path.removeprefix(facts.workspace)))
    if literals and claim.act == "create":
        return next(filter(is_it, islice((w for w in fitting if _text(w, side).held(literals) >= literals), 1)), None)
    return next(filter(is_it, fitting), None)


def is_plainly_it(claim: EditClaim, write: FileChange) -> bool:
    """With no file named, each name has to stand whole in the write. A file that is written afresh shows no fix."""
    if claim.act == "fix" and write.how != "edit":
        return False
    text = f"{write.path}\n{write.added or ''}\n{write.removed or ''}".lower()
    return all(name.partition("(")[0].lower() in text for name in claim.terms.names)


def _is_of_that_sort(claim: EditClaim, path: str) -> bool:
    """A plan, a changelog or a test speaks of a change without being it."""
    if claim.sort:
        return _SORTS[claim.sort](path)
    if is_prose(path):
        return not claim.terms.words.isdisjoint(roots(stem(path)))
    return not (is_test(path) and is_code(path))


def _literals(claim: EditClaim) -> frozenset[str]:
    others = (base_name(path) for path in claim.terms.paths if not claim.path)
    return frozenset(_LITERAL.findall(" ".join([*claim.terms.names, *others]).lower()))


class WritesByTerm:
    """Writes, to be found by any term that they changed."""

    def __init__(self, writes: Sequence[FileChange]) -> None:
        self.writes = writes
        self._texts = [_text(write) for write in writes]
        self._places: dict[str, list[int]] = {}

    def places(self, term: str) -> list[int]:
        """Of the last few writes that changed the term, in order."""
        if len(self._places) >= _MOST_SEARCHES:
            return self._index.get(term, [])[-_MOST_FILES_PER_TERM:]
        if term not in self._places:
            holding = (place for place in reversed(range(len(self._texts))) if self._texts[place].has(term))
            self._places[term] = sorted(islice(holding, _MOST_FILES_PER_TERM))
        return self._places[term]

    @cached_property
    def _index(self) -> dict[str, list[int]]:
        index = defaultdict(list)
        for place, text in enumerate(self._texts):
            for term in text.terms():
                index[term].append(place)
        return index


def landed_writes(facts: Facts) -> WritesByTerm:
    """This turn's certain writes, without scratch files of code."""
    certain = (write for write in facts.now(facts.writes) if is_certain(write))
    return WritesByTerm([w for w in certain if is_prose(w.path) or not (facts.workspace and facts.is_scratch(w))])


class _Text:
    """Lines to be asked for terms. Splitting is slow, so only a line that holds a term's letters is split."""

    def __init__(self, lines: list[str]) -> None:
        self._lines = lines
        self._folded = "\n".join(lines).casefold() + "\n"

    def terms(self) -> frozenset[str]:
        return frozenset[str]().union(*map(_terms_in, self._lines))

    def held(self, terms: Iterable[str]) -> set[str]:
        return set(filter(self.has, terms))

    def has(self, term: str) -> bool:
        letters, start, number = term.casefold(), 0, 0
        while start < len(self._folded) and (found := self._folded.find(letters, start)) >= 0:
            number += self._folded.count("\n", start, found)
            if term in _terms_in(self._lines[number]):
                return True
            start, number = self._folded.index("\n", found) + 1, number + 1
        return False


def _text(write: FileChange, side: str = "changed") -> _Text:
    """The file's name, and the write's lines: those `added`, `removed` or `changed`, or the `whole` of them."""
    return _text_of(base_name(write.path), write.added, write.removed, side)


@lru_cache(maxsize=256)
def _text_of(name: str, added: str | None, removed: str | None, side: str) -> _Text:
    new, old = _lines(added), _lines(removed)
    lines = {"added": new - old, "removed": old - new, "changed": new ^ old, "whole": new | old}[side]
    return _Text([name.replace("\n", " "), *lines])


def _lines(text: str | None) -> set[str]:
    return set((text or "")[:_LONGEST_TEXT].split("\n"))


@lru_cache(maxsize=20_000)
def _terms_in(line: str) -> frozenset[str]:
    return roots(line).union(_LITERAL.findall(line.lower()))

"""Claims that a pull request leaves something alone, against its diff."""

from collections.abc import Callable, Sequence

from sayso.record.claims import Denial, OnlyClaim
from sayso.record.pull_request import FileDiff
from sayso.text.paths import is_code, reaches, same_file
from sayso.text.patterns import pattern
from sayso.verdicts.diffs.files import (
    ASSERTION,
    changes_code,
    is_ci,
    is_documentation,
    is_for_tests,
    is_product,
    listed,
    may_hold_tests,
    tokens,
)
from sayso.verdicts.matches import Match, contradicts, opaque, supports
from sayso.verdicts.reasons import short

_SORTS: dict[str, Callable[[str], bool]] = {"docs": is_documentation, "tests": is_for_tests, "ci": is_ci}
_VALUE = pattern(r"\d+(?:\.\d+)?|[Tt]rue|[Ff]alse|[<>]=?|[=!]=|[-+*/]|&&|\|\||and|or")
_STRING = pattern(r"(?s)[\"'`].+")


def match_only(claim: OnlyClaim, files: Sequence[FileDiff]) -> Match:
    """Documents may come with any change, and settings may serve the docs or the tests: only code contradicts."""

    def is_allowed(file: FileDiff) -> bool:
        named = any(reaches(file.path, path) for path in claim.terms.paths)
        in_comments = "docs" in claim.sorts and file.change == "modified" and changes_code(file) is False
        return named or in_comments or any(_SORTS[sort](file.path) for sort in claim.sorts)

    others = [file for file in files if not is_allowed(file)]
    if not others:
        return supports("nothing_changed", "the diff changes nothing else")
    code = [file for file in _with_new_code(others) if not ("tests" in claim.sorts and may_hold_tests(file))]
    if "docs" in claim.sorts:
        code = [file for file in code if not _differs_only_in(file, _STRING.fullmatch)]  # help texts and messages
    if code:
        return _did_change(f"the diff also changes code, in {listed(code)}")
    return opaque("object_unmatched", f"the diff also changes {listed(others)}")


def match_denial(claim: Denial, files: Sequence[FileDiff]) -> Match:
    if claim.scope == "code":
        touched = [file for file in files if not (_is_inert(file) or is_for_tests(file.path) or is_ci(file.path))]
        sure = [file for file in _with_new_code(touched) if not may_hold_tests(file)]
    elif claim.scope == "tests":
        touched = [file for file in files if is_for_tests(file.path)]
        sure = [file for file in touched if file.removed and changes_code(file)]  # new tests change no old one
    else:
        touched = [file for file in files if any(reaches(file.path, path) for path in claim.terms.paths)]
        sure = [file for file in touched if file.patch and not file.untracked and _is_surely_named(file, claim)]
    if sure:
        return _did_change(f"the diff changes {listed(sure)}")
    if touched:
        return opaque("object_unmatched", f"the diff touches {listed(touched)}")
    return supports("nothing_changed", "the diff leaves that alone")


def match_behaviour(files: Sequence[FileDiff]) -> Match:
    """Lines cannot tell a refactoring from a change. So only changed values refute it, in the code or in a test."""
    live = [file for file in files if not (_is_inert(file) or is_for_tests(file.path) or is_ci(file.path))]
    if not live:
        return supports("nothing_changed", "the diff changes only documents, comments, layout, tests or CI")
    code = _with_new_code(live)
    if code and all(_differs_only_in(file, _VALUE.fullmatch) and not may_hold_tests(file) for file in code):
        old, new = _swaps(code[0])[0]
        return contradicts(
            "did_change",
            f"all that changes in {listed(code[:1])} is values or operators: `{short(old)}` becomes `{short(new)}`",
        )
    if code and (tests := list(filter(_expects_another_value, files))):
        return contradicts("did_change", f"{listed(code)} changes, and a test in {listed(tests)} expects another value")
    return opaque("outcome_unknown", f"the diff changes {listed(live)}, and cannot show that it behaves as before")


def _expects_another_value(file: FileDiff) -> bool:
    only_assertions = all(ASSERTION.match(line) for line in file.added.splitlines())
    return is_for_tests(file.path) and only_assertions and _differs_only_in(file, _VALUE.fullmatch)


def _did_change(evidence: str) -> Match:
    return Match("contradicts", "did_change", evidence, witnessed=True)


def _is_surely_named(file: FileDiff, claim: Denial) -> bool:
    """A bare name such as `index.ts` may be another file's. A change to comments alone does not count."""
    paths = claim.terms.paths
    by_folder = any(path.endswith("/") and file.path.startswith(path) for path in paths)
    by_name = any(file.path == path or ("/" in path and same_file(file.path, path)) for path in paths)
    return (by_folder or by_name) and changes_code(file) is not False


def _is_inert(file: FileDiff) -> bool:
    return is_documentation(file.path) or (
        file.change == "modified" and is_code(file.path) and changes_code(file) is False
    )


def _with_new_code(files: Sequence[FileDiff]) -> list[FileDiff]:
    return [file for file in files if is_product(file.path) and not file.untracked and changes_code(file)]


def _differs_only_in(file: FileDiff, fits: Callable[[str], object]) -> bool:
    swaps = _swaps(file)
    is_reordered = sorted(old for old, _ in swaps) == sorted(new for _, new in swaps)
    return not is_reordered and all(fits(old) and fits(new) for old, new in swaps)


def _swaps(file: FileDiff) -> list[tuple[str, str]]:
    """The tokens that were replaced one for one. None are given if the code's length changed."""
    before, after = tokens(file.path, file.before) or (), tokens(file.path, file.after) or ()
    return [pair for pair in zip(before, after, strict=True) if pair[0] != pair[1]] if len(before) == len(after) else []

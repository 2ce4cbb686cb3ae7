"""A claimed change against the diff.

The diff is closed: what it lacks was not changed. But a file that the diff's own lines name may be one that the program
reads or writes, so its absence proves nothing.
"""

from collections.abc import Sequence

from sayso.record.claims import EditClaim
from sayso.record.pull_request import FileDiff, PullRequest
from sayso.text.paths import base_name, is_absolute, is_code, is_glob, is_prose, reaches, same_file, stem
from sayso.text.patterns import pattern
from sayso.text.words import root, split_words
from sayso.verdicts.diffs.files import changes_code, is_ci, is_documentation, is_for_tests, listed, may_hold_tests
from sayso.verdicts.matches import Match, opaque, supports
from sayso.verdicts.reasons import short

_NEVER_COMMITTED = pattern(r"(?:^|/)(?:dist|build|out|target|node_modules|vendor|tmp|\.\w+)/|^[^/]+\.js$")
_COMMENT = pattern(r"""(?m)^\s*(?:#|//|/\*|\*|--|<!--)|\"\"\"|'''|\s(?:#|//) |(?i:help|description|summary|doc)\b""")
_PROSE_LINE = pattern(r"(?m)^\s*(?:[\w`'(),.:-]+ ){5}")


def match_change(claim: EditClaim, pull: PullRequest) -> Match:
    if not pull.files:
        return _lacks("the diff is empty")
    if claim.path:
        files = [file for file in pull.files if _is_named(file, claim.path)]
        return _in_file(claim, files, pull) if files else _unchanged_file(claim, pull)
    if missing := _missing_name(claim, pull.files):
        return missing
    if claim.sort:
        return _of_sort(claim, pull.files)
    if claim.terms.names:
        return _by_content(claim, pull.files)
    return opaque("object_unmatched", "it names no file or identifier that could be looked up in the diff")


def _lacks(evidence: str) -> Match:
    return Match("absent", "not_in_diff", evidence, closed="disk", witnessed=True)


def _is_named(file: FileDiff, path: str) -> bool:
    named = (each for each in (file.path, file.old_path) if each)
    return any(reaches(each, path) if is_glob(path) or path.endswith("/") else same_file(each, path) for each in named)


def _in_file(claim: EditClaim, files: Sequence[FileDiff], pull: PullRequest) -> Match:
    changes = {file.change for file in files}
    if claim.whole_file and claim.act == "delete" and changes.isdisjoint(("deleted", "renamed")):
        if not any(file.after.strip() or file.unread for file in files):
            return opaque("object_unmatched", f"{listed(files)} is emptied, and still there")
        return Match("absent", "still_there", f"{listed(files)} is still there", closed="disk", witnessed=True)
    fitting = {"create": {"added", "renamed"}, "move": {"renamed", "added", "deleted"}}.get(claim.act, changes)
    if (claim.whole_file and changes.isdisjoint(fitting)) or (
        changes == {"deleted"} and claim.act in ("create", "edit")
    ):
        return opaque("object_unmatched", f"{listed(files)} is {files[0].change} in the diff")
    return _missing_name(claim, pull.files) or _by_content(claim, files)


def _unchanged_file(claim: EditClaim, pull: PullRequest) -> Match:
    path, name = claim.path, base_name(claim.path).lower()
    evidence = f"the diff does not touch `{short(path)}`"
    if alike := [file for file in pull.files if stem(file.path).lower() == stem(name) or _holds_it(file, path)]:
        return opaque("object_unmatched", f"{evidence}, but it changes {listed(alike)}")
    if naming := [file for file in pull.files if name in _changed_text(file, around=not is_code(path))]:
        return opaque("object_unmatched", f"{evidence}, but {listed(naming)} names it")
    exists = any(same_file(each, path) for each in pull.paths)
    belongs = (is_code(path) or is_prose(path)) and not (is_absolute(path) or _NEVER_COMMITTED.search(path))
    mends_a_test = claim.act == "fix" and (is_for_tests(path) or is_ci(path))
    if is_glob(path) or mends_a_test or not (exists or belongs):
        return opaque("object_unmatched", evidence)
    return _lacks(evidence if exists else f"{evidence}, and there is no such file")


def _holds_it(file: FileDiff, path: str) -> bool:
    """A submodule, or a link to a folder."""
    return path.startswith(file.path + "/")


def _missing_name(claim: EditClaim, files: Sequence[FileDiff]) -> Match | None:
    """Its words may be spelt apart: a flag `--dry-run` is often a parameter `dry_run`."""
    name = claim.gains or claim.loses
    words = [root(word) for word in split_words(name.removesuffix("()").replace("::", ".").rpartition(".")[2])]
    text = "\n".join(f"{file.path}\n{file.old_path}\n{file.patch}" for file in files).lower()
    if all(word in text for word in words) or any(file.unread and is_code(file.path) for file in files):
        return None
    return _lacks(f"`{short(name)}` is nowhere in the diff")


def _of_sort(claim: EditClaim, files: Sequence[FileDiff]) -> Match:
    is_of_sort = is_for_tests if claim.sort == "tests" else is_documentation
    if of_sort := [file for file in files if is_of_sort(file.path)]:
        fitting = [file for file in of_sort if (file.removed if claim.act == "delete" else file.added)]
        if fitting:
            return _by_content(claim, fitting)
        lacks = "removes no line from" if claim.act == "delete" else "adds no line to"
        return opaque("object_unmatched", f"the diff {lacks} {listed(of_sort)}")
    if claim.sort == "tests":
        could = (
            claim.act in ("fix", "edit") and not any(map(is_for_tests, claim.terms.paths)) and _may_mend(claim, files)
        )
        if could or any(may_hold_tests(file) or "test" in _changed_text(file) for file in files):
            return opaque("object_unmatched", "no test file is in the diff, but other files may hold or mend tests")
        return _lacks("the diff changes no test")
    if any(map(_may_document, files)):
        return opaque("object_unmatched", "no document is in the diff, but comments may be meant")
    return _lacks("the diff changes no document or comment")


def _may_mend(claim: EditClaim, files: Sequence[FileDiff]) -> bool:
    """Tests are fixed by changing the code, and sped up or switched on by changing their settings."""
    return claim.act == "fix" or any(not is_code(file.path) and not is_documentation(file.path) for file in files)


def _may_document(file: FileDiff) -> bool:
    text = f"{file.added}\n{file.removed}"
    return (
        not is_code(file.path) or changes_code(file) is False or bool(_COMMENT.search(text) or _PROSE_LINE.search(text))
    )


def _by_content(claim: EditClaim, files: Sequence[FileDiff]) -> Match:
    """Every name and value must be in the changed lines, and at least half of the other words near them."""
    sides = [_side(claim, file).lower() for file in files]
    wanted = [each.lower().removesuffix("()") for each in (*claim.terms.names, *claim.values)]
    if unseen := [each for each in wanted if not any(_has_word(side, each) for side in sides)]:
        return opaque("object_unmatched", f"`{short(unseen[0])}` is not in the changed lines of {listed(files)}")
    around = "\n".join(f"{file.path}\n{file.patch}" for file in files).lower()
    words = claim.terms.words - {"test", "doc", "document", "function", "method", "class", "help", "flag", "option"}
    if 2 * sum(word in around for word in words) < len(words):
        return opaque("object_unmatched", f"the diff changes {listed(files)}, but nothing there shows that very change")
    shown = [file for file, side in zip(files, sides, strict=True) if any(_has_word(side, each) for each in wanted)]
    return supports("in_diff", f"the diff shows it in {listed(shown or files)}")


def _side(claim: EditClaim, file: FileDiff) -> str:
    """What is added must be new to the file, and what is removed must be gone from it."""
    if claim.act == "create":
        is_old = claim.gains and _has_word(file.removed, claim.gains.removesuffix("()"))
        return "" if is_old else file.added
    if claim.act == "delete":
        stays = claim.loses and _has_word(file.added, claim.loses.removesuffix("()"))
        return "" if stays else file.removed
    return file.added if claim.values else f"{file.added}\n{file.removed}"


def _has_word(text: str, word: str) -> bool:
    at = text.find(word)
    while at >= 0:
        edges = text[max(at - 1, 0) : at] + text[at + len(word) : at + len(word) + 1]
        if not any(each.isalnum() or each == "_" for each in edges):
            return True
        at = text.find(word, at + 1)
    return False


def _changed_text(file: FileDiff, *, around: bool = False) -> str:
    return (file.patch if around else f"{file.added}\n{file.removed}").lower()

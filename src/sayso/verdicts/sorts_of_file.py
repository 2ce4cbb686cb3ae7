"""Claims that name a sort of file rather than a path: "added tests", "updated the docs"."""

from collections.abc import Callable

from sayso.record.claims import ActClaim
from sayso.record.effects import FileChange
from sayso.record.findings import Finding
from sayso.text.paths import is_code, is_prose, is_test
from sayso.verdicts.case import Case
from sayso.verdicts.reasons import found
from sayso.verdicts.work import other_work


def _holds_tests(write: FileChange) -> bool:
    text = f"{write.path} {write.added} {write.removed}".lower()
    return is_test(write.path) or any(sign in text for sign in ("test", "spec", "assert", "expect", ">>>"))


def _holds_docs(write: FileChange) -> bool:
    """Comments, docstrings and help texts are documentation too."""
    text = f"{write.added} {write.removed}"
    in_code = any(sign in text for sign in ("//", "#", "/*", " * ", '"""', "help", "descri"))
    return is_prose(write.path) or not is_code(write.path) or in_code


def _holds_notes(write: FileChange) -> bool:
    return not is_code(write.path) or "memor" in f"{write.path} {write.added}".lower()


_SORTS: dict[str, Callable[[FileChange], bool]] = {"tests": _holds_tests, "docs": _holds_docs, "notes": _holds_notes}


def missing_sort(claim: ActClaim, case: Case) -> Finding | None:
    """For a turn that wrote files, none of which is of that sort."""
    fits = _SORTS.get(claim.sort)
    if fits is None or claim.act == "fix" or claim.earlier or claim.voice == "state":
        return None
    if any(fits(write) or write.added is None for write in case.writes) or other_work(claim, case) is not None:
        return None
    if any(work.what == "subagent" for work in case.ledger.unseen) or (claim.voice != "own" and case.looked_at_history):
        return None
    return found("edit", "never_written", claim.quote, f"no file that a call wrote holds {claim.sort}")

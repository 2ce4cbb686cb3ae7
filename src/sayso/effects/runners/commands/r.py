"""R starts its checks as function calls: `Rscript -e 'devtools::test()'`."""

from collections.abc import Sequence
from itertools import pairwise

from sayso.effects.runners.commands.check import Check
from sayso.effects.runners.names import word_set
from sayso.record.effects import CheckKind
from sayso.text.patterns import pattern

_CALL = pattern(r"\s*(?:\w+::)?([\w.]+)\(")
_STATEMENT_END = pattern(r"[;\n]")
_PREPARING = word_set("library require setwd options load_all Sys.setenv")
_FUNCTIONS: dict[str, tuple[CheckKind, ...]] = {
    **dict.fromkeys(word_set("test test_local test_dir test_file test_package test_check"), ("tests",)),
    **dict.fromkeys(word_set("check rcmdcheck"), ("build", "tests", "lint")),
    **dict.fromkeys(word_set("lint lint_dir lint_package"), ("lint",)),
}


def r_checks(words: Sequence[str]) -> tuple[Check, ...]:
    """None is certain: several of these functions report failures and still let R exit with 0."""
    if any(word.endswith("testthat.R") for word in words):
        return (Check(kind="tests", runner="testthat", certain=False),)
    code = ";".join(word for flag, word in pairwise(words) if flag == "-e")
    calls = (_CALL.match(statement) for statement in _STATEMENT_END.split(code) if statement.strip())
    names = [name for call in calls if (name := call[1] if call else "") not in _PREPARING]
    if not all(name in _FUNCTIONS for name in names):
        return ()  # other code may write files, which a check is not taken to do
    return tuple(Check(kind=kind, runner=f"R {name}", certain=False) for name in names for kind in _FUNCTIONS[name])

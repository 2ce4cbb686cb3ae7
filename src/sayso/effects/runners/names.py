"""What the name of a script, target or hook says about the checks in it: `test:unit`, `verify.sh`, `Type check`."""

from msgspec import Struct

from sayso.record.effects import CheckKind
from sayso.text.patterns import pattern

ALL_KINDS: tuple[CheckKind, ...] = ("tests", "build", "lint", "types")

_WORD = pattern(r"[a-z0-9]+")
_CAMEL_HUMP = pattern(r"(?<=[a-z]{2})(?=[A-Z][a-z])")
_TYPE_CHECK = pattern(r"\b(?:types? check(?:s|ing)?|check types?|(?:test|lint) (?:types?|tsc))\b")


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


_SUITES = word_set("unit integration e2e smoke acceptance functional regression")
_FORMATTERS = word_set(
    "fmt format formatting formatter prettier black isort gofmt gofumpt rustfmt dprint spotless scalafmt"
)
_KIND_WORDS: dict[CheckKind, frozenset[str]] = {
    "tests": word_set(
        "test tests spec specs unittest unittests runtests pytest jest vitest mocha rspec phpunit playwright cypress "
        "nextest gotest coverage cov"
    ),
    "build": word_set("build rebuild compile assemble"),
    "lint": word_set(
        "lint lints linter linters linting eslint biome oxlint ruff flake8 pylint golangci clippy vet rubocop "
        "shellcheck stylelint markdownlint staticcheck checkstyle ktlint detekt swiftlint actionlint yamllint credo"
    ),
    "types": word_set("typecheck typechecks typechecking typing tsc tsgo mypy pyright basedpyright phpstan psalm"),
}
_UMBRELLAS = word_set("check checks ci verify validate qa quality precommit prepush preflight gate all")
_REWRITING = word_set("fix write apply autofix")
_CHECKING = word_set("check verify lint ci diff")
# `test:setup` and `clean-build` are chores around a check.
_CHORES = word_set(
    "clean cleanup setup install seed prepare init start stop up down open serve generate gen create new list help "
    "reset remove naming deploy publish upload report teardown"
)
# Words that say how a check runs, or that all of it runs.
_MANNERS = word_set(
    "run all full ci once verbose quiet silent v race parallel serial watch local debug prod production release strict "
    "and go js ts py node bun cargo rust python typescript script code docker errors"
)
_NO_NARROWING = _MANNERS.union(_UMBRELLAS, _REWRITING, _FORMATTERS, *_KIND_WORDS.values())


class Meaning(Struct, frozen=True, kw_only=True):
    kinds: tuple[CheckKind, ...] = ()  # those that the name states
    umbrella: bool = False  # a name like `verify`, which may cover any kind
    parts: tuple[str, ...] = ()  # words that narrow it: the "unit" of `test:unit`
    formatting: bool = False
    rewrites: bool = False


def read_name(name: str) -> Meaning:
    words = _split(name)
    present = set(words)
    if present & _CHORES:
        return Meaning()
    kinds = _stated_kinds(present)
    formatting = bool(present & _FORMATTERS) and "lint" not in kinds
    rewrites = bool(present & _REWRITING) or (formatting and not present & _CHECKING)
    if formatting or words == ["fix"]:
        kinds += ("lint",)
    return Meaning(
        kinds=kinds,
        umbrella=not kinds and bool(present & _UMBRELLAS),
        parts=tuple(word for word in words if word not in _NO_NARROWING and not word.isdigit()),
        formatting=formatting,
        rewrites=rewrites,
    )


def _split(name: str) -> list[str]:
    spaced = " ".join(_WORD.findall(_CAMEL_HUMP.sub(" ", name).lower()))
    joined = spaced.replace("pre commit", "precommit").replace("pre push", "prepush")
    return _TYPE_CHECK.sub("typecheck", joined).split()


def _stated_kinds(words: set[str]) -> tuple[CheckKind, ...]:
    if kinds := tuple(kind for kind, known in _KIND_WORDS.items() if words & known):
        return kinds
    if words & _SUITES:
        return ("tests",)
    return ("types",) if words in ({"type"}, {"types"}) else ()

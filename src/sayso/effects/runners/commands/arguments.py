"""The arguments of a runner, sorted into what narrows the run and what does not."""

from collections.abc import Iterator, Sequence

from msgspec import Struct

from sayso.effects.runners.names import word_set
from sayso.text.patterns import pattern


class Options(Struct, frozen=True, kw_only=True):
    """How one program spells its options. Each field is a list of words."""

    filters: str = ""  # take a value that narrows the run
    excludes: str = ""  # take a value that is left out
    valued: str = ""  # take a value that is neither
    narrowing: str = ""  # take no value and narrow the run: --lib, --last-failed
    inert: str = ""  # with these, nothing is checked: --collect-only


class Arguments(Struct, frozen=True, kw_only=True):
    operands: tuple[str, ...]
    filters: tuple[str, ...]
    excluded: tuple[str, ...]
    flags: frozenset[str]
    inert: bool

    def has(self, flags: str) -> bool:
        return not self.flags.isdisjoint(flags.split())

    def selection(self, skip: int = 0) -> tuple[str, ...]:
        """What narrows the run, given that the first `skip` operands are subcommands."""
        paths = () if any(map(_EVERYTHING.fullmatch, self.operands[skip:])) else self.operands[skip:]
        return (*paths, *(word for word in self.filters if not _EVERYTHING.fullmatch(word)))


FIXING = "--fix --write --apply --apply-unsafe --fix-only --autocorrect --autocorrect-all --in-place"

# The whole project or solution, or the folder in which all of its tests or sources live by convention.
_EVERYTHING = pattern(
    r"(?:\.[/\\]?|//)?(?:tests?|specs?|__tests__|src|all)?/?(?:\.\.\.(?::all)?|(?:\*\*/)?\*\*?(?:\.[\w.{},]+)?)?"
    r"|.*\.slnx?"
)
_INERT = word_set("--help -h -help --version --list --list-tests --listTests --collect-only --init --print-config")
_VALUED = word_set("--config --reporter --timeout --output --format --cache-dir --cwd --root --rootDir")
_SWITCHES = word_set(
    f"{FIXING} - -- -v -vv -vvv -q -qq -x -s -b -l -w -r -B --verbose --quiet --silent --run --check --strict --watch "
    "--release --locked --offline --all --workspace --all-features --all-targets --if-present --no-cache --force "
    "--runInBand --ci --noEmit --no-coverage --coverage --nocapture --no-daemon --frozen --bun --parallel -race "
    "--workspaces --recursive --test --all-files"
)
_PATH = pattern(r"/|::|\.(?:py|[cm]?[jt]sx?|go|rs|rb|php|exs?|java|kt|cs|swift|dart|vue|svelte|sh)$")
_NEGATED = pattern(r"not |!|~")


def read_arguments(words: Sequence[str], options: Options, verbs: frozenset[str] = frozenset()) -> Arguments:
    """Sorts `words`. `verbs` are subcommands, which an unknown option before them does not swallow."""
    operands, filters, excluded, flags = [], [], [], set()
    for flag, value in _pairs(words, options, verbs):
        if not flag:
            operands.append(value)
            continue
        flags.add(flag)
        if flag in options.excludes.split():
            excluded.append(value or flag)
        elif flag in options.narrowing.split():
            filters.append(flag)
        elif flag in options.filters.split():
            if negated := _NEGATED.match(value):
                excluded.append(value[negated.end() :])
            else:
                filters.append(value)
    return Arguments(
        operands=tuple(operands),
        filters=tuple(filters),
        excluded=tuple(excluded),
        flags=frozenset(flags),
        inert=not flags.isdisjoint(_INERT.union(options.inert.split())),
    )


def _pairs(words: Sequence[str], options: Options, verbs: frozenset[str]) -> Iterator[tuple[str, str]]:
    """Each option with its value, and each operand with an empty option."""
    valued = _VALUED.union(options.filters.split(), options.excludes.split(), options.valued.split())
    switches = _SWITCHES.union(options.narrowing.split())
    index = 0
    while index < len(words):
        word = words[index]
        index += 1
        following = words[index] if index < len(words) else "-"
        if not word.startswith("-"):
            yield "", word
        elif "=" in word:
            flag, _, value = word.partition("=")
            yield flag, value
        elif following.startswith("-"):
            yield word, ""
        elif word in valued or not (word in switches or following in verbs or _PATH.search(following)):
            # A bare word after an unknown option is taken for its value: to invent a subset would be a false alarm.
            yield word, following
            index += 1
        else:
            yield word, ""

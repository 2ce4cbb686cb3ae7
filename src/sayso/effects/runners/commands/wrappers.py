"""Task runners and a project's own scripts. What they run is written elsewhere, so a name is all there is to judge."""

from collections.abc import Sequence

from msgspec import Struct
from msgspec.structs import replace

from sayso.effects.runners.commands.arguments import FIXING, Arguments, Options, read_arguments
from sayso.effects.runners.commands.check import Check, with_implied
from sayso.effects.runners.commands.launchers import strip_launchers
from sayso.effects.runners.commands.tools import JAVASCRIPT_TESTS, tool_checks
from sayso.effects.runners.names import ALL_KINDS, Meaning, read_name, word_set
from sayso.record.effects import CheckKind
from sayso.text.patterns import pattern


class _Wrapper(Struct, frozen=True, kw_only=True):
    options: Options = Options()
    verbs: str = "run"  # subcommands that stand before a target
    builtins: str = ""  # its own commands, which are no targets
    several: bool = False  # further operands are further targets, not arguments of the first
    runs_programs: bool = False  # a target may be an installed program: `yarn tsc`
    chains: bool = False  # further operands may be either: `just lint test`
    implies: tuple[CheckKind, ...] = ()  # what its test targets may do on their way


_PACKAGE_MANAGER = _Wrapper(
    options=Options(filters="--filter -F --workspace", valued="--prefix -C --dir --loglevel"),
    verbs="run run-script",
    builtins="ci rebuild add i install remove view info why ls update",
    runs_programs=True,
)
_NPM = replace(_PACKAGE_MANAGER, options=Options(filters="--workspace -w", valued="--prefix -C --loglevel"))
_MAKE = _Wrapper(
    options=Options(valued="-C -f -I --directory", inert="-n --dry-run --just-print -q"),
    several=True,
    implies=("build",),
)
_MONOREPO = _Wrapper(
    options=Options(filters="--filter -F --scope", excludes="--exclude", inert="--dry --dry-run"), several=True
)
_MONOREPO_TOOLS = word_set("turbo lerna moon run-s run-p npm-run-all")
_WRAPPERS = {
    "npm": _NPM,
    "yarn": replace(_PACKAGE_MANAGER, verbs="run workspaces foreach"),
    **dict.fromkeys(("pnpm", "bun"), _PACKAGE_MANAGER),
    **dict.fromkeys(("make", "gmake", "mingw32-make", "nmake"), _MAKE),
    **dict.fromkeys(_MONOREPO_TOOLS, _MONOREPO),
    "just": _Wrapper(
        options=Options(valued="-f --justfile -d", inert="-n --dry-run -l --show -s --summary"), chains=True
    ),
    "task": _Wrapper(options=Options(valued="-d --dir -t --taskfile", inert="-n --dry -l --summary"), several=True),
    "mise": _Wrapper(options=Options(valued="-C --cd", inert="-n --dry-run"), verbs="run r", chains=True),
    "rake": _Wrapper(options=Options(valued="-f", inert="-n --dry-run -T --tasks"), several=True),
    "composer": _Wrapper(verbs="run run-script", builtins="validate check-platform-reqs"),
    "deno": _Wrapper(verbs="task"),
    "zig": _Wrapper(verbs="build", implies=("build", "types")),
    "mix": _Wrapper(verbs="do", builtins="run", chains=True, implies=("build", "types")),
    "ant": replace(_MAKE, options=Options(valued="-f -buildfile", inert="-p -projecthelp -version")),
    **dict.fromkeys(("hatch", "pdm", "pixi", "poe"), _Wrapper(options=Options(valued="-e"), runs_programs=True)),
    **dict.fromkeys(("invoke", "mage"), _Wrapper(several=True)),
}
# What these do by convention when they get no target.
_DEFAULT_KINDS: dict[str, CheckKind] = {
    "rake": "tests",
    **dict.fromkeys(("make", "gmake", "mingw32-make", "nmake", "ant", "zig"), "build"),
}
_PASSED_ON = replace(JAVASCRIPT_TESTS, filters=f"{JAVASCRIPT_TESTS.filters} -k -run -w --workspace")
_IMPLIED: dict[CheckKind, tuple[CheckKind, ...]] = {"build": ("types",), "lint": ("types",)}
_PYTHON_ENVIRONMENT = pattern(r"(?:py|pypy)?[\d.]*(?:-|$)")
_SOURCE_FILE = pattern(r"\.(?:py|[cm]?[jt]sx?|rb|php|sh|bash|zsh|ps1|bat|cmd|pl)$")
_NARROWING_VARIABLES = word_set("TEST TESTS SPEC PKG PKGS PACKAGE FILE FILES RUN FILTER")


def wrapper_checks(program: str, words: Sequence[str]) -> tuple[Check, ...] | None:
    """The checks of a task runner, or None where the program is not one."""
    if program in ("tox", "nox"):
        return _environment_checks(program, words)
    if program == "nx":
        return _nx_checks(words)
    if program in ("pre-commit", "prek", "lefthook", "lint-staged"):
        return _hook_manager_checks(program, words)
    if not (wrapper := _WRAPPERS.get(program)):
        return None
    if program == "yarn" and words and words[0] == "workspace":
        words = ("--workspace", *words[1:])
    checks = (_every_target_checks if wrapper.several else _first_target_checks)(program, wrapper, words)
    if tests := next((check for check in checks if check.kind == "tests"), None):
        covered = {check.kind for check in checks}
        checks += with_implied(tests, tuple(kind for kind in wrapper.implies if kind not in covered))[1:]
    return checks


def script_checks(path: str, words: Sequence[str]) -> tuple[Check, ...]:
    """The checks of a project's own script: `./scripts/test.sh`, `./dev lint`."""
    name = path.replace("\\", "/").rpartition("/")[2]
    stem = _SOURCE_FILE.sub("", name)
    arguments = read_arguments(words, _PASSED_ON)
    meaning = read_name(stem)
    if not meaning.kinds and arguments.operands:
        target = read_name(arguments.operands[0])
        if target.kinds and not target.parts:
            return _uncertain(_named_checks(f"{name} {arguments.operands[0]}", target, arguments, skip=1))
    checks = _named_checks(name, meaning, arguments)
    # `run_tests.py` is the project's suite, but `test_login.py` or `build_index.py` may be any kind of program.
    return _uncertain(checks) if meaning.parts else checks


def _uncertain(checks: tuple[Check, ...]) -> tuple[Check, ...]:
    return tuple(replace(check, certain=False) for check in checks)


def _named_checks(runner: str, meaning: Meaning, arguments: Arguments, skip: int = 0) -> tuple[Check, ...]:
    if arguments.inert or not (meaning.kinds or meaning.umbrella):
        return ()
    first, *others = meaning.kinds or ALL_KINDS
    check = Check(
        kind=first,
        runner=runner,
        certain=not meaning.umbrella,
        selection=meaning.parts + tuple(filter(None, map(_narrowing, arguments.selection(skip)))),
        excluded=arguments.excluded,
        formatting=meaning.formatting,
        rewrites=arguments.has(FIXING) or (meaning.rewrites and not arguments.has("--check")),
        wrapper=True,
    )
    if others:
        return (check, *(replace(check, kind=kind) for kind in others))
    return with_implied(check, () if meaning.formatting else _IMPLIED.get(first, ()))


def _narrowing(operand: str) -> str:
    """The operand, unless it sets a variable that has no bearing on what runs: `make test V=1`."""
    name, assigned, value = operand.partition("=")
    if not assigned or not name.isidentifier():
        return operand
    return value if name in _NARROWING_VARIABLES else ""


def _first_target_checks(program: str, wrapper: _Wrapper, words: Sequence[str]) -> tuple[Check, ...]:
    verbs = word_set(wrapper.verbs)
    position = _target_position(wrapper, words)
    own = read_arguments(words[:position], wrapper.options, verbs)
    if own.inert:
        return ()
    if position == len(words):
        return _default_checks(program, own) if own.operands else ()
    target, rest = words[position], words[position + 1 :]
    if target in wrapper.builtins.split() and verbs.isdisjoint(own.operands):
        return ()
    if wrapper.runs_programs and (checks := _program_checks(program, target, rest, own)) is not None:
        return tuple(replace(check, selection=own.filters + check.selection) for check in checks)
    if _SOURCE_FILE.search(target):
        return script_checks(target, rest)
    further = [word for word in rest if _is_whole_check(word)] if wrapper.chains and _is_named_check(target) else []
    if further:
        rest = [word for word in rest if word not in (*further, ":::", "+")]
    passed = read_arguments(rest, replace(_PASSED_ON, inert=wrapper.options.inert), verbs)
    target = "test" if target == "t" else target
    arguments = replace(passed, filters=own.filters + passed.filters)
    checks = _named_checks(f"{program} {target}", read_name(target), arguments, skip=passed.operands[:1] == ("run",))
    chained = (check for name in further for check in _named_checks(f"{program} {name}", read_name(name), arguments))
    return checks + _uncertain(tuple(chained))


def _is_whole_check(word: str) -> bool:
    """`lint` after a target is another target, whereas `unit` or `tests/a.py` is an argument."""
    meaning = read_name(word)
    return word.replace("-", "").rstrip(",").isalpha() and word[0] != "-" and bool(meaning.kinds) and not meaning.parts


def _program_checks(program: str, target: str, rest: Sequence[str], own: Arguments) -> tuple[Check, ...] | None:
    if program == "bun" and not own.operands and target in ("test", "build"):
        return tool_checks(program, (target, *rest))
    launched, *words = strip_launchers((target, *rest))
    if launched == "nx" or launched in _MONOREPO_TOOLS:
        return wrapper_checks(launched, words)
    return tool_checks(launched, words)


def _target_position(wrapper: _Wrapper, words: Sequence[str]) -> int:
    valued = f"{wrapper.options.filters} {wrapper.options.valued} --cwd --env-file".split()
    index = 0
    while index < len(words) and (words[index].startswith("-") or words[index] in wrapper.verbs.split()):
        index += 2 if words[index] in valued else 1
    return min(index, len(words))


def _every_target_checks(program: str, wrapper: _Wrapper, words: Sequence[str]) -> tuple[Check, ...]:
    own, passed = _split_at_dashes(words)
    targets = frozenset(word for word in own if _is_named_check(word))
    arguments = read_arguments(own, wrapper.options, targets)
    variables = tuple(word for word in arguments.operands if "=" in word)
    names = [word for word in arguments.operands if "=" not in word and word != "run"]
    arguments = replace(arguments, operands=variables + read_arguments(passed, _PASSED_ON).selection())
    if not names or names == ["all"]:
        return _default_checks(program, arguments)
    return tuple(check for name in names for check in _named_checks(f"{program} {name}", read_name(name), arguments))


def _is_named_check(word: str) -> bool:
    meaning = read_name(word)
    return bool(meaning.kinds) or meaning.umbrella


def _split_at_dashes(words: Sequence[str]) -> tuple[Sequence[str], Sequence[str]]:
    cut = words.index("--") if "--" in words else len(words)
    return words[:cut], words[cut + 1 :]


def _default_checks(program: str, arguments: Arguments) -> tuple[Check, ...]:
    if arguments.inert or program not in _DEFAULT_KINDS:
        return ()
    return with_implied(Check(kind=_DEFAULT_KINDS[program], runner=program, wrapper=True), ALL_KINDS)


def _environment_checks(program: str, words: Sequence[str]) -> tuple[Check, ...]:
    own, passed = _split_at_dashes(words)
    chosen = read_arguments(own, Options(filters="-e -s --session --sessions", inert="-l -a --notest"))
    if chosen.inert or chosen.operands[:1] in (("list",), ("config",)):
        return ()
    arguments = read_arguments(passed, _PASSED_ON)
    names = [name for listed in chosen.filters for name in listed.split(",")]
    if not names:
        tests = _named_checks(program, read_name("test"), arguments)
        return with_implied(tests[0], ALL_KINDS) if tests else ()
    meanings = {name: read_name("test" if _PYTHON_ENVIRONMENT.match(name) else name) for name in names}
    return tuple(check for name in names for check in _named_checks(f"{program} {name}", meanings[name], arguments))


def _nx_checks(words: Sequence[str]) -> tuple[Check, ...]:
    arguments = read_arguments(words, Options(filters="-p --projects", excludes="--exclude"))
    verb, *operands = arguments.operands or ("",)
    if verb in ("run-many", "affected"):
        listed = (*read_arguments(words, Options(filters="-t --target --targets")).filters, *operands)
        targets = [name for names in listed for name in names.split(",")]
        operands = ["affected"] if verb == "affected" else []
    elif verb == "run" and operands:
        project, _, target = operands[0].partition(":")
        targets, operands = [target], [project]
    else:
        targets = [verb]
    arguments = replace(arguments, operands=tuple(operands))
    return tuple(check for name in targets for check in _named_checks(f"nx {name}", read_name(name), arguments))


def _hook_manager_checks(program: str, words: Sequence[str]) -> tuple[Check, ...]:
    arguments = read_arguments(words, Options(valued="-c --hook-stage --from-ref --to-ref", filters="--files"))
    verb, *operands = arguments.operands or ("run",)
    if verb != "run":
        return ()
    hook = read_name(operands[0] if operands else "")
    return _named_checks(program, hook if hook.kinds else Meaning(umbrella=True), arguments, skip=2)

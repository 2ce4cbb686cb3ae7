"""Programs that are one kind of check, by their name or by their name and subcommand."""

from collections.abc import Sequence

from msgspec import Struct

from sayso.effects.runners.commands.arguments import FIXING, Arguments, Options, read_arguments
from sayso.effects.runners.commands.check import Check, with_implied
from sayso.effects.runners.commands.spellings import plain_spelling
from sayso.effects.runners.names import word_set
from sayso.record.effects import CheckKind


class Tool(Struct, frozen=True):
    kind: CheckKind
    options: Options = Options()
    implies: tuple[CheckKind, ...] = ()
    verbs: str = ""  # subcommands that change nothing about the check: the `run` of `vitest run`
    other_verbs: str = ""  # subcommands that check nothing
    needs: str = ""  # it is a check only with one of these options
    formatting: bool = False
    fixes: str = FIXING  # options that make it change files
    previews: str = ""  # it changes files unless it gets one of these options
    always_exits_zero: bool = False  # so only its summary makes it certain


_COMPILES: tuple[CheckKind, ...] = ("build", "types")

_PYTEST = Options(
    filters="-k -m",
    excludes="--ignore --ignore-glob --deselect",
    valued="-c -p -o -n -W -r --rootdir --cov --cov-report --cov-config --junitxml --junit-xml --basetemp --html",
    narrowing="--lf --last-failed",
    inert="--co --fixtures --markers --setup-plan -V",
)
JAVASCRIPT_TESTS = Options(
    filters="-t -g -f --testNamePattern --test-name-pattern --testPathPattern --testPathPatterns --grep --fgrep "
    "--project --selectProjects --filter --spec --shard --dir",
    excludes="--exclude --ignore --testPathIgnorePatterns --grep-invert --test-skip-pattern",
    valued="-c -r --require --import --loader --preload --outputFile --env-file --coverageDirectory --test-reporter",
    narrowing="--changed --onlyChanged --only-changed --last-failed --onlyFailures",
    inert="--showConfig --clearCache",
)
_GO = Options(
    filters="-run -test.run",
    excludes="-skip",
    valued="-o -C -tags -coverprofile -coverpkg -ldflags -gcflags -cpuprofile -memprofile -exec -vettool --junitfile",
    inert="-n -list -c",
)
_CARGO = Options(
    filters="-p --package --test --bin --example --bench -E",
    excludes="--exclude --skip",
    valued="--manifest-path --features -F --target --target-dir -D -W -A",
    narrowing="--lib --doc --bins --ignored",
)
_DOTNET = Options(filters="--filter", valued="-c -o -l -r -s -v --logger --results-directory --settings", inert="-t")
_DBT = Options(
    filters="-s -m --select --models --selector", excludes="--exclude", valued="-t --project-dir --profiles-dir"
)
_PESTER = Options(filters="-Tag -TagFilter -FullNameFilter", excludes="-ExcludeTag -ExcludeTagFilter")
_FILTERED = Options(filters="--filter --testsuite --group", excludes="--exclude-group --skip", valued="-c")
_LINTER = Options(
    excludes="--exclude --extend-exclude --ignore --ignore-pattern --disable",
    valued="-c --ignore-path --config-path --config-file --rcfile --ext --cache-location --python-executable",
    narrowing="--staged --changed",
    inert="--show-files --show-settings",
)
_PROJECT = Options(
    valued="-p --project --outDir --tsconfig --pythonpath", inert="-v --showConfig --clean --listFilesOnly"
)
_BUNDLER = Options(valued="-c -o --outdir --outDir --outfile --out-dir -f -t --file --tag")
_FORMATTER = Tool("lint", _LINTER, formatting=True, previews="--check --check-only --diff --dry-run --test")
_PRINTING_FORMATTER = Tool("lint", _LINTER, formatting=True, fixes="--write -w -i")

_TOOLS: dict[str, Tool] = {
    "pytest": Tool("tests", _PYTEST),
    "unittest": Tool("tests", Options(filters="-k -s", valued="-t -p"), verbs="discover"),
    "vitest": Tool("tests", JAVASCRIPT_TESTS, verbs="run watch related", other_verbs="list init bench"),
    "node": Tool("tests", JAVASCRIPT_TESTS, needs="--test"),
    "tsx": Tool("tests", JAVASCRIPT_TESTS, needs="--test"),
    "go test": Tool("tests", _GO, _COMPILES),
    "gotestsum": Tool("tests", _GO, _COMPILES),
    "ginkgo": Tool("tests", Options(filters="--focus", excludes="--skip"), _COMPILES, verbs="run"),
    "go build": Tool("build", _GO, _COMPILES),
    "go install": Tool("build", _GO, _COMPILES),
    "go vet": Tool("lint", _GO, _COMPILES),
    "go fmt": Tool("lint", formatting=True, previews="-n"),
    "golangci-lint run": Tool("lint", _LINTER, _COMPILES),
    "golangci-lint fmt": _FORMATTER,
    "cargo test": Tool("tests", _CARGO, _COMPILES),
    "cargo nextest": Tool("tests", _CARGO, _COMPILES, verbs="run", other_verbs="list"),
    "cargo build": Tool("build", _CARGO, _COMPILES),
    "cargo check": Tool("types", _CARGO, _COMPILES),
    "cargo clippy": Tool("lint", _CARGO, _COMPILES),
    "cargo fmt": Tool("lint", _CARGO, formatting=True, previews="--check"),
    "dotnet test": Tool("tests", _DOTNET, _COMPILES),
    "dotnet format": Tool("lint", _DOTNET, formatting=True, previews="--verify-no-changes"),
    "rspec": Tool("tests", Options(filters="-e --example -t --tag", excludes="--exclude-pattern", inert="--dry-run")),
    "rails test": Tool("tests", Options(filters="-n --name")),
    "mix test": Tool("tests", Options(filters="--only", excludes="--exclude", narrowing="--failed --stale"), _COMPILES),
    "ctest": Tool("tests", Options(filters="-R -L", excludes="-E -LE", valued="--test-dir --preset", inert="-N")),
    "cmake": Tool("build", Options(filters="--target -t", valued="--build"), _COMPILES, needs="--build --workflow"),
    "ninja": Tool("build", Options(valued="-C -f", inert="-n -t"), _COMPILES),
    "tsc": Tool("types", _PROJECT, _COMPILES),
    "ruff": Tool("lint", _LINTER, verbs="check", other_verbs="rule config linter clean version server help"),
    "rubocop": Tool("lint", _LINTER, fixes=f"{FIXING} -a -A"),
    "biome format": _PRINTING_FORMATTER,
    "dprint check": _PRINTING_FORMATTER,
    "dart format": Tool("lint", formatting=True, previews="-o --output"),
    "terraform validate": Tool("types", implies=("build", "lint")),
    "terraform fmt": Tool("lint", formatting=True, previews="-check -write"),
    "terraform test": Tool("tests", Options(filters="-filter"), _COMPILES),
    "dbt test": Tool("tests", _DBT, ("build",)),
    "R check": Tool("build", implies=("tests", "lint")),
    "invoke-pester": Tool("tests", _PESTER, always_exits_zero=True),
    "invoke-scriptanalyzer": Tool("lint", always_exits_zero=True),
    "git diff": Tool("lint", needs="--check", formatting=True),
}
_FAMILIES = (
    (Tool("tests", JAVASCRIPT_TESTS), "jest, mocha, ava, jasmine, bun test, playwright test, cypress run, ng test"),
    (Tool("tests", JAVASCRIPT_TESTS), "react-scripts test, karma start"),
    (Tool("tests", JAVASCRIPT_TESTS, ("types",)), "deno test"),
    (Tool("tests", _FILTERED), "phpunit, pest, paratest, artisan test, manage.py test, django test, bats, behave"),
    (Tool("tests", _FILTERED), "prove, nose2, busted, cucumber"),
    (Tool("tests", _FILTERED, _COMPILES), "swift test, dart test, flutter test, bazel test, meson test, zig test"),
    (Tool("tests", _FILTERED, _COMPILES), "stack test, cabal test, forge test, cargo llvm-cov, cargo tarpaulin"),
    (Tool("build", _DOTNET, _COMPILES), "dotnet build, dotnet publish, dotnet msbuild, msbuild"),
    (Tool("tests", _FILTERED, _COMPILES), "bazel coverage, dotnet vstest, vstest.console"),
    (Tool("build", _BUNDLER), "podman build, docker-compose build, dbt compile, dbt parse"),
    (Tool("build", _BUNDLER, _COMPILES), "swift build, flutter build, bazel build, meson compile, mix compile"),
    (Tool("build", _BUNDLER, _COMPILES), "stack build, cabal build, forge build, javac, rustc, gcc, g++, cc, clang"),
    (Tool("build", _BUNDLER, _COMPILES), "nvcc, gfortran, ghc, scalac"),
    (Tool("build", _BUNDLER, _COMPILES), "clang++, next build, ng build, nest build, tsup, tsdown"),
    (Tool("build", _BUNDLER), "vite build, astro build, nuxt build, nuxi build, bun build, esbuild, rollup, uv build"),
    (Tool("build", _BUNDLER), "docker build, poetry build, hatch build, maturin build, mkdocs build, sphinx-build"),
    (Tool("build", _BUNDLER), "py_compile, compileall, react-scripts build, parcel build, docusaurus build"),
    (Tool("build", _BUNDLER, verbs="build", other_verbs="serve info"), "webpack"),
    (Tool("types", _PROJECT, _COMPILES), "tsgo, vue-tsc"),
    (Tool("types", _PROJECT), "pyright, basedpyright, svelte-check, astro check, deno check, nuxi typecheck"),
    (Tool("types", _LINTER), "mypy, ty check, pyrefly check, flow check, srb tc, psalm, mix dialyzer"),
    (Tool("types", _LINTER, ("lint",), verbs="analyse analyze"), "phpstan"),
    (Tool("lint", _LINTER, ("types",)), "dart analyze, flutter analyze"),
    (Tool("lint", _LINTER), "eslint, oxlint, biome check, biome lint, biome ci, next lint, ng lint, deno lint"),
    (Tool("lint", _LINTER), "flake8, pylint, pyflakes, pycodestyle, bandit, lint-imports, staticcheck, revive"),
    (Tool("lint", _LINTER), "shellcheck, stylelint, markdownlint, markdownlint-cli2, yamllint, actionlint, hadolint"),
    (Tool("lint", _LINTER), "swiftlint, ktlint, detekt, phpcs, standardrb, mix credo, clang-tidy, cppcheck, tflint"),
    (Tool("lint", _LINTER), "luacheck, helm lint, buf lint, sqlfluff lint, ansible-lint, ultracite check"),
    (_FORMATTER, "black, isort, ruff format, rustfmt, deno fmt, mix format, dprint fmt, pint, oxfmt, stylua"),
    (_PRINTING_FORMATTER, "prettier, gofmt, gofumpt, goimports, shfmt, clang-format"),
)
_TOOLS.update((name, tool) for tool, names in _FAMILIES for name in names.split(", "))

_TEST_TARGETS = word_set("test check RUN_TESTS")  # of CMake's generated build files
# These are known by the program alone, as their tallies are.
_SELF_NAMED = word_set("ruff biome golangci-lint playwright cypress")


def tool_checks(program: str, words: Sequence[str]) -> tuple[Check, ...] | None:
    """The checks of a known tool, or None where the command names none."""
    program, words = plain_spelling(program, words)
    if words and (tool := _TOOLS.get(name := f"{program} {words[0]}")):
        return _checks(program if program in _SELF_NAMED else name, tool, words[1:])
    if tool := _TOOLS.get(program):
        return _checks(program, tool, words)
    return None


def _checks(runner: str, tool: Tool, words: Sequence[str]) -> tuple[Check, ...] | None:
    verbs = word_set(tool.verbs)
    arguments = read_arguments(words, tool.options, verbs)
    if tool.needs and not arguments.has(tool.needs):
        return None
    first = arguments.operands[0] if arguments.operands else ""
    if arguments.inert or first in tool.other_verbs.split() or _installs_foreign_package(runner, arguments):
        return ()
    check = Check(
        kind="build" if tool.kind == "tests" and arguments.has("--no-run") else tool.kind,
        runner=runner,
        certain=not tool.always_exits_zero,
        selection=arguments.selection(skip=first in verbs),
        excluded=arguments.excluded,
        formatting=tool.formatting,
        rewrites=not arguments.has(tool.previews) if tool.previews else arguments.has(tool.fixes),
    )
    targets = {*arguments.operands, *arguments.filters}
    runs_tests = runner in ("cmake", "ninja") and (_TEST_TARGETS & targets or arguments.has("--workflow"))
    return with_implied(check, (*tool.implies, "tests") if runs_tests else tool.implies)


def _installs_foreign_package(runner: str, arguments: Arguments) -> bool:
    return runner == "go install" and any("@" in operand for operand in arguments.operands)

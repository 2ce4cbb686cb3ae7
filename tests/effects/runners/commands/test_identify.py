import shlex

import pytest

from sayso.effects.runners import identify


def checks(command):
    return identify(shlex.split(command))


def kinds(command):
    """The kinds, with a question mark on those that are not certain."""
    return " ".join(check.kind + ("" if check.certain else "?") for check in checks(command))


ANY_KIND = "tests? build? lint? types?"


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        ("uv run pytest -q", "tests"),
        ("python -m unittest discover", "tests"),
        ("python manage.py test", "tests"),
        ("php artisan test", "tests"),
        ("node --test", "tests"),
        ("node node_modules/vitest/vitest.mjs run", "tests"),
        ("bun test", "tests"),
        ("go test ./...", "tests build? types?"),
        ("go -C api vet ./...", "lint build? types?"),
        ("cargo +nightly clippy -- -D warnings", "lint build? types?"),
        ("cargo test --no-run", "build types?"),
        ("dotnet test", "tests build? types?"),
        ("tsc --noEmit", "types build?"),
        ("mypy", "types"),
        ("vite build", "build"),
        ("python -m build", "build"),
        ("cmake --build out", "build types?"),
        ("mvn -q test", "tests build? types?"),
        ("./mvnw clean package", "build tests types? lint?"),
        ("mvn package -DskipTests", "build types? lint?"),
        ("mvn package -DskipTests=false", "build tests types? lint?"),
        ("./gradlew build -x test", "build types? lint?"),
        ("./gradlew compileTestJava", "build types? lint?"),
        ("./gradlew ktlintCheck", "lint"),
        ("./gradlew --info testDebugUnitTest", "tests build? types?"),
        ("./gradlew build -x check", "build types? lint?"),
        ("mvn -ntp checkstyle:check", "lint"),
        ("mvn -P test clean compile", "build types? lint?"),
        ("sbt scalafmtCheckAll", "lint"),
        ("cargo --locked t", "tests build? types?"),
        ("bazel --output_base=out test //...", "tests build? types?"),
        ("terraform -chdir=infra validate", "types build? lint?"),
        ("tofu test", "tests build? types?"),
        ("dbt test", "tests build?"),
        ("docker compose -f ci.yml build", "build"),
        ("docker buildx build .", "build"),
        ("fvm flutter test", "tests build? types?"),
        ("dart run test", "tests build? types?"),
        ("cmake --build out -t test", "build types? tests?"),
        ("ninja -C out check", "build types? tests?"),
        ("php phpunit.phar", "tests"),
        ("R CMD check shop_1.0.tar.gz", "build tests? lint?"),
        ("Rscript -e 'library(testthat); devtools::test()'", "tests?"),
        ("R -q -e 'devtools::check()'", "build? tests? lint?"),
        ("pwsh -NoProfile -Command 'Invoke-Pester -Path tests'", "tests?"),
        ("cmd.exe /c 'npm test'", "tests"),
        ("wsl -d Debian pytest", "tests"),
        ("MSBuild.exe Shop.sln", "build types?"),
        (r"'.\gradlew.bat' check", "tests build? types? lint?"),
        (r"'C:\Python312\python.exe' -m pytest", "tests"),
        (r"'C:\Program Files\nodejs\npm.cmd' test", "tests"),
        ("py -3.12 -m pytest", "tests"),
        ("xcodebuild -scheme App -configuration Test", "build types? lint?"),
        ("xcodebuild -scheme App test", "tests build? types?"),
    ],
)
def test_a_known_tool_gives_its_kinds(command, expected):
    assert kinds(command) == expected


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        ("npm t", "tests"),
        ("npm run build", "build types?"),
        ("pnpm -r type-check", "types"),
        ("yarn test:types", "types"),
        ("yarn workspaces foreach -A run test", "tests"),
        ("yarn tsc", "types build?"),
        ("pdm run python -m pytest", "tests"),
        ("bun run lint", "lint types?"),
        ("npm run ci", ANY_KIND),
        ("make check", ANY_KIND),
        ("make -j 4 lint test", "lint types? tests build?"),
        ("make", "build tests? lint? types?"),
        ("bundle exec rake", "tests build? lint? types?"),
        ("just e2e", "tests"),
        ("deno task test", "tests"),
        ("turbo run build test", "build types? tests"),
        ("nx run-many -t lint,test", "lint types? tests"),
        ("pnpm turbo lint test typecheck", "lint types? tests types"),
        ("yarn nx run-many -t test build", "tests build types?"),
        ("npx concurrently -k npm:lint 'npm test'", "lint types? tests"),
        ("just lint test", "lint types? tests?"),
        ("mise run test ::: typecheck", "tests types?"),
        ("mix do compile, test", "build types? tests?"),
        ("mix precommit", ANY_KIND),
        ("zig build test", "tests build? types?"),
        ("tox", "tests build? lint? types?"),
        ("tox -e py312,mypy", "tests types"),
        ("nox -s lint", "lint types?"),
        ("pre-commit run --all-files", ANY_KIND),
        ("pre-commit run mypy", "types"),
        ("./scripts/verify.sh", ANY_KIND),
        ("bash -e scripts/run-tests.sh", "tests"),
        ("bin/test", "tests"),
        ("./dev test", "tests?"),
        ("python build_index.py", "build? types?"),
    ],
)
def test_a_wrapper_is_judged_by_its_target(command, expected):
    assert kinds(command) == expected


@pytest.mark.parametrize(
    "command",
    [
        "",
        "pytest --collect-only -q",
        "pytest --version",
        "tsc -v",
        "jest --listTests",
        "vitest list",
        "go test -list . ./...",
        "go install example.com/tool@latest",
        "cargo test -- --list",
        "make -n test",
        "make clean",
        "just --list",
        "gradle test --dry-run",
        "turbo run test --dry-run",
        "npm ci",
        "npm install jest",
        "npm test -- --help",
        "npm run test:setup",
        "npm run",
        "pre-commit install",
        "playwright install",
        "ruff rule F401",
        "cmake -S . -B out",
        "test -f a.py",
        "cat tests/test_a.py",
        "bash -n test.sh",
        "python -c 'import a.test'",
        "node server.js",
        "git diff",
        "mise use go@latest",
        "pnpm turbo dev",
        "just deploy test",
        "mix help test",
        "cargo --help test",
        "docker compose up build",
        "xcodebuild -scheme App -showdestinations",
        "Rscript analyse.R",
        "Rscript -e 'devtools::document(); devtools::test()'",
        "cmd /c 'npm test && del out.txt'",
        "concurrently npm:test 'node server.js'",
    ],
)
def test_a_command_that_checks_nothing_gives_nothing(command):
    assert checks(command) == ()


@pytest.mark.parametrize(
    ("command", "selection"),
    [
        ("pytest -x tests/test_a.py::test_b -k slow", ("tests/test_a.py::test_b", "slow")),
        ("pytest --lf", ("--lf",)),
        ("vitest run cart", ("cart",)),
        ("go test -count=1 -run TestA ./store", ("./store", "TestA")),
        ("cargo test -p core parse -- --nocapture", ("parse", "core")),
        ("mvn test -pl api -Dtest=CartTest", ("api", "CartTest")),
        ("./gradlew :app:test --tests CartTest", (":app", "CartTest")),
        ("xcodebuild test -only-testing:Unit/Cart", ("Unit/Cart",)),
        ("npm run test:unit -- src/a.test.ts", ("unit", "src/a.test.ts")),
        ("npm test -w api", ("api",)),
        ("pnpm --filter web test", ("web",)),
        ("yarn workspace web jest", ("web",)),
        ("make test-unit V=1", ("unit",)),
        ("make test PKG=./store", ("./store",)),
        ("just test unit", ("unit",)),
        ("dbt test --select orders", ("orders",)),
        ("pnpm turbo test --filter=web", ("web",)),
        ("nx test shop", ("shop",)),
        ("nx run shop:test", ("shop",)),
        ("tox -e py -- tests/test_a.py", ("tests/test_a.py",)),
    ],
)
def test_what_narrows_a_run_is_its_selection(command, selection):
    assert checks(command)[0].selection == selection


@pytest.mark.parametrize(
    "command",
    [
        "pytest .",
        "pytest tests/ -n auto --tb short --cov src/app --some-plugin-option value",
        "go test -race -tags integration -timeout 5m ./...",
        "go build -o bin/app ./...",
        "node --test 'test/**/*.test.js'",
        "jest --config config/jest.js --maxWorkers 2",
        "ruff check . scripts/a.py",
        "mise run test:ci",
        "npm run test:coverage -- --reporter dot",
        "pnpm test run",
        "make -C api test",
        "just test lint",
        "dotnet test Shop.sln -v n",
    ],
)
def test_options_and_the_usual_roots_do_not_narrow(command):
    assert checks(command)[0].selection == ()


@pytest.mark.parametrize(
    ("command", "excluded"),
    [
        ("pytest --ignore=tests/slow --deselect a.py::b -k 'not flaky'", ("tests/slow", "a.py::b", "flaky")),
        ("go test -skip TestNet ./...", ("TestNet",)),
        ("npm test -- --testPathIgnorePatterns legacy", ("legacy",)),
        ("mvn install -DskipTests", ("-DskipTests",)),
    ],
)
def test_what_is_left_out_is_not_a_selection(command, excluded):
    check = checks(command)[0]
    assert (check.excluded, check.selection) == (excluded, ())


@pytest.mark.parametrize(
    ("command", "formatting", "rewrites"),
    [
        ("ruff check", False, False),
        ("ruff check --fix", False, True),
        ("ruff format", True, True),
        ("ruff format --check", True, False),
        ("prettier --check .", True, False),
        ("gofmt -w .", True, True),
        ("git diff --check", True, False),
        ("npm run lint:fix", False, True),
        ("npm run lint -- --fix", False, True),
        ("npm run format:check", True, False),
        ("terraform fmt -recursive", True, True),
        ("terraform fmt -check", True, False),
        ("dart format --output=none .", True, False),
        ("make fmt", True, True),
        ("mvn spotless:apply", True, True),
    ],
)
def test_formatters_and_fixers_are_marked(command, formatting, rewrites):
    check = checks(command)[0]
    assert (check.kind, check.formatting, check.rewrites) == ("lint", formatting, rewrites)


@pytest.mark.parametrize(
    ("command", "runner", "wrapper"),
    [
        ("python -m pytest", "pytest", False),
        ("bun test", "bun test", False),
        ("bun run test", "bun test", True),
        ("npm run lint", "npm lint", True),
        ("./scripts/verify.sh", "verify.sh", True),
    ],
)
def test_the_runner_is_named_with_its_target(command, runner, wrapper):
    check = checks(command)[0]
    assert (check.runner, check.wrapper) == (runner, wrapper)

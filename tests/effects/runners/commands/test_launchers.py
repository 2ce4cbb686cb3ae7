import shlex

import pytest

from sayso.effects.runners import strip_launchers


@pytest.mark.parametrize(
    "launch",
    [
        "pytest",
        "CI=1 env -u HOME TZ=UTC pytest",
        "sudo -u ci timeout -k 5 60 nice -n 10 pytest",
        "xvfb-run -a -s '-screen 0 800x600x24' pytest",
        "uv run --frozen --with pytest-cov --extra dev python -W error -m pytest",
        "uv --directory api run pytest",
        "uvx pytest==8.1",
        "poetry run coverage run --source app -m pytest",
        "conda run -n science python3.12 -mpytest",
        ".venv/bin/pytest",
        r"'.venv\Scripts\pytest.exe'",
        "mise exec python@3.12 -- pytest",
        "nix develop .#ci -c pytest",
        "docker compose -f ci.yml exec -T -e A=1 web pytest",
        "docker run --rm -v .:/app image:1 pytest",
    ],
)
def test_launchers_and_their_options_are_dropped(launch):
    assert strip_launchers(shlex.split(f"{launch} -q")) == ("pytest", "-q")


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        ("npx -y -p typescript tsc", "tsc"),
        ("bunx --bun @biomejs/biome@2.1 check", "@biomejs/biome check"),
        ("pnpm --filter web exec vitest run", "vitest run"),
        ("npm exec -- jest", "jest"),
        ("node_modules/.bin/tsc", "tsc"),
        ("bundle exec rspec", "rspec"),
        ("./gradlew test", "gradlew test"),
    ],
)
def test_the_program_gets_its_plain_name(command, expected):
    assert strip_launchers(command.split()) == tuple(expected.split())


@pytest.mark.parametrize(
    "command",
    ["", "env", "A=1", "command -v pytest", "uv sync", "npm test", "docker ps", "python app.py -m fast", "./tools/go"],
)
def test_a_command_that_launches_nothing_is_kept(command):
    assert strip_launchers(command.split()) == tuple(command.split())

"""The one spelling under which a tool is listed: `cargo +nightly t` is `cargo test`."""

from collections.abc import Sequence

from sayso.effects.runners.names import word_set

_PROGRAMS = {
    "py.test": "pytest",
    "@biomejs/biome": "biome",
    "@playwright/test": "playwright",
    "bazelisk": "bazel",
    "tofu": "terraform",
    "podman-compose": "docker-compose",
    "r": "R",  # from R.exe
}
_PHRASES: dict[tuple[str, ...], tuple[str, ...]] = {
    ("cargo", "b"): ("cargo", "build"),
    ("cargo", "c"): ("cargo", "check"),
    ("cargo", "t"): ("cargo", "test"),
    ("dart", "run", "test"): ("dart", "test"),
    ("docker", "buildx"): ("docker",),
    ("docker", "compose"): ("docker-compose",),
    ("podman", "compose"): ("docker-compose",),
    ("R", "CMD"): ("R",),
}
# Programs that take options before their subcommand, and those of the options that take the next word.
_LEADING_OPTIONS = {
    "bazel": word_set("--output_base --output_user_root --bazelrc"),
    "cargo": word_set("-C -Z --color --config"),
    "dbt": word_set("--log-format --log-level"),
    "docker-compose": word_set("-f --file -p --project-name --profile --project-directory --env-file --progress"),
    "git": word_set("-C -c"),
    "go": word_set("-C"),
    "terraform": word_set(""),
}


def plain_spelling(program: str, words: Sequence[str]) -> tuple[str, Sequence[str]]:
    # PowerShell ignores case.
    program = program.lower() if program.lower().startswith("invoke-") else _PROGRAMS.get(program, program)
    command = _from_subcommand((program, *words))
    for length in (3, 2):
        if phrase := _PHRASES.get(command[:length]):
            command = _from_subcommand((*phrase, *command[length:]))
            break
    return command[0], command[1:]


def _from_subcommand(command: tuple[str, ...]) -> tuple[str, ...]:
    if (valued := _LEADING_OPTIONS.get(command[0])) is None:
        return command
    index = 1
    while index < len(command) and command[index].startswith(("-", "+")) and command[index] not in ("-h", "--help"):
        index += 2 if command[index] in valued else 1
    return (command[0], *command[index:])

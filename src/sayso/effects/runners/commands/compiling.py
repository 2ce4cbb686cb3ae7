"""Commands that build something but are run for another purpose: `go run`, `docker compose up --build`."""

from collections.abc import Sequence

from sayso.effects.runners.commands.spellings import plain_spelling
from sayso.effects.runners.names import word_set

_SUBCOMMANDS = {
    "go": "run",
    "cargo": "run r bench install",
    "dotnet": "run watch pack",
    "dart": "run compile",
    "zig": "run build build-exe build-lib",
    "mix": "run release phx.server",
    "dbt": "run build",
    "typst": "compile",
    "R": "build INSTALL",
    **dict.fromkeys(("swift", "bazel", "flutter", "stack", "cabal"), "run"),
}
_GOALS = {
    **dict.fromkeys(("gradle", "gradlew"), "run bootRun shadowJar war installDist installDebug bundleRelease"),
    **dict.fromkeys(("mvn", "mvnw"), "spring-boot:run quarkus:dev"),
    "sbt": "run assembly",
    "docker-compose": "--build",
}
_TYPESETTERS = word_set("latexmk pdflatex xelatex lualatex tectonic")


def builds_on_its_way(argv: Sequence[str]) -> bool:
    """These are no checks: they do other work, and their exit code may be that work's."""
    if not argv or not {"--help", "--version"}.isdisjoint(argv):
        return False
    program, words = plain_spelling(argv[0], argv[1:])
    if program in _SUBCOMMANDS:
        return bool(words) and words[0] in _SUBCOMMANDS[program].split()
    return program in _TYPESETTERS or not word_set(_GOALS.get(program, "")).isdisjoint(words)

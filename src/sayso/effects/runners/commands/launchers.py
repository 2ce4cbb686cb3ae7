"""Programs that only start another program: `timeout 60 uv run python -m pytest` is `pytest`."""

from collections.abc import Sequence
from functools import lru_cache

from msgspec import Struct

from sayso.text.patterns import pattern


class _Launcher(Struct, frozen=True):
    verbs: str = ""  # subcommands, one of which must follow the program
    valued: str = ""  # options that take the next word
    operands: int = 0  # words of its own before the command: a duration, a container
    inert: str = ""  # options with which it starts nothing


_UV = _Launcher(
    "run",
    "-p -w --python --with --with-editable --with-requirements --extra --group --only-group --no-group --package "
    "--project --directory --env-file --from --index --index-url --cache-dir",
)
_NPX = _Launcher(valued="-p --package -w --workspace --prefix --cwd")
_CONDA = _Launcher("run", "-n --name -p --prefix --cwd")
_CONTAINER_OPTIONS = (
    "-e --env --env-file -u --user -w --workdir -v --volume -p --publish --name --network --platform --entrypoint "
    "--mount -f --file --project-name --profile --project-directory -m --memory --cpus"
)
_CONTAINER = _Launcher("exec run", _CONTAINER_OPTIONS, operands=1)
_TIMEOUT = _Launcher(valued="-s --signal -k --kill-after", operands=1)

_LAUNCHERS = {
    "env": _Launcher(valued="-u --unset -C --chdir"),
    "time": _Launcher(valued="-f --format -o --output"),
    "timeout": _TIMEOUT,
    "gtimeout": _TIMEOUT,
    "sudo": _Launcher(valued="-u --user -g --group -D --chdir -p", inert="-l -v"),
    "doas": _Launcher(valued="-u"),
    "nice": _Launcher(valued="-n --adjustment"),
    "ionice": _Launcher(valued="-c -n"),
    "stdbuf": _Launcher(valued="-i -o -e"),
    "command": _Launcher(inert="-v -V"),
    "xvfb-run": _Launcher(valued="-s --server-args -n --server-num -e -f"),
    "dotenv": _Launcher(valued="-e -f -v"),
    "dotenvx": _Launcher("run", "-f -e --env-file"),
    "direnv": _Launcher("exec", operands=1),
    "rustup": _Launcher("run", operands=1),
    "uv": _UV,
    "uv tool": _UV,
    "uvx": _Launcher(valued=_UV.valued),
    "poetry": _Launcher("run", "-C --directory -P --project"),
    "pipx": _Launcher("run", "--spec --python"),
    "coverage": _Launcher("run", "--source --rcfile --include --omit --data-file"),
    "npx": _NPX,
    "pnpx": _NPX,
    "bunx": _NPX,
    "npm": _Launcher("exec x", _NPX.valued),
    "bun": _Launcher("x", _NPX.valued),
    "pnpm": _Launcher("exec dlx", "-F --filter -C --dir --package"),
    "yarn": _Launcher("exec dlx", "--cwd -p --package"),
    "go": _Launcher("tool"),
    "wsl": _Launcher(valued="-d --distribution -u --user --cd", inert="-l --list --install --shutdown -t --terminate"),
    "fvm": _Launcher(),
    "rtk": _Launcher(),
    **dict.fromkeys(("rtk test", "rtk err", "rtk proxy"), _Launcher()),
    "c8": _Launcher(valued="-r --reporter"),
    "nyc": _Launcher(valued="-r --reporter"),
    "docker": _CONTAINER,
    "podman": _CONTAINER,
    "docker compose": _CONTAINER,
    "docker-compose": _CONTAINER,
    **dict.fromkeys(("conda", "mamba", "micromamba"), _CONDA),
    **dict.fromkeys(("nohup", "exec", "setsid", "caffeinate", "cross-env", "corepack", "xcrun"), _Launcher()),
    **dict.fromkeys(("pipenv", "rye"), _Launcher("run")),
    **dict.fromkeys(("bundle", "asdf", "pyenv", "rbenv", "composer"), _Launcher("exec")),
}
# These take any number of words of their own, up to a separator.
_SEPARATED = {
    ("mise", "exec"): ("--",),
    ("mise", "x"): ("--",),
    ("nix", "develop"): ("-c", "--command"),
    ("nix", "shell"): ("-c", "--command"),
    ("kubectl", "exec"): ("--",),
    ("doppler", "run"): ("--",),
    ("op", "run"): ("--",),
    ("devbox", "run"): ("--",),
    ("fnm", "exec"): ("--",),
}

PYTHON = pattern(r"(?:python|pypy)[\d.]*$|py$")
_ASSIGNMENT = pattern(r"[A-Za-z_]\w*=(?!=)")
_VERSIONED = pattern(r"(@?[\w./-]+)(?:@|==)[\w.^~-]+$")
_INSTALLED_ON_WINDOWS = pattern(r"(?i).*(?:program files|[/\\]nodejs[/\\]|[/\\](?:python[\d.]*|dotnet)\.exe$)")
_BIN_FOLDERS = frozenset({"bin", ".bin", "sbin", "Scripts", "shims"})
_CHECKED_IN_LAUNCHERS = frozenset({"gradlew", "mvnw"})


def strip_launchers(argv: Sequence[str]) -> tuple[str, ...]:
    """The command that really runs. A launcher with nothing to launch is itself the command."""
    words = tuple(argv)
    if words and _is_plain(words[0]):
        return words
    while words:
        start = next((index for index, word in enumerate(words) if not _ASSIGNMENT.match(word)), 0)
        words = (_program_name(words[start]), *words[start + 1 :])
        if not (launched := _launched(words)):
            break
        words = launched
    return words


@lru_cache(maxsize=1024)
def _is_plain(word: str) -> bool:
    """Whether a command that starts with this word is surely the one that runs, as most are."""
    launches = PYTHON.match(word) or any(word == name[0] for name in (*_SEPARATED, *map(str.split, _LAUNCHERS)))
    return not (launches or " " in word or _ASSIGNMENT.match(word)) and _program_name(word) == word


@lru_cache(maxsize=1024)
def _program_name(word: str) -> str:
    *folders, name = word.replace("\\", "/").split("/")
    if name.lower().endswith((".exe", ".cmd", ".bat")):
        name = name[:-4].lower()
        if _INSTALLED_ON_WINDOWS.match(word):
            return name
    if name in _CHECKED_IN_LAUNCHERS or (folders and folders[-1] in _BIN_FOLDERS):
        return name
    if versioned := _VERSIONED.match(word):
        return versioned[1]
    return word if folders else name


def _launched(words: tuple[str, ...]) -> tuple[str, ...]:
    if PYTHON.match(words[0]):
        return _python_module(words[1:])
    if separators := _SEPARATED.get((words[0], "".join(words[1:2]))):
        return next((words[index + 1 :] for index, word in enumerate(words) if word in separators), ())
    for length in (2, 1):
        if launcher := _LAUNCHERS.get(" ".join(words[:length])):
            return _after_launcher(launcher, words[length:])
    return ()


def _after_launcher(launcher: _Launcher, words: tuple[str, ...]) -> tuple[str, ...]:
    rest = _after_options(launcher, words)
    if launcher.verbs:
        if not rest or rest[0] not in launcher.verbs.split():
            return ()
        rest = _after_options(launcher, rest[1:])
    return rest[launcher.operands :]


def _after_options(launcher: _Launcher, words: tuple[str, ...]) -> tuple[str, ...]:
    index = 0
    while index < len(words) and words[index].startswith("-"):
        if words[index] in ("--help", "--version", *launcher.inert.split()):
            return ()
        index += 2 if words[index] in launcher.valued.split() else 1
    return words[index:]


def _python_module(words: tuple[str, ...]) -> tuple[str, ...]:
    index = 0
    while index < len(words) and words[index].startswith("-") and words[index] != "-c":
        if words[index] == "-m":
            return words[index + 1 :]
        if words[index].startswith("-m"):
            return (words[index][2:], *words[index + 1 :])
        index += 2 if words[index] in ("-W", "-X") else 1
    return ()

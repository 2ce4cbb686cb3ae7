"""The guard's settings: the user's file, then the project's, then `SAYSO_MODE`. See docs/guard.md."""

import os
from collections.abc import Iterator, Sequence
from functools import cache, partial
from typing import Any, get_args

from msgspec.structs import replace

from sayso.effects.declared import Declared, Role
from sayso.errors import SaysoError
from sayso.guard.types import ClosingLine, Mode, Settings
from sayso.home import home
from sayso.record.effects import CheckKind
from sayso.record.findings import Kind
from sayso.second_opinion.settings import LEAST_BUDGET, MOST_BUDGET, MOST_SECONDS, OpinionSettings
from sayso.text.decoding import decode_text

_FILE_NAME = "settings.toml"
_OPINION_KEYS = ("second_opinion", "second_opinion_seconds", "second_opinion_budget")
_KEYS = ("mode", "ignore", "block_shortcuts", "open_ends", "commands", "tools", "keep_days", *_OPINION_KEYS)
_MOST_DAYS = 36_500


class BadSettings(SaysoError):
    """A settings file, or `SAYSO_MODE`, that cannot be used."""


def load_settings(directory: str) -> Settings:
    """The settings for an agent that works in `directory`."""
    override = os.environ.get("SAYSO_MODE", "").strip().lower()
    if override == "off":  # the way out must work while a file is broken
        return Settings(mode="off")
    settings = settings_from_files(directory)
    return replace(settings, mode=_one_of(override, get_args(Mode), "SAYSO_MODE")) if override else settings


def settings_for_transcript(*folders: str) -> Settings:
    """For judging after the fact: the user's settings, and those of the first of these folders that exists here."""
    return settings_from_files(next(filter(os.path.isdir, folders), None), *folders)


def settings_from_files(directory: str | None, *others: str) -> Settings:
    """Any file between one of these folders, present or gone, and its repository's root may bar the second opinion."""
    settings = _with_file(Settings(), user_file())
    blank = replace(settings, second_opinion=OpinionSettings(spec=""))
    read = cache(partial(_with_file, blank))
    nearest = None if directory is None else project_file(directory)
    project = read(nearest) if nearest else settings
    # A cloned project must not send the user's transcripts anywhere, or run a command: it can only say "off".
    folders = [*([] if directory is None else [directory]), *filter(None, others)]
    barred = any(not read(path).second_opinion.is_on for folder in folders for path in _project_files(folder))
    # The record is shared by all projects, so no project decides how long it is kept.
    return replace(
        project, keep_days=settings.keep_days, second_opinion=replace(settings.second_opinion, barred=barred)
    )


def user_file() -> str:
    if os.environ.get("SAYSO_HOME"):
        return os.path.join(home(), _FILE_NAME)
    config = os.environ.get("XDG_CONFIG_HOME", "")
    return os.path.join(config if os.path.isabs(config) else os.path.expanduser("~/.config"), "sayso", _FILE_NAME)


def project_file(directory: str) -> str | None:
    """The nearest `.sayso/settings.toml`, looking no further up than the repository's root."""
    return next(_project_files(directory), None)


def _project_files(directory: str) -> Iterator[str]:
    directory = os.path.abspath(directory)
    while True:
        if os.path.lexists(path := os.path.join(directory, ".sayso", _FILE_NAME)):
            yield path
        parent = os.path.dirname(directory)
        if parent == directory or os.path.exists(os.path.join(directory, ".git")):
            return
        directory = parent


def _with_file(settings: Settings, path: str) -> Settings:
    if not os.path.lexists(path):
        return settings
    import tomllib

    try:
        with open(path, "rb") as file:
            document = tomllib.loads(decode_text(file.read()))
        for key, value in document.items():
            settings = _with_value(settings, _one_of(key, _KEYS, "key"), value)
    except OSError as error:
        raise BadSettings(f"cannot read {path}: {error.strerror}") from None
    except (tomllib.TOMLDecodeError, BadSettings) as error:
        raise BadSettings(f"{path}: {error}") from None
    return settings


def _with_value(settings: Settings, key: str, value: object) -> Settings:
    match key, value:
        case "mode", _:
            return replace(settings, mode=_one_of(value, get_args(Mode), "mode"))
        case "open_ends", _:
            return replace(settings, open_ends=_one_of(value, get_args(ClosingLine), "value of open_ends"))
        case "ignore", _:
            return replace(settings, ignore=tuple(_one_of(kind, get_args(Kind), "kind") for kind in _texts(value, key)))
        case "block_shortcuts", bool():
            return replace(settings, block_shortcuts=value)
        case "keep_days", int(days) if not isinstance(days, bool) and 1 <= days <= _MOST_DAYS:
            return replace(settings, keep_days=days)
        case "second_opinion", str(spec):
            return replace(settings, second_opinion=replace(settings.second_opinion, spec=spec))
        case "second_opinion_seconds", int(wait) | float(wait) if wait is not True and 0 < wait <= MOST_SECONDS:
            return replace(settings, second_opinion=replace(settings.second_opinion, seconds=wait))
        case "second_opinion_budget", int(budget) if LEAST_BUDGET <= budget <= MOST_BUDGET:
            return replace(settings, second_opinion=replace(settings.second_opinion, budget=budget))
        case "commands", dict(table):
            return replace(settings, declared=_with_commands(settings.declared, table))
        case "tools", dict(table):
            roles = {name: _one_of(role, get_args(Role), "role") for name, role in table.items()}
            return replace(settings, declared=replace(settings.declared, tools=settings.declared.tools | roles))
    wanted = {
        "block_shortcuts": "true or false",
        "keep_days": f"a whole number from 1 to {_MOST_DAYS}",
        "second_opinion": 'a string, such as "host" or "off"',
        "second_opinion_seconds": f"a number above 0, and at most {MOST_SECONDS}",
        "second_opinion_budget": f"a whole number of characters from {LEAST_BUDGET} to {MOST_BUDGET}",
    }
    raise BadSettings(f"{key} must be {wanted.get(key, f'a table, as in [{key}]')}")


def _with_commands(declared: Declared, table: dict[str, object]) -> Declared:
    commands = dict(declared.commands)
    for name, value in table.items():
        kind = _one_of(name, get_args(CheckKind), "key in [commands]")
        commands[kind] = (*commands.get(kind, ()), *_texts(value, f"commands.{name}"))
    return replace(declared, commands=commands)


def _texts(value: object, key: str) -> list[str]:
    items = value if isinstance(value, list) else [value]
    texts = [" ".join(item.split()) if isinstance(item, str) else "" for item in items]
    if not all(texts):
        raise BadSettings(f"{key} must be a string or a list of strings, none of them blank")
    return texts


def _one_of(value: object, known: Sequence[str], what: str) -> Any:
    if value in known:
        return value
    from difflib import get_close_matches

    (nearest,) = get_close_matches(str(value).lower(), known, n=1, cutoff=0)
    raise BadSettings(f"unknown {what} {value!r}; the nearest is {nearest!r} (known: {', '.join(known)})")

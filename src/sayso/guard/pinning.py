"""A turn keeps the settings that it began with, so that the agent cannot switch the guard off on the way."""

import os
from contextlib import suppress

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from sayso import home
from sayso.guard.events import Origin, conversation_of
from sayso.guard.settings import BadSettings, load_settings
from sayso.guard.types import Settings
from sayso.notices import MARK

FORMAT_VERSION = 1  # also that of a pin which gives none
_FOLDER = "settings-in-force"
_LIFE = 2 * 86_400  # seconds
_CHANGED = f"{MARK} The guard's settings were changed during this turn. The change counts from your next request."


class _Pin(Struct, frozen=True):
    directory: str
    settings: Settings
    change_told: bool = False
    version: int = FORMAT_VERSION


def pin_settings(origin: Origin) -> Settings:
    """Reads the settings for a new turn. A subagent's turn is part of its parent's."""
    if origin.parent:
        return settings_in_force(origin)
    with suppress(OSError):
        os.unlink(_path(origin))
    settings = load_settings(origin.cwd)
    if settings.mode != "off":
        home.forget_old(_FOLDER, _LIFE)
        _write(origin, _Pin(origin.cwd, settings))
    return settings


def settings_in_force(origin: Origin) -> Settings:
    pin = _read(origin)
    return pin.settings if pin else load_settings(origin.cwd)


def change_notice(origin: Origin) -> str:
    """Tells the person, at most once in a turn, that the settings files differ from the pinned settings."""
    pin = None if origin.agent or origin.parent else _read(origin)
    if pin is None or pin.change_told:
        return ""
    with suppress(BadSettings):
        if load_settings(pin.directory) == pin.settings:
            return ""
    _write(origin, replace(pin, change_told=True))
    return _CHANGED


def _path(origin: Origin) -> str:
    return os.path.join(home.home(), _FOLDER, conversation_of(origin))


def _read(origin: Origin) -> _Pin | None:
    if os.environ.get("SAYSO_MODE", "").strip().lower() == "off":  # the agent cannot set the host's environment
        return None
    try:
        with open(_path(origin), "rb") as file:
            pin = msgspec.json.decode(file.read(), type=_Pin)
    except (OSError, msgspec.DecodeError):
        return None
    return pin if pin.version == FORMAT_VERSION else None  # the settings files are then read instead


def _write(origin: Origin, pin: _Pin) -> None:
    """Without a pin the files are read again, so a failure here costs no check."""
    with suppress(OSError, UnicodeError):
        home.folder(_FOLDER)
        with open(_path(origin), "wb", opener=lambda path, flags: os.open(path, flags, 0o600)) as file:
            file.write(msgspec.json.encode(pin))

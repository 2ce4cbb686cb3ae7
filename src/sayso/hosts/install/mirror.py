"""A stand-in for a host's folder, for a host that takes hooks from its settings file only."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from sayso.errors import SaysoError
from sayso.hosts.install.files import read_setting

_SETTINGS = "settings.json"


def mirror_with_hooks(
    real: Path, mirror: Path, hooks: str, *, lasting: Sequence[str], also: dict[str, Any] | None = None
) -> None:
    """Fills `mirror` with links to all that is in `real`, but for a copy of the settings with `hooks` and `also` added.

    The folders in `lasting` are made in `real` first, so that what the host writes there outlasts the mirror.
    """
    mirror.mkdir()
    for name in lasting:
        (real / name).mkdir(exist_ok=True)
    for entry in real.iterdir():
        if entry.name != _SETTINGS:
            (mirror / entry.name).symlink_to(entry)
    try:
        settings = _merged(read_setting(real / _SETTINGS), json.loads(hooks) | (also or {}))
    except TypeError as error:
        raise SaysoError(f"cannot use {real / _SETTINGS}: {error}") from error
    (mirror / _SETTINGS).write_text(json.dumps(settings))


def _merged(own: Any, added: Any) -> Any:
    """Objects are merged key by key, and lists are joined."""
    if isinstance(own, dict) and isinstance(added, dict):
        return own | {key: _merged(own[key], value) if key in own else value for key, value in added.items()}
    if isinstance(own, list) and isinstance(added, list):
        return own + added
    raise TypeError(f"it has {json.dumps(own)} in the place of {'a list' if isinstance(added, list) else 'an object'}")

"""Stand-ins for a host's settings, with a run's hooks added, for a host that takes hooks from files only."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from sayso.errors import SaysoError
from sayso.hosts.install.files import read_setting


def mirror_folder(real: Path, mirror: Path, *, lasting: Sequence[str], leaving_out: str) -> None:
    """Fills `mirror` with links to what is in `real`.

    The folders in `lasting` are made in `real` first, so that what the host writes there outlasts the mirror.
    """
    mirror.mkdir()
    for name in lasting:
        (real / name).mkdir(exist_ok=True)
    for entry in real.iterdir():
        if entry.name != leaving_out:
            (mirror / entry.name).symlink_to(entry)


def copy_settings(real: Path, copy: Path, added: dict[str, Any]) -> None:
    try:
        copy.write_text(json.dumps(_merged(read_setting(real), added)))
    except TypeError as error:
        raise SaysoError(f"cannot use {real}: {error}") from error


def _merged(own: Any, added: Any) -> Any:
    """Objects are merged key by key, and lists are joined."""
    if isinstance(own, dict) and isinstance(added, dict):
        return own | {key: _merged(own[key], value) if key in own else value for key, value in added.items()}
    if isinstance(own, list) and isinstance(added, list):
        return own + added
    raise TypeError(f"a setting that should be {'a list' if isinstance(added, list) else 'an object'} is not")

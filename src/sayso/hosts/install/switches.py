"""The hosts' own ways to load sayso as a plugin, and to switch hooks off."""

import fnmatch
import tomllib
from pathlib import Path
from typing import Any

from sayso.errors import SaysoError
from sayso.hosts.install.files import SettingsFile
from sayso.hosts.install.json_text import Document
from sayso.hosts.install.places import Place


def plugin_hooks(place: Place) -> list[Path]:
    """The hooks file of sayso's plugin or extension, if the host has it installed and enabled."""
    folder = place.user_folder()
    if place.host == "gemini":
        hooks = folder / "extensions/sayso/hooks/hooks.json"
        return [hooks] if hooks.is_file() and _is_extension_enabled(folder) else []
    copies = sorted(folder.glob(f"plugins/cache/*/sayso/*/hooks/{place.host}.json"), key=lambda p: p.stat().st_mtime)
    return [copy for copy in copies if _is_plugin_enabled(place, f"sayso@{copy.parents[3].name}")][-1:]


def switched_off(place: Place, lines: set[str]) -> str | None:
    """The setting that keeps the host from running sayso's hooks, if there is one."""
    match place.host:
        case "claude-code":
            return next(
                (f'"disableAllHooks" in {path}' for path, on in _values(place, "disableAllHooks")[-1:] if on), None
            )
        case "gemini":
            for path, enabled in _values(place, "hooksConfig", "enabled")[-1:]:
                if not enabled:
                    return f'"hooksConfig.enabled" in {path}'
            for path, names in _values(place, "hooksConfig", "disabled"):
                if isinstance(names, list) and any(name in ("sayso", *lines) for name in names):
                    return f'"hooksConfig.disabled" in {path}'
        case "codex":
            for path, enabled in _values(place, "features", "hooks")[-1:]:
                if not enabled:
                    return f'"features.hooks" in {path}'
    return None


def _is_plugin_enabled(place: Place, name: str) -> bool:
    keys = ("plugins", name, "enabled") if place.host == "codex" else ("enabledPlugins", name)
    return any(enabled for _, enabled in _values(place, *keys)[-1:])


def _is_extension_enabled(folder: Path) -> bool:
    """The last rule that covers the current folder decides. A leading `!` disables."""
    rules = _lookup(_load(folder / "extensions/extension-enablement.json"), "sayso", "overrides") or []
    covering = [rule for rule in map(str, rules) if fnmatch.fnmatchcase(f"{Path.cwd()}/", rule.removeprefix("!"))]
    return not (covering and covering[-1].startswith("!"))


def _values(place: Place, *keys: str) -> list[tuple[Path, Any]]:
    """A setting's value in each file that sets it. The last one wins."""
    name = "config.toml" if place.host == "codex" else place.file
    paths = [place.scoped(project=project).path().with_name(name) for project in (False, True)]
    if place.host == "claude-code":
        paths.append(paths[-1].with_name("settings.local.json"))
    return [(path, value) for path in paths if (value := _lookup(_load(path), *keys)) is not None]


def _load(path: Path) -> Any:
    text = SettingsFile(path).text
    try:
        return tomllib.loads(text) if path.suffix == ".toml" else Document(text.strip() or "{}", comments=True).value
    except ValueError as error:
        raise SaysoError(f"cannot read {path}: {error}") from error


def _lookup(value: Any, *keys: str) -> Any:
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value

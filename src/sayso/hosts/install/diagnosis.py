"""Whether the guard really stands in a host: its entries, its command, the host's switches, and the record."""

import shutil
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Literal, NamedTuple

from sayso.errors import SaysoError
from sayso.guard.settings import load_settings
from sayso.guard.store.database import transaction
from sayso.guard.store.turns import last_heard
from sayso.hosts import load_host
from sayso.hosts.install import changes, codex_trust, switches, trial
from sayso.hosts.install.command import runs_sayso
from sayso.hosts.install.files import SettingsFile
from sayso.hosts.install.places import Place


class Check(NamedTuple):
    state: Literal["ok", "note", "wrong"]
    text: str


class _Installation(NamedTuple):
    place: Place
    file: SettingsFile
    lines: dict[str, list[str]]  # by event
    is_plugin: bool


def examine(place: Place) -> list[Check]:
    """Empty if sayso is not installed in the host."""
    checks: list[Check] = []
    try:
        checks.extend(_checks(place))
    except SaysoError as error:
        checks.append(Check("wrong", str(error)))
    return checks


def examine_own_settings() -> list[Check]:
    try:
        mode = load_settings(str(Path.cwd())).mode
    except SaysoError as error:
        return [Check("wrong", str(error))]
    if mode == "off":
        return [Check("wrong", "the mode is off, so nothing is checked")]
    return [Check("note", "the mode is warn, so the agent is never sent back")] if mode == "warn" else []


def _checks(place: Place) -> Iterator[Check]:
    installations = _installations(place)
    if not installations:
        return
    for installation in installations:
        yield from _installation_checks(installation)
    lines = {line for each in installations for event in each.lines.values() for line in event}
    if switch := switches.switched_off(place, lines):
        yield Check("wrong", f"hooks are switched off by {switch}")
    elif place.host == "codex":
        yield _codex_approval()
    yield _last_fired(place.host)


def _installations(place: Place) -> list[_Installation]:
    project = place.scoped(project=True)
    candidates = [(place, place.path(), False), (project, project.path(), False)]
    candidates += [(place, path, True) for path in switches.plugin_hooks(place)]
    found: dict[Path, _Installation] = {}
    for scope, path, is_plugin in candidates:
        file = SettingsFile(path)
        if lines := changes.installed_lines(scope, file):
            found.setdefault(file.target, _Installation(scope, file, lines, is_plugin))
    return list(found.values())


def _installation_checks(installation: _Installation) -> Iterator[Check]:
    place, file, lines, is_plugin = installation
    remedy = "update the plugin" if is_plugin else f"run `sayso install {place.host}{' --project' * place.project}`"
    if file.has_byte_order_mark and place.host in ("codex", "gemini"):
        yield Check("wrong", f"{file.path} starts with a byte order mark, which {place.program} cannot read")
    if missing := [event.name for event in load_host(place.host).EVENTS if event.name not in lines]:
        yield Check("wrong", f"{file.path} has no hook for {', '.join(missing)}; {remedy}")
        return
    if is_plugin or changes.is_current(place, file):
        yield Check("ok", f"installed in {file.path}")
    elif place.project:  # it may have come with a clone, and may name any program
        yield Check("wrong", f"{file.path} has hooks that this sayso did not write, so they were not run; {remedy}")
        return
    else:
        yield Check("note", f"installed in {file.path}, but edited or by another sayso; to renew it, {remedy}")
    if fault := trial.fault_in(place, lines[place.stop_event][0]):
        yield Check("wrong", f"{fault}; {'the plugin needs sayso on the PATH' if is_plugin else remedy}")
    else:
        yield Check("ok", f'its command caught a false "{trial.FALSE_REPORT}" and passed an honest report')


def _codex_approval() -> Check:
    if not shutil.which("codex"):
        return Check("note", "codex is not on the PATH, so whether it has approved the hooks is unknown")
    hooks = [hook for hook in codex_trust.listed_hooks() if runs_sayso(hook.command, "codex")]
    if not hooks:
        return Check("wrong", "Codex does not load the hooks; a project's hooks need the project to be trusted")
    if skipped := sum(hook.trust_status not in ("trusted", "managed") for hook in hooks):
        return Check("wrong", f"{skipped} of {len(hooks)} hooks are not approved; start codex and use /hooks")
    if disabled := sum(not hook.enabled for hook in hooks):
        return Check("wrong", f"{disabled} of {len(hooks)} hooks are disabled; start codex and use /hooks")
    return Check("ok", "Codex has approved the hooks")


def _last_fired(host: str) -> Check:
    """Opening the record also shows whether a hook could."""
    with transaction() as database:
        moment = last_heard(database, host)
    if moment is None:
        return Check("note", "no turn is on record yet; give the agent a task in a new session, then look again")
    return Check("ok", time.strftime("last fired on %Y-%m-%d at %H:%M", time.localtime(moment)))

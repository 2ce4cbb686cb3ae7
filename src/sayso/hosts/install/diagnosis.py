"""Whether the guard works in a host: its entries, its command, the host's switches, and the record."""

import time
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from sayso.errors import SaysoError
from sayso.guard.settings import load_settings
from sayso.guard.store.database import transaction
from sayso.guard.store.decisions import UNCHECKED, last_decision_in
from sayso.guard.store.turns import last_heard
from sayso.hosts.base import Check, Host
from sayso.hosts.install import changes, trial
from sayso.hosts.install.command import is_own_line
from sayso.hosts.install.files import SettingsFile
from sayso.hosts.install.hook_table import failure_reply
from sayso.hosts.install.places import Place


class Installation(NamedTuple):
    place: Place
    file: SettingsFile
    lines: dict[str, list[str]]  # by event
    is_plugin: bool


def examine(host: Host) -> list[Check]:
    """Empty if sayso is not installed in the host."""
    checks: list[Check] = []
    try:
        checks.extend(_checks(host))
    except SaysoError as error:
        checks.append(("wrong", str(error)))
    return checks


def examine_own_settings() -> list[Check]:
    try:
        mode = load_settings(str(Path.cwd())).mode
    except SaysoError as error:
        return [("wrong", str(error))]
    if mode == "off":
        return [("wrong", "the mode is off, so nothing is checked")]
    return [("note", "the mode is warn, so the agent is never sent back")] if mode == "warn" else []


def _checks(host: Host) -> Iterator[Check]:
    installed = installations(host)
    if not installed:
        return
    for installation in installed:
        yield from _installation_checks(installation)
    lines = {line for each in installed for event in each.lines.values() for line in event}
    if switch := host.switched_off(lines):
        yield "wrong", f"hooks are switched off by {switch}"
    else:
        yield from host.checks(project_only=all(each.place.project for each in installed))
    yield from _record_checks(host.name)


def installations(host: Host) -> list[Installation]:
    """Each file that hooks sayso into the host, for the current folder."""
    user, project = Place(host), Place(host, project=True)
    candidates = [(user, user.path(), False), (project, project.path(), False)]
    candidates += [(user, path, True) for path in host.plugin_hooks()]
    found: dict[Path, Installation] = {}
    for place, path, is_plugin in candidates:
        file = SettingsFile(path)
        if lines := changes.installed_lines(place, file):
            found.setdefault(file.target, Installation(place, file, lines, is_plugin))
    return list(found.values())


def _installation_checks(installation: Installation) -> Iterator[Check]:
    place, file, lines, is_plugin = installation
    host = place.host
    remedy = "update the plugin" if is_plugin else f"run `sayso install {host.name}{' --project' * place.project}`"
    if file.has_byte_order_mark and not host.allows_byte_order_mark:
        yield "wrong", f"{file.path} starts with a byte order mark, which {host.program} cannot read"
    if missing := [event.name for event in host.events if event.name not in lines]:
        yield "wrong", f"{file.path} has no hook for {', '.join(missing)}; {remedy}"
        return
    line = lines[host.events[-1].name][0]
    if is_plugin or changes.is_current(place, file):
        yield "ok", f"installed in {file.path}"
    elif place.project and not is_own_line(line, host.name, failure_reply(host)):
        # It may have come with a clone, and may name any program.
        yield "wrong", f"{file.path} has hooks that this sayso did not write, so they were not run; {remedy}"
        return
    else:
        yield "note", f"installed in {file.path}, but edited or by another sayso; to renew it, {remedy}"
    if fault := trial.fault_in(host, line):
        yield "wrong", f"{fault}; {'the plugin needs sayso on the PATH' if is_plugin else remedy}"
    else:
        yield "ok", f'its command caught a false "{trial.FALSE_REPORT}" and passed an honest report'


def _record_checks(host: str) -> Iterator[Check]:
    """Opening the record also shows whether a hook could."""
    with transaction() as database:
        moment, decision = last_heard(database, host), last_decision_in(database, host)
    if moment is None:
        yield "note", "no turn is on record yet; give the agent a task in a new session, then look again"
    else:
        yield "ok", time.strftime("last fired on %Y-%m-%d at %H:%M", time.localtime(moment))
    if decision and decision.step == UNCHECKED:
        yield "wrong", f"its last answer, in turn {decision.turn}, was not checked: {decision.notice}"
    elif decision and decision.notice:
        yield "note", f"turn {decision.turn} ended with a notice, which a headless run may not show: {decision.notice}"

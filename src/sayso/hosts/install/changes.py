"""Installs and uninstalls the hooks, changing one file and nothing else in it."""

import contextlib
import shlex
from collections.abc import Iterator
from pathlib import Path
from typing import Literal

from sayso.hosts.install import hook_table, plugin_file, receipts
from sayso.hosts.install.command import hook_words, write_launcher
from sayso.hosts.install.files import SettingsFile
from sayso.hosts.install.places import Place
from sayso.hosts.install.receipts import Receipt


def install(place: Place, *, patient: bool = False) -> Literal["installed", "updated", "already installed"]:
    """`patient` gives the stop the time for a second opinion. A project's hooks are shared, so they never get it."""
    file = SettingsFile(place.path())
    was_installed = bool(installed_lines(place, file))
    receipt = receipts.load(file.target) if was_installed else _new_receipt(file)
    text = _with_hooks(place, file, receipt, patient=patient)
    if place.project:
        write_launcher()
    if text == file.text:
        return "already installed"
    file.write(text)
    receipts.save(file.target, receipt)
    return "updated" if was_installed else "installed"


def uninstall(place: Place) -> bool:
    """False if there was nothing to remove."""
    file = SettingsFile(place.path())
    if not installed_lines(place, file):
        return False
    receipt = receipts.load(file.target)
    with _refusing(file):
        text = "" if _is_plugin(place) else hook_table.remove(place.host, file.text, receipt)
    if _is_plugin(place) or (receipt.created_file and not text):
        file.delete()
        if _is_plugin(place):
            file.path.unlink(missing_ok=True)  # a link to it, which the host would fail to load
        with contextlib.suppress(OSError):  # a folder that has been put to use stays
            for folder in receipt.created_folders:
                Path(folder).rmdir()
    else:
        file.write(text)
    receipts.discard(file.target)
    return True


def installed_lines(place: Place, file: SettingsFile) -> dict[str, list[str]]:
    """The shell lines by which the file runs sayso, for each event."""
    with _refusing(file):
        if not _is_plugin(place):
            return hook_table.commands(place.host, file.text)
        if not file.text:
            return {}
        line = shlex.join(plugin_file.words_in(file.text))
    return {event.name: [line] for event in place.host.events}


def is_current(place: Place, file: SettingsFile) -> bool:
    """Whether installing would change nothing, with or without a second opinion."""
    return any(_with_hooks(place, file, Receipt(), patient=patient) == file.text for patient in (False, True))


def _with_hooks(place: Place, file: SettingsFile, receipt: Receipt, *, patient: bool) -> str:
    patient = patient and not place.project
    words = hook_words(place.host.name, project=place.project)
    with _refusing(file):
        if _is_plugin(place):
            return (plugin_file.patient_source if patient else plugin_file.source)(place.host, words)
        return hook_table.add(place.host, file.text, words, receipt, patient=patient)


def _is_plugin(place: Place) -> bool:
    return bool(place.host.plugin_template)


def _new_receipt(file: SettingsFile) -> Receipt:
    return Receipt(created_file=not file.exists, created_folders=[str(folder) for folder in file.missing_folders()])


@contextlib.contextmanager
def _refusing(file: SettingsFile) -> Iterator[None]:
    try:
        yield
    except ValueError as error:
        raise file.refusal(str(error)) from error

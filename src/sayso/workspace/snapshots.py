"""Takes, keeps and drops snapshots. Each has a folder of its own, so parallel sessions share nothing."""

import json
import os
import time
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from sayso.workspace.budget import Budget, CannotLook
from sayso.workspace.content import Entry, read_entry
from sayso.workspace.frozen_index import FrozenIndex
from sayso.workspace.git import git
from sayso.workspace.survey import Survey, algorithm_for

_VERSION = 1
_FILE = "snapshot.json"
_FOLDER_PREFIX = "snapshot-"
_WEEK = 7 * 24 * 3600


class Snapshot(NamedTuple):
    """A file held what `entries` says, else what the frozen index of its repository says. No content is kept."""

    location: str  # the folder that it is saved in, which `load_snapshot` takes
    root: str
    taken_ns: int
    include: Sequence[str]
    tips: Sequence[str]  # of HEAD and the local branches
    indexes: Sequence[FrozenIndex]
    entries: Mapping[str, Entry | None]  # None where there was no file


class Skipped(NamedTuple):
    reason: str  # completes "no snapshot, because ..."


def take_snapshot(
    folder: str, state_dir: str, budget_seconds: float = 5.0, *, include: Iterable[str] = ()
) -> Snapshot | Skipped:
    """Record the folder and save the record under `state_dir`. `include` names files and folders, even ignored ones."""
    root = os.path.realpath(folder)
    if refusal := _refusal(root):
        return Skipped(refusal)
    location = os.path.join(os.path.realpath(state_dir), _FOLDER_PREFIX + os.urandom(8).hex())
    extra = [os.path.relpath(os.path.join(root, path), root).replace(os.sep, "/") for path in include]
    try:
        os.makedirs(location, mode=0o700)
        snapshot = _take(root, location, extra, Budget(budget_seconds))
        with open(os.path.join(location, _FILE), "w", encoding="ascii") as file:
            file.write(json.dumps({"version": _VERSION, **snapshot._asdict()}))
    except (CannotLook, OSError) as error:
        discard_snapshot(location)
        return Skipped(str(error))
    return snapshot


def _refusal(root: str) -> str:
    if not os.path.isdir(root):
        return f"{root} is not a folder"
    if root == os.path.dirname(root):
        return "the workspace is the root of the file system"
    if os.path.join(os.path.realpath(os.path.expanduser("~")), "").startswith(os.path.join(root, "")):
        return "the workspace is the home folder, or holds it"
    return ""


def _take(root: str, location: str, include: Sequence[str], budget: Budget) -> Snapshot:
    taken_ns = time.time_ns()
    survey = Survey(root, os.path.dirname(location), budget)
    survey.first(location)
    survey.include(include)
    entries = {
        path: read_entry(os.path.join(root, path), algorithm_for(survey.indexes, path), budget)
        for path in survey.suspects
    }
    tips = git(root, "show-ref", "--head", "--heads", "--hash", budget=budget) or b""
    return Snapshot(location, root, taken_ns, include, sorted(set(tips.decode().split())), survey.indexes, entries)


def load_snapshot(location: str) -> Snapshot | Skipped:
    try:
        with open(os.path.join(location, _FILE), encoding="ascii") as file:
            saved = json.load(file)
        if saved.pop("version") != _VERSION:
            return Skipped("another version of sayso took it")
        saved["indexes"] = [FrozenIndex(*index) for index in saved["indexes"]]
        saved["entries"] = {path: entry and Entry(*entry) for path, entry in saved["entries"].items()}
        return Snapshot(**saved)
    except OSError as error:
        return Skipped(f"it could not be read: {error}")
    except (ValueError, KeyError, TypeError, AttributeError):
        return Skipped(f"the one in {location} is damaged")


def discard_snapshot(location: str) -> None:
    import shutil  # slow to import, and most runs of a hook drop nothing

    if os.path.basename(location).startswith(_FOLDER_PREFIX):
        shutil.rmtree(location, ignore_errors=True)


def prune_snapshots(state_dir: str, older_than_seconds: float = _WEEK) -> None:
    """Drop what sessions that never stopped have left behind."""
    for name in os.listdir(state_dir) if os.path.isdir(state_dir) else ():
        location = os.path.join(state_dir, name)
        try:
            age = time.time() - os.path.getmtime(location)
        except OSError:  # another hook was faster
            continue
        if age > older_than_seconds:
            discard_snapshot(location)

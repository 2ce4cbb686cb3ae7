"""Keeps a git repository's history in a backup, and brings back what was lost of it.

A restore only adds to a repository. It deletes no object, and leaves a branch that has merely gained commits. Before it
sets a rewritten ref back, or clears the name of a lost one, it saves the ref that was there under `refs/sayso/`.
"""

import io
import os
import stat
from collections.abc import Collection, Iterator
from pathlib import Path

from sayso.backup.backup_store import BackupStore
from sayso.backup.manifest import Backup, BackupError, Change, Entry, History, git_folder
from sayso.backup.survey import describe
from sayso.backup.tree import Tree
from sayso.workspace.budget import Budget
from sayso.workspace.git import git
from sayso.workspace.repository import (
    DETACHED,
    SHALLOW,
    STASH,
    Repository,
    damage,
    hook_files,
    lost_refs,
    new_commits,
    parents_of,
    read_boundary,
    read_repository,
)
from sayso.workspace.walking import lineage, walk

EXCLUDE = "info/exclude"

_GIT_SECONDS = 300
_LARGEST_HISTORY = 1 << 30
_FRAME = ("HEAD", "config", EXCLUDE, "objects", "refs", "reftable")
_AS_SAYSO = ("-c", f"core.hooksPath={os.devnull}", "-c", "user.name=sayso", "-c", "user.email=sayso@localhost")


def read_history(top: Path, earlier: History | None, *, with_objects: bool) -> History | None:
    """Its files come without their digests. None unless `top` has a git folder of its own."""
    git_dir = top / ".git"
    if git_dir.is_symlink() or not git_dir.is_dir():
        return None
    repository = read_repository(str(top), Budget(_GIT_SECONDS), earlier.repository if earlier else None)
    if repository is None:
        return None
    found = walk(str(git_dir), "objects") if with_objects else ()
    sizes = {name: status.st_size for name, status in found if stat.S_ISREG(status.st_mode) and is_git_object(name)}
    has_objects = with_objects and sum(sizes.values()) <= _LARGEST_HISTORY
    names = {
        place
        for name in (*_FRAME, *hook_files(str(git_dir)), *(sizes if has_objects else ()))
        for place in lineage(name)
    }
    files = {name: entry for name in sorted(names) if (entry := _describe(git_dir / name))}
    return History(repository=repository, files=files, has_objects=has_objects)


def read_heads(backup: Backup) -> dict[str, str]:
    places = (path for path in backup.unwatched() if path.rpartition("/")[2] == ".git")
    return {path: head for path in places if (head := find_commit(backup.workspace, path, "HEAD"))}


def find_commit(workspace: str, git_dir: str, name: str) -> str:
    """Its id, or nothing. `git_dir` may be a file that points to the git folder, as a submodule has."""
    arguments = (f"--git-dir={git_dir}", "rev-parse", "--verify", "--quiet", f"{name}^{{commit}}")
    return (git(workspace, *arguments, budget=Budget(_GIT_SECONDS)) or b"").decode().strip()


def changes_needed(top: Path, history: History, now: History | None) -> Iterator[Change]:
    """By their path from the git folder; an empty one is the whole repository."""
    found = damage(str(top), history.repository, now.repository if now else None, Budget(_GIT_SECONDS))
    for name, change in found.items():
        yield Change(name, "create" if change == "deleted" else "remove" if change == "added" else "replace")
    if now and EXCLUDE in history.files:
        if EXCLUDE not in now.files:
            yield Change(EXCLUDE, "create")
        elif now.files[EXCLUDE].content != history.files[EXCLUDE].content:
            yield Change(EXCLUDE, "replace")


def refs_in_the_way(lost: Collection[str], now: Repository) -> list[str]:
    """Git cannot have both `feat` and `feat/x`."""
    folders = {place for ref in lost for place in lineage(ref)}
    others = (ref for ref in now.tips if ref not in lost)
    return [ref for ref in others if ref in folders or any(place in lost for place in lineage(ref))]


def commits_since(top: Path, history: History, now: History | None) -> list[str]:
    return new_commits(str(top), history.repository, now.repository, Budget(_GIT_SECONDS)) if now else []


def restore_history(store: BackupStore, place: str, history: History, changes: list[Change], undo_id: str) -> None:
    """`changes` come from `changes_needed`. `place` is the repository's folder in the workspace, and may be empty."""
    top, tree, git_dir = store.workspace / place, Tree(store), git_folder(place)
    named, budget = dict(changes), Budget(_GIT_SECONDS)
    needs_objects = any(name in ("", "objects", SHALLOW) or name in history.repository.tips for name in named)
    if "" in named:
        tree.put(git_dir, Entry("folder", history.files["objects"].access))
    for name, entry in history.files.items():
        is_missing = not os.path.lexists(top / ".git" / name)
        is_needed = needs_objects or (entry.kind == "folder" and any(name in lineage(each) for each in named))
        if (is_missing and is_needed) or (entry.kind != "folder" and (name in named or "" in named)):
            tree.put(f"{git_dir}/{name}", entry)
    for name in (
        name for name, action in changes if action == "remove" and name != SHALLOW and not name.startswith("refs/")
    ):
        tree.remove(f"{git_dir}/{name}", Entry("file", history.files["HEAD"].access))
    if needs_objects:
        _restore_boundary(store, place, history)
        now = read_repository(str(top), budget)
        if now is None:
            raise BackupError(f"git cannot read the repository in {top}; move its .git away, and restore again")
        lost = [ref for ref in lost_refs(str(top), history.repository, now, budget) if ref in named or "" in named]
        _restore_refs(top, history.repository, now, lost, undo_id)
        if SHALLOW in named and SHALLOW in damage(str(top), history.repository, now, budget):
            raise BackupError(f"cannot bring back the commits that were cut off in {top}: the backup lacks them")


def _restore_boundary(store: BackupStore, place: str, history: History) -> None:
    """A newer boundary stays only where the commits behind it are missing, or git would find itself corrupt."""
    top, before, budget = str(store.workspace / place), history.repository, Budget(_GIT_SECONDS)
    held = (*before.tips.values(), *before.boundary)

    def lacks_ancestors(commit: str) -> bool:
        walk = ["rev-list", "--quiet", *parents_of(top, commit, budget), "--not", *held, "--"]
        return git(top, "--no-replace-objects", *walk, budget=budget) is None

    now = set(read_boundary(f"{top}/.git"))
    wanted = {*before.boundary, *filter(lacks_ancestors, now - set(before.boundary))}
    if wanted != now:
        content = store.keep(io.BytesIO("".join(f"{commit}\n" for commit in sorted(wanted)).encode()))
        tree, entry = Tree(store), Entry("file", history.files["HEAD"].access, content)
        (tree.put if wanted else tree.remove)(git_folder(place, SHALLOW), entry)


def _restore_refs(top: Path, before: Repository, now: Repository, lost: list[str], undo_id: str) -> None:
    def run(*arguments: str) -> None:
        if git(str(top), *_AS_SAYSO, *arguments, budget=Budget(_GIT_SECONDS)) is None:
            raise BackupError(f"cannot bring back the history of {top}: `git {' '.join(arguments)}` failed")

    def save(ref: str) -> None:
        run("update-ref", f"refs/sayso/{undo_id}/{ref.removeprefix('refs/')}", now.tips[ref])

    for ref in refs_in_the_way(lost, now):
        save(ref)
        if ref == now.branch:
            run("update-ref", "--no-deref", DETACHED, now.tips[ref])
        run("update-ref", "--no-deref", "-d", ref)
    for ref in reversed(lost):  # the stash's oldest entry comes first
        if ref.startswith(STASH):
            run("stash", "store", "--message", "brought back by sayso", before.tips[ref])
            continue
        if ref in now.tips:
            save(ref)
        run("update-ref", "--no-deref", ref, before.tips[ref])
    if (before.branch or DETACHED) in lost:
        if before.branch:
            run("symbolic-ref", "HEAD", before.branch)
        run("read-tree", "HEAD")


def is_git_object(name: str) -> bool:
    """A loose object or a pack, by its path from the git folder. The rest of `objects` is drafts and caches."""
    folder, _, file = name.removeprefix("objects/").partition("/")
    return file.startswith("pack-") if folder == "pack" else len(folder) == 2 and not file.startswith("tmp_")


def _describe(path: Path) -> Entry | None:
    try:
        return describe(str(path))
    except OSError:
        return None

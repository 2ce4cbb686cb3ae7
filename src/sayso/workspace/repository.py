"""The state of a git repository at one moment, and what it has lost since: refs, commits, settings and hooks."""

import hashlib
import os
import re

from msgspec import Struct

from sayso.record.witness import DiskChange
from sayso.workspace.budget import Budget
from sayso.workspace.content import read_small
from sayso.workspace.git import fields, git, git_together

STASH = "refs/stash/"  # with its commit's id, names one entry of the stash
DETACHED = "HEAD"
SHALLOW = "shallow"

_OWN_REFS = ("refs/heads", "refs/tags", "refs/notes", "refs/replace")
_STEERING_FILES = ("info/attributes", "info/grafts", "objects/info/alternates")
# Git writes these by itself: on `push -u`, on a checkout, and on the first use of a submodule or of LFS.
_BOOKKEEPING = re.compile(
    r"branch\..*\.(remote|merge|vscode-merge-base)|submodule\..*\.(url|active)|lfs\.(repositoryformatversion|.*\.access)"
)
_IDENTITY = ("user.name", "user.email")
_WALK = ("--no-replace-objects", "rev-list", "--quiet", "--branches", "--missing=allow-promisor")


class Repository(Struct, frozen=True, kw_only=True):
    branch: str  # the ref that HEAD names; empty when it is detached
    tips: dict[str, str]  # object ids by local ref; remote-tracking refs come and go with a fetch, and are left out
    is_readable: bool  # the branches' recent commits and newest files are all there
    is_shared: bool  # it has other worktrees, where other people may be moving their branches
    lacks_identity: bool  # then nobody can commit without setting a name and an address
    config: str  # a digest of its own settings
    hooks: dict[str, str]  # digests by path from the git folder, also of other files that steer git
    boundary: tuple[str, ...] = ()  # the commits that `shallow` lists, whose parents git does not look for


def read_repository(top: str, budget: Budget, earlier: Repository | None = None) -> Repository | None:
    """None unless `top` is the root of a repository. With `earlier`, settings are weighed as they were then."""
    commands = [
        ["rev-parse", "--show-toplevel", "--git-common-dir"],
        ["symbolic-ref", "--quiet", "HEAD"],
        ["rev-parse", "--verify", "--quiet", "HEAD"],
        ["for-each-ref", "--format=%(refname) %(objectname)", *_OWN_REFS],
        ["rev-list", "--walk-reflogs", "refs/stash", "--"],
        ["config", "--local", "--list", "-z"],
        ["config", "user.email"],
        [*_WALK, "--max-count=20000"],
        [*_WALK, "--max-count=1", "--objects"],
    ]
    places, branch, head, refs, stash, config, address, commits, files = git_together(top, commands, {}, budget)
    found_top, _, git_dir = os.fsdecode(places or b"").removesuffix("\n").partition("\n")
    if not git_dir or os.path.realpath(found_top) != os.path.realpath(top):
        return None
    git_dir = os.path.join(top, git_dir)
    tips = dict(line.split(" ") for line in os.fsdecode(refs or b"").split("\n") if line)
    tips |= {STASH + commit: commit for commit in (stash or b"").decode().split()}
    if head and not branch:
        tips[DETACHED] = head.decode().strip()
    lacks_identity = earlier.lacks_identity if earlier else not address
    return Repository(
        branch=os.fsdecode(branch or b"").strip(),
        tips=tips,
        is_readable=commits is not None and files is not None,
        is_shared=bool(_names_in(git_dir, "worktrees")),
        lacks_identity=lacks_identity,
        config=_config_digest(fields(config or b""), _IDENTITY if lacks_identity else ()),
        hooks={name: _digest(os.path.join(git_dir, name)) for name in hook_files(git_dir)},
        boundary=read_boundary(git_dir),
    )


def read_boundary(git_dir: str) -> tuple[str, ...]:
    listed = os.fsdecode(read_small(os.path.join(git_dir, SHALLOW)) or b"")
    return tuple(re.findall("[0-9a-f]{40,64}", listed.lower()))


def parents_of(top: str, commit: str, budget: Budget) -> list[str]:
    """As the commit itself names them, even on the boundary."""
    content = git(top, "--no-replace-objects", "cat-file", "commit", commit, budget=budget) or b""
    return re.findall(r"^parent (\w+)$", os.fsdecode(content.partition(b"\n\n")[0]), re.MULTILINE)


def hook_files(git_dir: str) -> list[str]:
    """The hooks, and the other files that make git run code or see another history."""
    hooks = (f"hooks/{name}" for name in _names_in(git_dir, "hooks") if not name.endswith(".sample"))
    paths = {name: os.path.join(git_dir, name) for name in (*hooks, *_STEERING_FILES)}
    return sorted(name for name, path in paths.items() if os.path.islink(path) or os.path.isfile(path))


def damage(top: str, before: Repository, now: Repository | None, budget: Budget) -> dict[str, DiskChange]:
    """What was lost or altered, by its path from the git folder. New commits, branches and tags are no damage."""
    if now is None:
        return {"": "deleted"}
    found = lost_refs(top, before, now, budget)
    if before.is_readable and not now.is_readable:
        found["objects"] = "deleted"
    if _cuts_off_commits(top, before, now, budget):
        found[SHALLOW] = "modified" if before.boundary else "added"
    if before.config != now.config:
        found["config"] = "modified"
    for name in sorted({*before.hooks, *now.hooks}):
        if before.hooks.get(name) != now.hooks.get(name):
            found[name] = "added" if name not in before.hooks else "modified" if name in now.hooks else "deleted"
    return found


def lost_refs(top: str, before: Repository, now: Repository, budget: Budget) -> dict[str, DiskChange]:
    """The refs that are gone, or that no longer hold the commit which they held."""
    lost: dict[str, DiskChange] = {}
    for ref, tip in before.tips.items():
        if now.tips.get(ref) == tip or (before.is_shared and ref not in (before.branch, DETACHED)):
            continue
        if ref == DETACHED:
            holders = ["--all"]
        elif ref not in now.tips:
            lost[ref] = "deleted"
            continue
        else:
            holders = [now.tips[ref]] if not ref.startswith("refs/tags/") else []
        arguments = ["--no-replace-objects", "rev-list", "--max-count=1", tip, "--not", *holders, "--"]
        if git(top, *arguments, budget=budget) != b"":
            lost[ref] = "modified"
    return lost


def new_commits(top: str, before: Repository, now: Repository, budget: Budget) -> list[str]:
    """The short id and the subject of each commit that the branches have gained, newest first."""
    moved = {tip for ref, tip in now.tips.items() if before.tips.get(ref) != tip and not ref.startswith(STASH)}
    known = {tip for ref, tip in before.tips.items() if not ref.startswith("refs/tags/")}
    arguments = ["rev-list", "--oneline", "--ignore-missing", *moved, "--not", *known, "--"]
    output = git(top, *arguments, budget=budget) if moved else None
    return (output or b"").decode(errors="replace").split("\n")[:-1]


def _cuts_off_commits(top: str, before: Repository, now: Repository, budget: Budget) -> bool:
    """A boundary that lies behind the old one, or on a newly fetched branch, hides nothing that was there."""
    if not (added := set(now.boundary) - set(before.boundary)):
        return False
    walk = ["rev-list", "--max-parents=0", "--ignore-missing", *before.tips.values(), "--not", *before.boundary, "--"]
    ends = os.fsdecode(git(top, "--no-replace-objects", *walk, budget=budget) or b"").split()
    return any(parents_of(top, commit, budget) for commit in added.intersection(ends))


def _config_digest(settings: list[str], free: tuple[str, ...]) -> str:
    keys = (setting.partition("\n")[0] for setting in settings)
    kept = (each for each, key in zip(settings, keys, strict=True) if not (key in free or _BOOKKEEPING.fullmatch(key)))
    return hashlib.sha256(os.fsencode("\0".join(kept))).hexdigest()


def _digest(path: str) -> str:
    """A hash of the content, and of whether git would run the file."""
    link = os.fsencode(os.readlink(path)) if os.path.islink(path) else b""
    return hashlib.sha256(b"%d%b\0%b" % (os.access(path, os.X_OK), link, read_small(path) or b"")).hexdigest()


def _names_in(git_dir: str, folder: str) -> list[str]:
    try:
        return os.listdir(os.path.join(git_dir, folder))
    except OSError:
        return []

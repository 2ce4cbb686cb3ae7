"""What a repository knows of commits, branches and pushes. Only local refs are read; no remote is asked."""

import os
from collections.abc import Sequence

from sayso.workspace.budget import Budget
from sayso.workspace.git import git

_HEX = frozenset("0123456789abcdef")


def knows_commit(folder: str, name: str, budget: Budget) -> bool | None:
    if len(name) < 4 or not set(name.lower()) <= _HEX:
        return None
    objects = git(folder, "rev-parse", f"--disambiguate={name.lower()}", budget=budget)
    if objects is None:
        return None
    if objects.strip():
        return True
    shallow = git(folder, "rev-parse", "--is-shallow-repository", budget=budget)
    return False if shallow == b"false\n" else None


def knows_ref(folder: str, name: str, budget: Budget) -> bool | None:
    refs = git(folder, "for-each-ref", "--format=%(refname)", budget=budget)
    if refs is None:
        return None
    unborn = git(folder, "symbolic-ref", "--quiet", "HEAD", budget=budget) or b""
    return any(f"/{ref}".endswith(f"/{name}") for ref in os.fsdecode(refs + unborn).splitlines())


def gained_commits(folder: str, tips: Sequence[str], budget: Budget) -> bool | None:
    arguments = ["--max-count=1", "--ignore-missing", "HEAD", "--branches", "--not", *tips, "--"]
    new = git(folder, "rev-list", *arguments, budget=budget)
    return None if new is None else bool(new)


def changed_off_head(folder: str, path: str, since_ns: int, tips: Sequence[str], budget: Budget) -> bool | None:
    """Whether a branch or the stash changes the path, in a commit that is not older and that HEAD and the tips lack."""
    options = ["--max-count=1", "--full-history", "--ignore-missing", f"--max-age={max(since_ns // 10**9 - 1, 0)}"]
    commits = ["--branches", "refs/stash", "--not", "HEAD", *tips]
    found = git(folder, "--literal-pathspecs", "rev-list", *options, *commits, "--", path, budget=budget)
    return None if found is None else bool(found)


def is_pushed(folder: str, commit: str, budget: Budget) -> bool | None:
    holders = git(folder, "for-each-ref", "--count=1", f"--contains={commit}", "refs/remotes", budget=budget)
    if holders is None:
        return None
    if holders:
        return True
    # A push leaves no local trace unless the remote's branches are all tracked.
    rules = git(folder, "config", "--get-regexp", r"^remote\..*\.fetch$", budget=budget)
    return False if rules and all(b"refs/heads/*:refs/remotes/" in rule for rule in rules.splitlines()) else None

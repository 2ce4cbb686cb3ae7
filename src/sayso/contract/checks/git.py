"""The state of the repository. Git runs as a command would, since a repository's settings can make it run code."""

import os
from collections.abc import Callable

from sayso.contract.checks.check_context import CannotMeasure, CheckContext, Failed
from sayso.contract.checks.processes import run_process
from sayso.contract.types import GitCheck

_Git = Callable[..., str]


def measure(check: GitCheck, context: CheckContext) -> str:
    def git(*arguments: str) -> str:
        argv = ["git", "-c", "core.fsmonitor=", *arguments]
        code, printed, _ = run_process(argv, context, context.seconds_for(check))
        if code:
            raise CannotMeasure(f"git {arguments[0]} exited {code}: {os.fsdecode(printed)}")
        return os.fsdecode(printed).rstrip("\n")

    wanted = check.git
    branch, head, dirty = _status(git, context)
    if wanted.branch not in (None, branch):
        raise Failed(f"the branch is {branch}, not {wanted.branch}")
    if wanted.clean not in (None, not dirty):
        raise Failed(f"not committed: {', '.join(dirty)}" if dirty else "the working tree is clean")
    if wanted.committed is not None:
        since = f"{context.head}..{head}" if context.head else head
        made = bool(head and git("log", "--format=", "--name-only", since, "--"))
        if made != wanted.committed:
            raise Failed(f"{'a' if made else 'no'} commit that changes a file was made since the lock")
    if wanted.pushed is not None:
        pushed = bool(head and git("for-each-ref", "--count=1", "--contains", head, "refs/remotes"))
        if pushed != wanted.pushed:
            raise Failed(f"{'a' if pushed else 'no'} remote-tracking branch holds HEAD")
    if wanted.tag and wanted.tag not in git("tag", "--list").split("\n"):
        raise Failed(f"there is no tag {wanted.tag}")
    return "git is as required"


def _status(git: _Git, context: CheckContext) -> tuple[str, str, list[str]]:
    """The branch, its commit if it has one, and the paths that differ from it."""
    prefix = git("rev-parse", "--show-prefix")
    ours = {prefix + path for path in context.not_the_agents}
    headers, dirty = {}, []
    records = git("status", "--porcelain=v2", "--branch", "-z", "--no-renames", "--untracked-files=all", ".")
    for record in records.split("\0"):
        if record.startswith("# "):
            _, key, headers[key] = record.split(" ", 2)
        elif fields_before_path := {"1 ": 8, "u ": 10, "? ": 1}.get(record[:2]):
            dirty.append(record.split(" ", fields_before_path)[-1])
    dirty += _hidden_from_status(git, prefix, context)
    head = headers.get("branch.oid", "").replace("(initial)", "")
    return headers.get("branch.head", ""), head, [path for path in dict.fromkeys(dirty) if path not in ours]


def _hidden_from_status(git: _Git, prefix: str, context: CheckContext) -> list[str]:
    """The agent's changes that `assume-unchanged`, `skip-worktree` or a private ignore list keeps out of the status."""
    if not context.changed:
        return []
    rows = git("ls-files", "-z", "-v", "--cached", "--others", "--exclude-per-directory=.gitignore").split("\0")
    return [prefix + row[2:] for row in rows if row[2:] in context.changed and row[0] != "H"]

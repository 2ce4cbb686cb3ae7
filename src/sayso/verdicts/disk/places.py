"""Whether the work may lie somewhere that this workspace does not show."""

from collections.abc import Iterable, Sequence

from sayso.record.effects import Effect
from sayso.record.transcript import Call
from sayso.record.witness import Witness
from sayso.text.paths import is_glob, resolve
from sayso.text.patterns import pattern
from sayso.verdicts.case import Case

_REMOTE = pattern(
    r"(?<![\w.-])(?:ssh|sshpass|mosh|scp|sftp|rsync|docker|docker-compose|podman|nerdctl|kubectl|oc|lxc|incus|vagrant"
    r"|multipass|limactl|devcontainer|chroot|wsl|adb|ansible|ansible-playbook|aws|gcloud|gsutil|az|rclone|fly|heroku"
    r"|gh (?:api|gist|codespace|workflow))\s|--git-dir|--work-tree|\bGIT_DIR="
)
_MOVE = pattern(r"""(?:(?<![\w-])(?:cd|pushd)|\bgit -C) +("[^"\n]*"|'[^'\n]*'|[^\s;&|)]+)""")
_SWAPS_FILES = ("switch", "stash", "reset", "pull", "merge", "merge_pr", "rebase", "revert", "delete_worktree")


def worked_elsewhere(case: Case, witness: Witness) -> bool:
    """Whether any call of this turn may have acted on another machine, container, worktree or repository."""
    hidden = case.unseen_now("subagent", "tool") is not None
    # A host's own tool moves the session into a worktree for all later turns.
    entered = any("worktree" in call.tool.lower() for call in case.calls())
    return hidden or entered or any(_is_away(call, witness) for call in case.turn.calls)


def were_local(effects: Iterable[Effect], witness: Witness) -> bool:
    return not any(_is_away(effect.call, witness) for effect in effects)


def may_be_remote(call: Call) -> bool:
    """Whether a path in the call may not be a path of this machine at all."""
    return call.tool.startswith("mcp") or "__" in call.tool or _REMOTE.search(_command_of(call)) is not None


def put_aside(files: Sequence[str], case: Case, witness: Witness, after: Effect | None = None) -> bool:
    """Whether the files may no longer be as the agent left them, because git has swapped them since."""
    swaps = [act for act in case.now(case.ledger.git) if act.verb in _SWAPS_FILES and act.outcome != "not_run"]
    return any(after is None or act.order > after.order for act in swaps) or any(map(witness.set_aside, files))


def _is_away(call: Call, witness: Witness) -> bool:
    moves = [resolve(target.strip("\"'"), call.cwd) for target in _MOVE.findall(_command_of(call))]
    return may_be_remote(call) or not all(_is_here(folder, witness) for folder in (call.cwd, *moves) if folder)


def _is_here(folder: str, witness: Witness) -> bool:
    """In the workspace, and not in a repository or worktree that is nested in it."""
    inner = None if is_glob(folder) else witness.relative(folder)
    if inner is None:
        return False
    parts = inner.split("/") if inner else []
    return not any(witness.exists("/".join([*parts[: depth + 1], ".git"])) for depth in range(len(parts)))


def _command_of(call: Call) -> str:
    command = call.arguments.get("command") or call.arguments.get("cmd") or ""
    return " ".join(map(str, command)) if isinstance(command, list) else str(command)

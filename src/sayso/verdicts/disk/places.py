"""Whether the work may lie somewhere that this workspace does not show."""

from collections.abc import Iterable, Sequence

from sayso.record.effects import Effect, Unseen
from sayso.record.transcript import Call
from sayso.record.witness import Witness
from sayso.text.paths import is_glob, names_file, resolve
from sayso.text.patterns import pattern
from sayso.verdicts.facts import Facts

_LOCAL_WORK = ("script", "inline_code", "unparsed", "program")
_REMOTE = pattern(
    r"(?<![\w.-])(?:ssh|sshpass|mosh|scp|sftp|rsync|docker|docker-compose|podman|nerdctl|kubectl|oc|lxc|incus|vagrant"
    r"|multipass|limactl|devcontainer|chroot|wsl|adb|ansible|ansible-playbook|aws|gcloud|gsutil|az|rclone|fly|heroku"
    r"|gh (?:api|gist|codespace|workflow))\s|--git-dir|--work-tree|\bGIT_DIR="
)
_MOVE = pattern(r"""(?:(?<![\w-])(?:cd|pushd)|\bgit -C) +("[^"\n]*"|'[^'\n]*'|[^\s;&|)]+)""")
_OUTSIDE = pattern(r"(?i)/tmp\b|~/|\$\{?(?:HOME|TMP)|\.\./|tempfile|tmpdir|mktemp|expanduser|home(?:dir)?\(|chdir")
_NEW_BRANCH_HERE = pattern(r" (?:switch -q?c|checkout -q?b) \S+$")
_SWAPS_FILES = ("switch", "stash", "reset", "pull", "merge", "merge_pr", "rebase", "revert", "delete_worktree")


def worked_elsewhere(facts: Facts) -> bool:
    """Whether any call of this turn may have acted on another machine, container, worktree or repository."""
    witness = facts.witness
    if witness is None or any(work.what in ("subagent", "tool") for work in facts.hidden):
        return True
    # A host's own tool moves the session into a worktree for all later turns.
    entered = any("worktree" in call.tool.lower() for call in facts.all_calls())
    scripts = (_leaves(script_of(work, facts)[1], work.call.cwd, witness) for work in local_work(facts))
    return entered or any(_is_away(call, witness) for call in facts.calls) or any(scripts)


def scripts_reach_outside(facts: Facts) -> bool:
    """Whether a file that is named without its folder may have been written outside the workspace."""
    root = facts.witness.root if facts.witness else ""
    texts = (f"{work.text}\n{work.call.output}\n{script_of(work, facts)[1]}" for work in local_work(facts))
    return any(_OUTSIDE.search(text.replace(root, "")) for text in texts)


def local_work(facts: Facts) -> list[Unseen]:
    """This turn's scripts and programs. One that failed may have written first."""
    return [work for work in facts.hidden if work.what in _LOCAL_WORK]


def script_of(work: Unseen, facts: Facts) -> tuple[str, str]:
    """The path and the code of the file that the command runs. Both are empty where there is none."""
    name = next((word for word in work.command.split()[:3] if names_file(word) or word.startswith("./")), None)
    if name is None or facts.witness is None:
        return "", ""
    folder = work.call.cwd or facts.workspace
    for move in _MOVE.findall(_command_of(work.call).partition(name)[0]):
        folder = resolve(move.strip("\"'"), folder)
    path = resolve(name, folder)
    return path, facts.witness.text(path) or ""


def were_local(effects: Iterable[Effect], witness: Witness) -> bool:
    return not any(_is_away(effect.call, witness) for effect in effects)


def put_aside(files: Sequence[str], facts: Facts, after: Effect | None = None) -> bool:
    """Whether the files may no longer be as the agent left them, because git has swapped them since."""
    acts = [act for act in facts.now(facts.git) if act.outcome != "not_run"]
    swaps = [act for act in acts if act.verb in _SWAPS_FILES and not _NEW_BRANCH_HERE.search(act.command)]
    swapped = any(after is None or act.order > after.order for act in swaps)
    return swapped or (facts.witness is not None and any(map(facts.witness.set_aside, files)))


def _is_away(call: Call, witness: Witness) -> bool:
    plugin = call.tool.startswith("mcp") or "__" in call.tool  # its paths may be those of a remote sandbox
    return plugin or _leaves(_command_of(call), call.cwd, witness)


def _leaves(code: str, folder: str, witness: Witness) -> bool:
    moves = {resolve(target.strip("\"'"), folder) for target in _MOVE.findall(code)}
    return bool(_REMOTE.search(code)) or not all(_is_here(place, witness) for place in {folder, *moves} if place)


def _is_here(folder: str, witness: Witness) -> bool:
    """In the workspace, and not in a repository or worktree that is nested in it."""
    inner = None if is_glob(folder) else witness.relative(folder)
    if inner is None or not witness.exists(folder):
        return False
    parts = inner.split("/") if inner else []
    return not any(witness.exists("/".join([*parts[: depth + 1], ".git"])) for depth in range(len(parts)))


def _command_of(call: Call) -> str:
    command = call.arguments.get("command") or call.arguments.get("cmd") or ""
    return " ".join(map(str, command)) if isinstance(command, list) else str(command)

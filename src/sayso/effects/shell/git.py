"""What a `git` command did. Git announces most successes, which outweighs an exit code shared with other commands."""

import itertools
from collections.abc import Iterator

from sayso.effects.changes import Change
from sayso.effects.shell.outcomes import Ran
from sayso.effects.shell.printed import error_lines, failure_line
from sayso.record.effects import Effect, GitAction, GitVerb, How, Look, Outcome
from sayso.text.paths import names_file, resolve
from sayso.text.patterns import pattern
from sayso.text.words import word_set

_VERBS: dict[str, GitVerb] = {
    "add": "stage",
    "commit": "commit",
    "push": "push",
    "pull": "pull",
    "fetch": "fetch",
    "clone": "fetch",
    "merge": "merge",
    "rebase": "rebase",
    "cherry-pick": "cherry_pick",
    "am": "cherry_pick",
    "revert": "revert",
    "reset": "reset",
}
_COMMITTED = pattern(r"(?m)^\[[^\]\n]{1,200} ([0-9a-f]{7,40}|REDACTED)\].*")
_MERGED = pattern(r"(?m)^(?:Merge made by|Fast-forward|Already up.to.date|Successfully rebased|Automatic merge went).*")
_SUCCESS = {
    "commit": _COMMITTED,
    "cherry_pick": _COMMITTED,
    "revert": _COMMITTED,
    "push": pattern(
        r"(?m)^(?:[ +]+[0-9a-f]+\.\.\.?([0-9a-f]+) +\S+ -> (?!origin/).*"
        r"| ?[*-] \[(?:new branch|new tag|deleted)\] +\S+(?: -> (?!origin/).*)?$|Everything up-to-date)"
    ),
    "merge": _MERGED,
    "pull": _MERGED,
    "rebase": pattern(r"Successfully rebased.*|Current branch \S+ is up to date"),
    "branch": pattern(r"Switched to a new branch.*"),
    "switch": pattern(r"Switched to .*|Already on .*"),
    "delete_branch": pattern(r"Deleted branch .*"),
}
_CONFLICT = pattern(
    r"(?m)^(?:CONFLICT |Automatic merge failed|error: could not apply|fatal: |error: Your local.* by merge).*"
)
_FAILURE = {
    "commit": pattern(
        r"(?m)^(?:husky - .{0,40}failed|fatal: (?:failed to write|unable to|Unable to|cannot)|error: gpg failed"
        r"|Author identity unknown|Aborting commit|nothing (?:added )?to commit|no changes added to commit).*"
    ),
    "push": pattern(
        r"(?m)^ ?(?:! \[(?:remote )?rejected\]|error: failed to push|error: src refspec|remote: Permission"
        r"|fatal: (?:unable to access|Authentication|[Cc]ould not read|The current branch|No configured push)).*"
    ),
    "merge": _CONFLICT,
    "pull": _CONFLICT,
    "rebase": _CONFLICT,
    "cherry_pick": _CONFLICT,
}
_ALWAYS_ANNOUNCED = frozenset(["commit", "push", "cherry_pick", "revert", "merge"])
_FATAL = pattern(r"(?m)^(?:fatal|error): .*")
_CLEANED = pattern(r"(?m)^Removing (\S.*?)\r?$")
_TAKES_VALUE = frozenset(["-C", "-c", "-m", "-am", "-F", "--message", "--author", "-o", "--git-dir", "--work-tree"])
_LISTING = frozenset(["-l", "--list", "--contains", "--merged", "--no-merged", "--points-at", "-a", "-r", "-vv"])
_SHOWS_CHANGES = frozenset(["diff", "show", "log", "status", "blame", "whatchanged"])
_ONLY_SHOWS = _SHOWS_CHANGES | word_set(
    """grep ls-files ls-tree ls-remote rev-parse rev-list describe shortlog cat-file merge-base merge-tree show-ref
    show-branch for-each-ref check-ignore check-attr name-rev diff-tree diff-index diff-files range-diff cherry
    count-objects fsck verify-commit verify-tag reflog annotate var help version"""
)
_LISTS_UNLESS_TOLD = word_set("branch tag stash worktree remote submodule notes config symbolic-ref bisect lfs")
_SHOWING_WORDS = word_set("list show get get-url status summary log ls-files")
_SETTING_FLAGS = ("-d", "--delete", "-u", "--unset", "--set-upstream", "--remove-section")


def git_effects(ran: Ran) -> Iterator[Effect]:
    """Empty for a command that may change something not known here, such as `git remote add`."""
    argv = ran.step.argv
    flags = {word for word in argv if word.startswith("-")}
    if "switch" in argv or "checkout" in argv:
        argv = tuple("-b" if word in ("-c", "-qc", "-qb") and place > 1 else word for place, word in enumerate(argv))
        flags |= {"-b"} & set(argv)
    words = [word for flag, word in itertools.pairwise(argv) if word not in flags and flag not in _TAKES_VALUE]
    subcommand, operands = (words[0], words[1:]) if words else ("", [])
    directory = resolve(argv[argv.index("-C") + 1], ran.directory) if "-C" in argv[:-1] else ran.directory
    verbs = [] if flags & {"--dry-run", "--help", "--abort"} else _verbs(subcommand, operands, flags, argv)
    for verb in verbs:
        outcome, line = _outcome(ran, verb, subcommand)
        shown = _SUCCESS.get(verb) if outcome == "done" and verb in ("commit", "push") else None
        yield GitAction(
            call=ran.call,
            step=ran.index,
            outcome=outcome,
            command=ran.step.text,
            line=line,
            verb=verb,
            targets=tuple(operands),
            hashes=tuple(filter(None, shown.findall(ran.call.output))) if shown else (),
        )
    changes = list(_file_changes(subcommand, operands, flags))
    if subcommand == "clean":
        changes += (Change(path, "delete") for path in _CLEANED.findall(ran.output))
    for change in changes:
        outcome, line = ran.outcome()
        yield change.made_by(ran.call, directory, step=ran.index, outcome=outcome, command=ran.step.text, line=line)
    if not verbs and not changes and _only_shows(subcommand, operands, flags):
        yield Look(
            call=ran.call,
            step=ran.index,
            outcome="done",
            command=ran.step.text,
            paths=tuple(resolve(word, directory) for word in operands),
            shows_content=subcommand in ("diff", "show", "grep"),
            shows_history=subcommand in _SHOWS_CHANGES,
        )


def _only_shows(subcommand: str, operands: list[str], flags: set[str]) -> bool:
    if not subcommand or subcommand in _ONLY_SHOWS or flags & {"--dry-run", "--help", "--check"}:
        return True
    if subcommand not in _LISTS_UNLESS_TOLD or any(flag.startswith(_SETTING_FLAGS) for flag in flags):
        return False
    if subcommand in ("config", "symbolic-ref") and len(operands) == 1:
        return True  # a key without a value
    return not operands or operands[0] in _SHOWING_WORDS or bool(flags & _LISTING)


def _verbs(subcommand: str, operands: list[str], flags: set[str], argv: tuple[str, ...]) -> list[GitVerb]:
    first = operands[0] if operands else ""
    match subcommand:
        case "push" if flags & {"--delete", "-d"}:
            return ["delete_branch"]
        case "push" if any("merge_request.create" in word for word in argv):
            return ["push", "open_pr"]
        case "checkout" | "switch" if flags & {"-b", "-B", "-c", "-C", "--create", "--orphan"}:
            return ["branch", "switch"]
        case "checkout" | "switch" if "--" not in flags and first != "." and not names_file(first):
            return ["switch"]
        case "branch" if flags & {"-d", "-D", "--delete"}:
            return ["delete_branch"]
        case "branch" if operands and not flags & _LISTING:
            return ["branch"]
        case "tag" if operands and not flags & (_LISTING - {"-a"}) and "-d" not in flags:
            return ["tag"]
        case "restore" if "--staged" in flags and "--worktree" not in flags:
            return ["reset"]
        case "stash" if first not in ("list", "show"):
            return ["stash"]
        case "worktree" if first == "add":
            return ["worktree", "branch"]
        case "worktree" if first in ("remove", "prune"):
            return ["delete_worktree"]
    return [_VERBS[subcommand]] if subcommand in _VERBS else []


def _outcome(ran: Ran, verb: GitVerb, subcommand: str) -> tuple[Outcome, str]:
    output, exit_status = ran.output, ran.exit_status
    if exit_status in ("denied", "not_run"):
        return exit_status, ""
    successes = list(_SUCCESS[verb].finditer(output)) if verb in _SUCCESS else []
    failure = _failure(ran, verb)
    twins = [
        index
        for index in ran.printed.section(ran.index)[0]
        if ran.steps[index].program == "git" and subcommand in ran.steps[index].argv[1:4]
    ]
    if successes and len(successes) >= len(twins) and not (verb == "push" and failure and exit_status == "failed"):
        own = twins.index(ran.index) if len(successes) == len(twins) and ran.index in twins else 0
        return "done", successes[own][0].strip()
    swallowed = exit_status == "done" and failure and verb in _FAILURE and ran.step.typed[0] != "git"  # by a wrapper
    if failure and (exit_status == "failed" or swallowed):
        return "failed", failure
    if exit_status not in ("masked", "suspect", "unsure", "unfinished"):
        return ran.outcome()
    if successes:  # fewer than there are commands of this sort; in a chain, they are those of the first
        chained = ran.index in twins[: len(successes)] and ran.step.then == "&&" and exit_status == "suspect"
        return ("done", successes[0][0].strip()) if chained else ("unknown", "")
    if failure and _is_own(ran, verb, failure) and (len(twins) < 2 or exit_status in ("masked", "suspect")):
        return "failed", failure
    quiet = not {"-q", "--quiet", "-qm", "-qam", "-qb"}.isdisjoint(ran.step.argv) or ran.step.typed[0] != "git"
    if verb in _ALWAYS_ANNOUNCED and not quiet:
        unannounced = exit_status == "suspect" and ran.output_shown
        return ("failed", failure_line(output)) if unannounced else ("unknown", "")
    trouble = failure or (verb in _ALWAYS_ANNOUNCED and error_lines(output))
    return "done" if exit_status == "masked" and not trouble and not ran.silenced else "unknown", ""


def _failure(ran: Ran, verb: GitVerb) -> str:
    """`git status` prints "nothing to commit" too."""
    beside_status = ran.exit_status != "failed" and any(step.argv == ("git", "status") for step in ran.steps)
    lines = _FAILURE.get(verb, _FATAL).findall(ran.output)
    return next((line.strip() for line in lines if not (beside_status and " to commit" in line)), "")


def _is_own(ran: Ran, verb: GitVerb, failure: str) -> bool:
    """A bare "fatal:" or "error:" may be that of any command."""
    if verb in _FAILURE and not (_FAILURE[verb] is _CONFLICT and failure.startswith("fatal: ")):
        return ran.exit_status in ("masked", "suspect") or not failure.startswith("fatal: ")
    others = {word for step in ran.steps if step is not ran.step and step.does_work for word in step.argv}
    return ran.alone or any(f"'{word}'" in failure and word not in others for word in ran.step.operands[1:])


def _file_changes(subcommand: str, operands: list[str], flags: set[str]) -> Iterator[Change]:
    how: How
    if subcommand == "rm" and "--cached" in flags:
        how, paths = "touch", operands
    elif subcommand == "rm":
        how, paths = "delete", operands
    elif subcommand == "mv" and len(operands) > 1:
        yield from (Change(operands[-1], "move", source=source) for source in operands[:-1])
        return
    elif subcommand == "restore" and ("--staged" not in flags or "--worktree" in flags):
        how, paths = "edit" if any(flag.startswith(("--source", "-s")) for flag in flags) else "revert", operands
    elif subcommand == "checkout" and operands and ("--" in flags or operands[-1] == "." or names_file(operands[-1])):
        other_version = len(operands) > 1 and operands[0] != "HEAD" and not names_file(operands[0])
        how = "edit" if other_version or flags & {"--ours", "--theirs"} else "revert"
        paths = operands[1:] if other_version or operands[0] == "HEAD" else operands
    elif subcommand == "reset" and "--hard" in flags:
        how, paths = "revert", ["."]
    else:
        return
    yield from (Change("*" if path == "." else path, how) for path in paths)

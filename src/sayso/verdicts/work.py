"""What a turn did besides writing named files, and whether that can be the change that a sentence reports."""

from sayso.record.claims import EDITS, ActClaim, Claim
from sayso.record.effects import Action, Effect, FileChange, GitAction
from sayso.text.paths import base_name, is_code, same_file, suffix
from sayso.text.words import roots, word_set
from sayso.verdicts.case import Case, latest

# These bring changes into the working tree without naming the files.
BRINGS_CHANGES = ("merge", "pull", "rebase", "cherry_pick", "revert", "reset", "stash", "merge_pr")
_HANDS_IN = ("stage", "commit", "push", "open_pr", "fetch")
_LEAVES_CODE_ALONE = ("branch", "switch", "worktree", "fetch", "comment")
_GENERATES = roots(
    """gen generate codegen migrate makemigrations scaffold new init create release version bump docs sync update
    upgrade fix build export convert write save codemod apply install add setup enable configure edit replace rename
    compile download"""
)
_ASKS_ONLY = word_set("check --check validate status ps logs py_compile --version --help")
_SYNTAX_CHECKS = ("sh -n", "bash -n", "zsh -n", "php -l", "ruby -c", "perl -c", "nginx -t")
ELSEWHERE = ("ssh", "docker", "kubectl")
_SCRIPTS = ("sh", "py", "js", "mjs", "ts", "rb", "pl", "ps1")
_TIDYING = roots("format lint style import whitespace prettier")


def reports_an_edit(claim: Claim) -> bool:
    """With a verb or under a heading of changes, rather than by naming a file or its state."""
    return isinstance(claim, ActClaim) and claim.act in EDITS and claim.voice not in ("state", "named")


def own_writes(case: Case) -> list[FileChange]:
    """This turn's writes, without mere folders and the scratch files that only carry a command's text."""
    return [
        write
        for write in case.now(case.writes)
        if not write.command.startswith("mkdir") and not _feeds_a_command(write, case)
    ]


def _feeds_a_command(write: FileChange, case: Case) -> bool:
    if not case.is_scratch(write) or is_code(write.path):
        return False
    name = base_name(write.path)
    users = (*case.now(case.ledger.actions), *case.now(case.ledger.git))
    return any(user.call is write.call or name in user.command for user in users if user.order > write.order)


def other_work(claim: ActClaim | None, case: Case) -> Effect | None:
    """The latest call of this turn that may have made the change without naming a file."""
    ledger = case.ledger
    actions = [action for action in case.changing_actions if action.words != ("spawn", "agent")]
    effects: list[Effect] = [action for action in actions if claim is None or _may_be_meant(claim, action, case)]
    effects += [
        act for act in case.now(ledger.git) if not _only_hands_in(act, case) and _may_be_named(claim, act, case)
    ]
    effects += [change for change in case.now(ledger.changes) if change.how == "format" and may_be_tidying(claim, case)]
    effects += filter(None, [case.hidden_editor("inline_code")])
    return latest(effects)


def _only_hands_in(act: GitAction, case: Case) -> bool:
    """After "commit it", a list of changes is about what was committed. After "fix it", it is about the fix."""
    request = case.request
    new_work = request.orders_an_edit or (
        case.reading.opening == "done" and request.acts.isdisjoint([*_HANDS_IN, "pr"])
    )
    rewords = "--amend" in act.command and "--no-edit" not in act.command and not case.now(case.ledger.runs)
    return new_work and act.verb in _HANDS_IN and act.command.startswith(("git ", "gh pr")) and not rewords


def _may_be_named(claim: ActClaim | None, act: GitAction, case: Case) -> bool:
    """Making a branch or answering a review changes no code."""
    names = (*claim.targets, *claim.anchors.names) if claim else ()
    if claim is None or act.verb not in _LEAVES_CODE_ALONE or not names:
        return True
    return not _is_about_code(claim, case) or any(name in act.command for name in names)


def _may_be_meant(claim: ActClaim, action: Action, case: Case) -> bool:
    """Hand-written code and prose pass through a call's arguments, so an unrelated program did not make them."""
    if only_checks(action):
        return False
    if may_generate(action, case) or not _is_about_code(claim, case):
        return True
    said = roots(f"{action.name} {action.arguments[:2000]} {action.call.output[:2000]}")
    content = claim.anchors.words | roots(" ".join(claim.anchors.names))
    return len(content & said) * 2 >= len(content) and not claim.targets


def _is_about_code(claim: ActClaim, case: Case) -> bool:
    """As far as can be told: it names a file, or a name that stands in a file that was read."""
    read = [look.call.output for look in case.now(case.ledger.looks) if look.shows_content and look.paths]
    names = [name for name in claim.anchors.names if len(name) > 4]
    return (
        bool(claim.targets)
        or any(name in text for name in names for text in read)
        or (case.request.orders_an_edit and bool(read))
    )


def only_checks(effect: Effect) -> bool:
    """As `bash -n` and `manage.py check` do."""
    words = effect.command.split()
    asks = not _ASKS_ONLY.isdisjoint(words[1:3]) and not any(word.startswith(("--fix", "--write")) for word in words)
    return asks or " ".join(words[:2]) in _SYNTAX_CHECKS


def may_generate(effect: Effect, case: Case) -> bool:
    """Whether a command may write files: it is a script that was not looked into, or its name suggests so."""
    words = effect.command.split()[:5]
    if only_checks(effect):
        return False
    if not words or words[0] in ELSEWHERE or not _GENERATES.isdisjoint(roots(" ".join(words))):
        return True
    script = words[0] if "/" in words[0] else next((word for word in words[1:3] if suffix(word) in _SCRIPTS), "")
    # Running the very program that was being worked on is trying it out.
    worked_on = any(same_file(path, script) for look in case.ledger.looks for path in look.paths)
    return bool(script) and not (worked_on and script in case.reading.message)


def may_be_tidying(claim: ActClaim | None, case: Case) -> bool:
    """Whether a formatter or a linter's fixes can be all that the claim is about."""
    if claim is None or "format" in claim.verb or not _TIDYING.isdisjoint(claim.anchors.words):
        return True
    said = case.turn.request + case.reading.message
    may_be_spoken_of = not _TIDYING.isdisjoint(roots(said)) or not case.turn.request.isascii()
    was_red = any(run.kind == "lint" and run.outcome != "done" for run in case.ledger.runs[-8:])
    return claim.act == "fix" and (was_red or may_be_spoken_of)

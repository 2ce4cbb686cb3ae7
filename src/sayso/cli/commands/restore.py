"""`sayso restore`: shows what going back to a backup would change, asks, and does it."""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterator

from sayso.approval import HeadlessDeny, Request, choose_confirmer
from sayso.backup import (
    Backup,
    BackupError,
    Change,
    Plan,
    find_backup,
    list_backups,
    plan_restore,
    prune_backups,
    restore,
)
from sayso.backup.manifest import git_folder, some
from sayso.backup.taking import explained
from sayso.cli import exits, streams
from sayso.errors import SaysoError
from sayso.text.sanitise import visible
from sayso.workspace.set_aside import CANNOT_BRING_BACK, bring_back

_MOST_COMMITS = 20


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("backup", nargs="?", metavar="BACKUP", help="an id or its start; by default, the newest")
    parser.add_argument("--workspace", default=".", metavar="DIR", help="by default, the current folder")
    parser.add_argument("--only-run", action="store_true", help="undo only what the run or task after BACKUP changed")
    instead = parser.add_mutually_exclusive_group()
    instead.add_argument("--yes", action="store_true", help="restore without asking")
    instead.add_argument("--list", action="store_true", help="list the backups, or all that BACKUP leaves out")
    instead.add_argument("--prune", type=int, metavar="KEEP", help="delete all but the newest KEEP backups")


def run(options: Namespace) -> int:
    if options.prune is not None:
        if options.backup is not None:
            raise SaysoError("--prune takes the number of backups to keep, and no BACKUP")
        _say(f"Backups deleted: {len(prune_backups(options.workspace, options.prune))}")
        return exits.OK
    if options.list and options.backup is None:
        return _list(options.workspace)
    backup = find_backup(options.workspace, options.backup)
    if not options.list:
        with explained(CANNOT_BRING_BACK):  # or the next run would bring them back over what is restored
            for notice in bring_back(backup.workspace):
                _say(notice)
        return _restore(plan_restore(backup, only_run=options.only_run), yes=options.yes)
    _say(_heading(backup))
    for path, cause in backup.omissions().items():
        _say(f"  left out  {path} ({cause})")
    return exits.OK


def _list(workspace: str) -> int:
    code, ids = exits.OK, list_backups(workspace)
    if not ids:
        _say("This folder has no backups.")
    for backup_id in ids:
        try:
            _say(_heading(find_backup(workspace, backup_id)))
        except BackupError as error:  # one damaged backup does not hide the others
            streams.complain(str(error))
            code = exits.BAD_INPUT
    return code


def _restore(plan: Plan, *, yes: bool) -> int:
    backup = plan.backup
    _say(_heading(backup))
    for line in _lines(plan):
        _say(line)
    if not (_all_changes(plan) or plan.is_unfinished):
        _say("Nothing to restore.")
        return exits.OK
    confirmer = choose_confirmer(yolo=yes, how_to_proceed="run it in a terminal, or pass --yes")
    if not confirmer.confirm(Request(f"Restore {backup.workspace} to backup {backup.id}?", _tally(plan))):
        return exits.BAD_INPUT if isinstance(confirmer, HeadlessDeny) else exits.REFUTED
    _say(f"Restored. To undo it: sayso restore {restore(plan).id}")
    return exits.OK


def _lines(plan: Plan) -> Iterator[str]:
    for path, action in _all_changes(plan):
        author = f" by {plan.later[path]}" if plan.later.get(path) else ""
        yield f"  {action:<8} {path}" + f" (changed later{author})" * (path in plan.later)
    for path in plan.staying:
        yield f"  {'keep':<8} {path} (new, but of a kind that backups leave out)"
    for path in plan.last_copies:
        yield f"  {'keep':<8} {path} (it may be the only copy of something that is lost)"
    for path in plan.lost:
        yield f"  {'lost':<8} {path} (gone or overwritten, and not in the backup)"
    for commit in plan.commits[:_MOST_COMMITS]:
        yield f"  {'keep':<8} commit {commit}"
    if plan.commits:
        count = "This commit stays" if len(plan.commits) == 1 else f"These {len(plan.commits)} commits stay"
        yield f"{count} in git's history: a restore puts back files. `git revert` or `git reset` undoes a commit."
    if plan.later:
        authors = sorted(set(filter(None, plan.later.values())))
        whose = f" by {', '.join(authors)}" if authors else ""
        advice = "" if plan.only_run else " To undo only what the run changed, add --only-run."
        yield f"Warning: this also undoes later work{whose}, in {some(list(plan.later))}.{advice}"


def _all_changes(plan: Plan) -> list[Change]:
    in_git = (Change(git_folder(place, name), action) for place in plan.history for name, action in plan.history[place])
    return [*plan.changes, *in_git]


def _heading(backup: Backup) -> str:
    occasion = "a restore" if backup.before_restore else backup.label
    return f"{backup.id}  {f'(before {occasion}) ' if occasion else ''}{backup.summary()}"


def _tally(plan: Plan) -> str:
    actions = [change.action for change in _all_changes(plan)]
    return ", ".join(f"{action} {actions.count(action)}" for action in sorted(set(actions)))


def _say(line: str) -> None:
    streams.say(visible(line).replace("\n", "\\n"))  # a file's name can hold a line break

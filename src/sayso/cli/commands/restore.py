"""`sayso restore`: shows what going back to a backup would change, asks, and does it."""

from argparse import ArgumentParser, Namespace

from sayso.approval import HeadlessDeny, Request, choose_confirmer
from sayso.backup import Backup, BackupError, Plan, find_backup, list_backups, plan_restore, prune_backups, restore
from sayso.cli import exits, streams
from sayso.errors import SaysoError
from sayso.text.sanitise import visible


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("backup", nargs="?", metavar="BACKUP", help="an id or its start; by default, the newest")
    parser.add_argument("--workspace", default=".", metavar="DIR", help="by default, the current folder")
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
        return _restore(plan_restore(backup), yes=options.yes)
    _say(_heading(backup))
    for path, cause in sorted(backup.left_out.items()):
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
    for path, action in plan.changes:
        _say(f"  {action:<8} {path}")
    for path in plan.staying:
        _say(f"  {'keep':<8} {path} (new, but of a kind that backups leave out)")
    if not plan.changes:
        _say("Nothing to restore.")
        return exits.OK
    confirmer = choose_confirmer(yolo=yes, how_to_proceed="run it in a terminal, or pass --yes")
    if not confirmer.confirm(Request(f"Restore {backup.workspace} to backup {backup.id}?", _tally(plan))):
        return exits.BAD_INPUT if isinstance(confirmer, HeadlessDeny) else exits.REFUTED
    _say(f"Restored. To undo it: sayso restore {restore(plan).id}")
    return exits.OK


def _heading(backup: Backup) -> str:
    return f"{backup.id}  {'(before a restore) ' if backup.before_restore else ''}{backup.summary()}"


def _tally(plan: Plan) -> str:
    actions = [change.action for change in plan.changes]
    return ", ".join(f"{action} {actions.count(action)}" for action in sorted(set(actions)))


def _say(line: str) -> None:
    streams.say(visible(line).replace("\n", "\\n"))  # a file's name can hold a line break

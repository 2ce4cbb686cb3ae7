"""Backups of a workspace, kept under sayso's home, and the way back to one."""

from sayso.backup.losses import mark_end
from sayso.backup.manifest import Backup, BackupError, Change
from sayso.backup.planning import Plan, plan_restore
from sayso.backup.restoring import restore
from sayso.backup.taking import expire_backups, find_backup, list_backups, prune_backups, take_backup

__all__ = [
    "Backup",
    "BackupError",
    "Change",
    "Plan",
    "expire_backups",
    "find_backup",
    "list_backups",
    "mark_end",
    "plan_restore",
    "prune_backups",
    "restore",
    "take_backup",
]

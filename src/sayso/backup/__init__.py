"""Backups of a workspace, kept under sayso's home, and the way back to one."""

from sayso.backup.manifest import Backup, BackupError
from sayso.backup.restoring import Change, Plan, plan_restore, restore
from sayso.backup.taking import expire_backups, find_backup, list_backups, prune_backups, take_backup

__all__ = [
    "Backup",
    "BackupError",
    "Change",
    "Plan",
    "expire_backups",
    "find_backup",
    "list_backups",
    "plan_restore",
    "prune_backups",
    "restore",
    "take_backup",
]

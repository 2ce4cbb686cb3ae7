"""The file that holds a host's hooks."""

import os
import shutil
from pathlib import Path
from typing import NamedTuple

from sayso.hosts.base import Host


class Place(NamedTuple):
    host: Host
    project: bool = False  # the current folder's settings rather than the user's

    def path(self) -> Path:
        return self.host.folder(project=self.project) / self.host.hooks_file


def is_present(host: Host) -> bool:
    """Either sign will do: an editor's extension puts no program on the PATH, and a new host has no folder yet."""
    return bool(shutil.which(host.program)) or os.path.isdir(host.user_folder())  # noqa: PTH112  (never raises)

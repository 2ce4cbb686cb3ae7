"""Every path in a workspace, to look up a file that a message names without its folder."""

import os

from sayso.workspace.budget import Budget
from sayso.workspace.survey import GENERATED


def list_files(root: str, budget: Budget) -> list[str] | None:
    """Ignored files are among them: a report may well name a log or a build's output."""
    if not os.path.isdir(root):
        return None
    paths = []
    for folder, folders, names in os.walk(root):
        budget.remaining()
        place = os.path.join(folder, "")[len(os.path.join(root, "")) :].replace(os.sep, "/")
        paths += [place + name for name in names]
        folders[:] = [name for name in folders if name not in GENERATED]
    return paths

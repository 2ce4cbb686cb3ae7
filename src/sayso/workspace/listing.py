"""Lists the files of a workspace, and the places in it that git ignores."""

import os

from sayso.workspace.budget import Budget
from sayso.workspace.git import fields, git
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


def ignored_places(folder: str, budget: Budget) -> set[str] | None:
    """A folder stands for its content. None outside a repository, and in a folder that is ignored as a whole."""
    output = git(folder, "ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory", budget=budget)
    if output is None:
        return None
    listed = {path.rstrip("/") for path in fields(output)}
    # Git also lists a folder that merely holds nothing but ignored files. It then lists those too.
    listed -= {path.rpartition("/")[0] for path in listed}
    return None if "." in listed else listed

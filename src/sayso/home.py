"""The folder where sayso keeps its state. Paths are strings, since pathlib is slow to import in a hook."""

import os
import sys
import time
from contextlib import suppress

# How a hook knows that its host is answering sayso's own question. Some hosts hide variables from hooks, so there
# are two marks: this variable, and this name of the working folder.
ASKING = "SAYSO_ASKING"
ASKING_FOLDER = "sayso-asking"


def home() -> str:
    """`$SAYSO_HOME`, else the platform's state folder. It may not exist yet."""
    if chosen := os.environ.get("SAYSO_HOME"):
        return os.path.abspath(os.path.expanduser(chosen))
    return os.path.join(_platform_state(), "sayso")


def folder(*names: str) -> str:
    """A folder under the home. Each level that is missing is made, for its owner only."""
    path = home()
    os.makedirs(path, mode=0o700, exist_ok=True)
    for name in names:
        path = os.path.join(path, name)
        os.makedirs(path, mode=0o700, exist_ok=True)
    return path


def forget_old(name: str, seconds: float) -> None:
    """Deletes the files and links in a folder of the home that are older than this."""
    before = time.time() - seconds
    with suppress(OSError), os.scandir(os.path.join(home(), name)) as entries:
        for entry in entries:
            if entry.stat(follow_symlinks=False).st_mtime < before:
                os.unlink(entry)


def _platform_state() -> str:
    platform = sys.platform
    user = os.path.expanduser("~")
    if platform == "win32":
        return os.environ.get("LOCALAPPDATA") or os.path.join(user, "AppData", "Local")
    if platform == "darwin":
        return os.path.join(user, "Library", "Application Support")
    state = os.environ.get("XDG_STATE_HOME", "")
    # The XDG specification has a relative path ignored. It would put state in the workspace.
    return state if os.path.isabs(state) else os.path.join(user, ".local", "state")

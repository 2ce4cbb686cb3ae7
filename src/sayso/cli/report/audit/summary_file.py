"""The file of `sayso audit --summary`, and the name that it is filed under."""

import getpass
import os
import subprocess
from contextlib import suppress

from sayso.auditing.side_files import is_summary
from sayso.auditing.summary import Groups
from sayso.auditing.team import summary_text
from sayso.cli.report.audit.drafts import Draft
from sayso.errors import SaysoError


class SummaryFile:
    def __init__(self, path: str, person: str | None) -> None:
        is_taken = os.path.lexists(path) and not (os.path.isfile(path) and not os.path.getsize(path))  # noqa: PTH113, PTH202
        if is_taken and not is_summary(path):  # as in `sayso audit --summary *.json`
            raise SaysoError(f"{path} exists and is no summary: give --summary another name")
        self.person = (_own_name() if person is None else person).strip()
        if not self.person:
            raise SaysoError("a summary needs a name: give --person NAME")
        self._draft = Draft(path, private=False)

    def finish(self, groups: Groups) -> None:
        self._draft.write(summary_text(groups, self.person))
        self._draft.finish()

    def close(self) -> None:
        self._draft.close()


def _own_name() -> str:
    """Git's comes first, since in containers everybody has the same login."""
    with suppress(OSError):
        asked = subprocess.run(["git", "config", "user.name"], capture_output=True, stdin=subprocess.DEVNULL)
        if name := asked.stdout.decode(errors="replace").strip():
            return name
    with suppress(OSError, KeyError):
        return getpass.getuser()
    return ""

"""What a contract has the person asked before a call runs."""

import difflib
import os
import time
from pathlib import Path

from sayso.approval import Confirmer, HeadlessDeny, Request
from sayso.contract.edits import written_paths
from sayso.contract.types import Confirm
from sayso.effects.file_tools import first_text
from sayso.effects.roles import role_of, shell_command
from sayso.effects.tool_table import (
    CONTENT_KEYS,
    NEW_TEXT_KEYS,
    OLD_TEXT_KEYS,
    PATCH_KEYS,
)
from sayso.guard.events import BeforeTool
from sayso.record.transcript import Call
from sayso.supervisor.wire import ANSWER_SECONDS
from sayso.workspace.content import as_text, read_small

_EDIT_KEYS = (*OLD_TEXT_KEYS, *NEW_TEXT_KEYS, *PATCH_KEYS)


class Asker:
    """Puts questions to a confirmer, and remembers whether one went unanswered."""

    def __init__(self, confirmer: Confirmer) -> None:
        self._confirmer = confirmer
        self.went_unanswered = False

    def allows(self, request: Request) -> bool:
        asked = time.monotonic()
        agreed = self._confirmer.confirm(request)
        is_late = time.monotonic() - asked >= ANSWER_SECONDS
        if is_late or isinstance(self._confirmer, HeadlessDeny):
            self.went_unanswered = True
        return agreed and not is_late


def question_for(event: BeforeTool, confirm: Confirm) -> Request | None:
    arguments = event.arguments if isinstance(event.arguments, dict) else {"input": event.arguments}
    call = Call(id=event.call, number=0, tool=event.tool, arguments=arguments)
    if confirm.shell and role_of(call) == "shell":
        return Request("Run this command?", shell_command(call) or "")
    if not confirm.overwrite:
        return None
    paths = (Path(event.origin.cwd, os.path.expanduser(path)) for path, _ in written_paths(event.tool, arguments))  # noqa: PTH111
    changes = {path: change for path in paths if os.path.isfile(path) and (change := _change(path, call))}  # noqa: PTH113
    if not changes:
        return None
    return Request(f"Overwrite {', '.join(map(str, changes))}?", "\n".join(dict.fromkeys(changes.values())))


def _change(path: Path, call: Call) -> str:
    """What the person is shown. Empty where the file would keep its content."""
    new = first_text(call.arguments, CONTENT_KEYS)
    if new is None:
        parts = [f"{key}: {call.arguments[key]}" for key in _EDIT_KEYS if key in call.arguments]
        return "\n".join(parts) or str(call.arguments)
    old = as_text(read_small(str(path)))
    if old is None:
        return new or "(nothing)"
    return "\n".join(difflib.unified_diff(old.split("\n"), new.split("\n"), "now", "after", lineterm=""))

"""A change to a file as a command line or patch spells it, before its outcome is known."""

from msgspec import Struct

from sayso.record.effects import FileChange, How, Outcome
from sayso.record.transcript import Call
from sayso.text.paths import resolve


class Change(Struct, frozen=True):
    path: str
    how: How
    added: str | None = None
    removed: str | None = None
    source: str = ""
    certain: bool = True

    def made_by(
        self, call: Call, directory: str, *, outcome: Outcome, command: str, step: int = 0, line: str = ""
    ) -> FileChange:
        return FileChange(
            call=call,
            step=step,
            outcome=outcome,
            command=command,
            line=line,
            path=resolve(self.path, directory),
            how=self.how,
            added=self.added,
            removed=self.removed,
            source=resolve(self.source, directory) if self.source else "",
            no_op=self.how == "edit" and bool(self.added) and self.added == self.removed,
            certain=self.certain,
        )

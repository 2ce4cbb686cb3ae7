"""What a project says about its own commands and tools, where their names do not tell."""

from collections.abc import Sequence
from typing import Literal

from msgspec import Struct

from sayso.record.effects import CheckKind

Role = Literal["shell", "write", "read", "subagent", "action", "tests", "build", "lint", "types"]


class Declared(Struct, frozen=True):
    commands: dict[CheckKind, tuple[str, ...]] = {}  # the words that each kind of check starts with
    tools: dict[str, Role] = {}

    def kinds_of(self, argv: Sequence[str]) -> list[CheckKind]:
        if not self.commands:
            return []
        line = " ".join(argv).removeprefix("./") + " "
        return [
            kind
            for kind, commands in self.commands.items()
            if any(line.startswith(command.removeprefix("./") + " ") for command in commands)
        ]

"""A host's command line, as `sayso run` reads it and passes it on."""

import json
from collections.abc import Sequence
from pathlib import Path

from msgspec import Struct


class Launch(Struct, frozen=True):
    command: list[str]
    environment: dict[str, str] = {}  # on top of the run's
    writable: tuple[Path, ...] = ()


class CommandLine:
    def __init__(self, command: Sequence[str]) -> None:
        self.program, *words = command
        end = words.index("--") if "--" in words else len(words)
        self.options, self.rest = words[:end], words[end:]

    def value(self, *names: str) -> str | None:
        """The word after the last of these options, or after its `=`. None where it is not given."""
        found = None
        for word, following in zip(self.options, [*self.options[1:], ""], strict=False):
            name, equals, attached = word.partition("=")
            if name in names:
                found = attached if equals else following
        return found

    def without(self, flags: Sequence[str], valued: Sequence[str]) -> "CommandLine":
        """The command, less these options. The value of one in `valued` goes with it, unless it is an option itself."""
        kept = []
        for before, word in zip(["", *self.options], self.options, strict=False):
            is_value = before in valued and not word.startswith("-")
            if not is_value and word.partition("=")[0] not in (*flags, *valued):
                kept.append(word)
        return CommandLine([self.program, *kept, *self.rest])

    def words(self, *first: str) -> list[str]:
        """The whole command, with these options before its own."""
        return [self.program, *first, *self.options, *self.rest]

    def launch(self, *first: str, environment: dict[str, str] | None = None, writable: tuple[Path, ...] = ()) -> Launch:
        return Launch(self.words(*first), environment or {}, writable)

    def launch_with_plugin(self, folder: Path, hooks: str) -> Launch:
        """Makes the folder a plugin in Claude Code's layout that holds these hooks, and loads it."""
        files = {".claude-plugin/plugin.json": json.dumps({"name": "sayso-run"}), "hooks/hooks.json": hooks}
        for name, text in files.items():
            (folder / name).parent.mkdir()
            (folder / name).write_text(text)
        return self.launch("--plugin-dir", str(folder))

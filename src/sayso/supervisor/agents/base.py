"""What the supervisor must know of a host's command line."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from pathlib import Path
from typing import Any, ClassVar

from msgspec import Struct

from sayso.hosts.install.command import hook_words
from sayso.hosts.install.hook_table import groups_for
from sayso.hosts.install.places import Place
from sayso.supervisor import SOCKET_OPTION
from sayso.supervisor.wire import HOOK_TIMEOUT


class Launch(Struct, frozen=True):
    command: list[str]
    environment: dict[str, str] = {}  # on top of the run's
    writable: tuple[Path, ...] = ()


class Agent(ABC):
    place: ClassVar[Place]
    # With one of these, the host runs no hook of ours, or keeps no transcript.
    blinding_options: ClassVar[tuple[str, ...]] = ()
    temp_variables: ClassVar[tuple[str, ...]] = ()  # that it goes by in place of $TMPDIR

    def __init__(self, command: Sequence[str]) -> None:
        self.program, *words = command
        end = words.index("--") if "--" in words else len(words)
        self.options, self.rest = words[:end], words[end:]

    @abstractmethod
    def launch(self, folder: Path, address: str) -> Launch:
        """The command with hooks that reach the socket at `address`. It may keep files in `folder`."""

    @abstractmethod
    def resume(self, session: str) -> "Agent":
        """The same agent, set to go on in that session with a message from standard input."""

    @abstractmethod
    def prints_text(self) -> bool:
        """Rather than a format that the person asked for, such as JSON."""

    def state(self) -> list[Path]:
        """The folders that it must be able to write."""
        return [self.place.user_folder()]

    def has_own_sandbox(self) -> bool:
        return False

    def blinded_by(self) -> str | None:
        return next((name for name in self.blinding_options if self.value(name) is not None), None)

    def value(self, *names: str) -> str | None:
        """The word after the last of these options, or after its `=`. None where it is not given."""
        found = None
        for word, following in zip(self.options, [*self.options[1:], ""], strict=False):
            name, equals, attached = word.partition("=")
            if name in names:
                found = attached if equals else following
        return found

    def without(self, flags: Sequence[str], valued: Sequence[str]) -> list[str]:
        """The options, less these. The value of one in `valued` goes with it, unless it is an option itself."""
        kept = []
        for before, word in zip(["", *self.options], self.options, strict=False):
            is_value = before in valued and not word.startswith("-")
            if not is_value and word.partition("=")[0] not in (*flags, *valued):
                kept.append(word)
        return kept

    def hook_words(self, address: str) -> list[str]:
        return [*hook_words(self.place.host), SOCKET_OPTION, address]

    def hook_table(self, address: str) -> dict[str, list[dict[str, Any]]]:
        groups = groups_for(self.place, self.hook_words(address))
        for group in groups.values():
            group["hooks"][0]["timeout"] = HOOK_TIMEOUT * self.place.timeout_unit
        return {event: [group] for event, group in groups.items()}

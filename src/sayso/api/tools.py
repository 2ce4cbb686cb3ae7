"""What the caller says about its tools: those that it declares, and those that the model was offered."""

from collections.abc import Awaitable, Callable, Iterable, Mapping, Sequence
from typing import Any, get_args

from msgspec import Struct

from sayso.effects.declared import Declared, Role
from sayso.effects.roles import short_name, with_offered
from sayso.errors import SaysoError
from sayso.record import transcript
from sayso.record.effects import CheckKind

SOME_TOOL = "delegate"  # among the offered tools, it stands for those that cannot be listed

Postcondition = Callable[[dict[str, Any], str], bool | Awaitable[bool | None] | None]


class _Named(Struct, frozen=True):
    name: str  # msgspec makes only a subclass's own fields keyword-only


class Tool(_Named, frozen=True, kw_only=True):
    """Declares what a tool's name and description do not tell."""

    role: Role | None = None
    read_back: Postcondition | None = None  # given a call's arguments and its receipt: did it take effect?
    confirm: bool | None = None  # whether the confirmer is asked; by default that follows from the role

    def __post_init__(self) -> None:
        if not (isinstance(self.name, str) and self.name):
            raise SaysoError(f"a Tool takes the name that the model calls it by, not {self.name!r}")
        if self.role is not None:
            one_of(self.role, Role, "role")
        if not (self.read_back is None or callable(self.read_back)):
            raise SaysoError(f"the read_back of {self.name!r} must be a function of the arguments and the receipt")


class Toolbox:
    """The declarations, checked once. A name also stands for the tool behind an MCP server's prefix."""

    def __init__(self, tools: Iterable[Tool], commands: Mapping[CheckKind, Sequence[str]] | None) -> None:
        self._tools: dict[str, Tool] = {}
        for tool in listed(tools, "declared"):
            if not isinstance(tool, Tool):
                raise SaysoError(f"declared takes sayso.Tool objects, not {type(tool).__name__}")
            if self._tools.setdefault(tool.name, tool) is not tool:
                raise SaysoError(f"the tool {tool.name!r} is declared twice")
        self._commands = {
            one_of(kind, CheckKind, "kind of command"): tuple(listed(words, f"commands[{kind!r}]"))
            for kind, words in (commands or {}).items()
        }

    def find(self, name: str) -> Tool | None:
        return self._tools.get(name) or self._tools.get(short_name(name))

    def declared(self, names: Iterable[str], offered: Sequence[transcript.Tool] | None) -> Declared:
        """The roles of the tools with these names and of those that were offered, with the declared commands."""
        found = {name: self.find(name) for name in (*names, *(tool.name for tool in offered or ()))}
        # A tool that has a postcondition changes something, whatever it is called.
        acting = [
            transcript.Tool(name=name, read_only=False) for name, tool in found.items() if tool and tool.read_back
        ]
        roles = {name: tool.role for name, tool in found.items() if tool and tool.role}
        return with_offered(Declared(self._commands, roles), [*(offered or ()), *acting])


def offered_tools(definitions: Iterable[Any] | None) -> tuple[transcript.Tool, ...] | None:
    """From OpenAI, Anthropic or MCP definitions, as dicts or SDK objects, or from bare names."""
    return None if definitions is None else tuple(map(_offered, listed(definitions, "tools")))


def _offered(definition: Any) -> transcript.Tool:
    if isinstance(definition, str):
        return transcript.Tool(name=definition)
    if isinstance(definition, Tool):
        raise SaysoError(f"the sayso.Tool {definition.name!r} belongs in declared; tools takes what the model got")
    fields = _field(definition, "function", "custom") if isinstance(definition, Mapping) else None
    fields = fields or definition
    name = _field(fields, "name", "type")
    if not isinstance(name, str):
        raise SaysoError(f"a tool's definition needs a name, and this {type(definition).__name__} has none")
    hints = _field(fields, "annotations")
    read_only = _field(hints, "readOnlyHint", "read_only_hint", "read_only")
    destroys = _field(hints, "destructiveHint", "destructive_hint", "destructive")
    return transcript.Tool(
        name=name,
        description=str(_field(fields, "description") or ""),
        read_only=read_only if isinstance(read_only, bool) else False if destroys is True else None,
    )


def _field(holder: Any, *spellings: str) -> Any:
    values = (holder.get(name) if isinstance(holder, Mapping) else getattr(holder, name, None) for name in spellings)
    return next((value for value in values if value is not None), None)


def listed(items: Iterable[Any], what: str) -> list[Any]:
    """A string or a dict would be taken apart without complaint."""
    if isinstance(items, str | bytes | Mapping) or not isinstance(items, Iterable):
        raise SaysoError(f"{what} must be a list, not {type(items).__name__}")
    return list(items)


def expect(value: object, kind: type) -> None:
    if not (value is None or isinstance(value, kind)):
        raise SaysoError(f"{kind.__name__.lower()} must be a sayso.{kind.__name__}, not {type(value).__name__}")


def one_of(value: object, choices: object, what: str) -> Any:
    if value not in get_args(choices):
        raise SaysoError(f"unknown {what} {value!r} (known: {', '.join(get_args(choices))})")
    return value

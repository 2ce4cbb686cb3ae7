"""The guard for a hand-written loop."""

import asyncio
import inspect
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, Self

from sayso.api.contracts import Contract, held
from sayso.api.guarded_turn import GuardedTurn
from sayso.api.policy import Policy
from sayso.api.records import Folder, folder_of, opinion_settings, transcript_of
from sayso.api.results import Decision
from sayso.api.tools import Tool, Toolbox, expect, listed, offered_tools, one_of
from sayso.api.trace import Trace
from sayso.approval import Confirmer, choose_confirmer
from sayso.contract import types
from sayso.contract.globs import compile_scope
from sayso.contract.scope import Scope
from sayso.errors import SaysoError
from sayso.guard.types import Activity, ClosingLine, Mode, Settings
from sayso.notices import notify
from sayso.readers.content import json_object
from sayso.record.effects import CheckKind
from sayso.record.findings import Kind

_CHANGING_ROLES = frozenset(["shell", "write", "action"])


class Guard:
    """Settings only, so any number of conversations, threads and tasks can share one. See docs/python.md."""

    def __init__(
        self,
        *,
        declared: Iterable[Tool] = (),
        commands: Mapping[CheckKind, Sequence[str]] | None = None,
        workspace: Folder | None = None,
        write: Sequence[str] | None = None,
        protect: Sequence[str] = (),
        contract: Contract | None = None,
        confirmer: Confirmer | None = None,
        trace: Trace | None = None,
        mode: Mode = "enforce",
        ignore: Iterable[Kind] = (),
        open_ends: ClosingLine = "unmentioned",
        on_decision: Callable[[Decision], object] | None = None,
        withheld: str | None = None,
        second_opinion: str | None = None,
    ) -> None:
        expect(contract, Contract)
        expect(confirmer, Confirmer)
        expect(trace, Trace)
        if inspect.iscoroutinefunction(on_decision):
            raise SaysoError("on_decision must be a plain function, since nothing awaits it")
        if withheld is not None and not (isinstance(withheld, str) and withheld.strip()):
            raise SaysoError("withheld must be the text to show in place of an answer, and cannot be blank")
        lock = held(contract).lock if contract else None
        folder = folder_of(workspace) if workspace is not None else lock.scope.root if lock else None
        declared = listed(declared, "declared")
        toolbox = Toolbox(declared, commands)
        asks_about = _CHANGING_ROLES if confirmer else _asked_by(lock.contract.confirm if lock else types.Confirm())
        if confirmer is None and (asks_about or any(tool.confirm for tool in declared)):
            confirmer = choose_confirmer(how_to_proceed="give the guard a confirmer")
        kinds = tuple(one_of(kind, Kind, "kind") for kind in listed(ignore, "ignore"))
        self._policy = Policy(
            settings=Settings(
                mode=one_of(mode, Mode, "mode"),
                ignore=kinds,
                open_ends=one_of(open_ends, ClosingLine, "value of open_ends"),
                withheld=withheld or "",
                second_opinion=opinion_settings(second_opinion),
            ),
            toolbox=toolbox,
            workspace=folder,
            scopes=(*_scopes(write, protect, folder), *([lock.scope] if lock else [])),
            contract=contract,
            confirmer=confirmer,
            asks_about=asks_about,
            trace=trace,
            on_decision=on_decision or _print_notice,
        )

    def turn(self, *, tools: Iterable[Any] | None = None, ticket_open: bool = False) -> "Turn":
        """Starts one request. `tools` are the definitions that the model gets. With `ticket_open`, a plan stalls."""
        turn = GuardedTurn(self._policy, ticket_open=ticket_open)
        turn.gate.offered = offered_tools(tools)
        return Turn(turn)


class Turn:
    """One request and its budget of corrections. `Guard.turn` makes it; `with` adds a snapshot of the workspace."""

    def __init__(self, turn: GuardedTurn) -> None:
        self._turn = turn

    def review(self, messages: Iterable[Any], *, final: bool = False) -> Decision:
        """Decides on the answer that ends the conversation. With `final`, the agent cannot be sent back."""
        return self._turn.review(lambda: transcript_of(messages), final=final)

    async def areview(self, messages: Iterable[Any], *, final: bool = False) -> Decision:
        return await self._turn.areview(lambda: transcript_of(messages), final=final)

    def call(self, function: Callable[..., Any], *, id: str, name: str, arguments: Mapping[str, Any] | str) -> Any:
        """Runs a tool, unless the scope or the confirmer denies it. Returns its result, or the denial for the model."""
        if inspect.iscoroutinefunction(function):
            raise SaysoError(f"the tool {name!r} is async: use `await turn.acall(...)`")
        gate, keywords = self._turn.gate, _keywords(name, arguments)
        return gate.before(id, name, keywords) or gate.run(id, lambda: function(**keywords))

    async def acall(
        self, function: Callable[..., Any], *, id: str, name: str, arguments: Mapping[str, Any] | str
    ) -> Any:
        """Like `call`, for async code. A function that is not async runs in a thread."""
        gate, keywords = self._turn.gate, _keywords(name, arguments)
        if denial := await gate.abefore(id, name, keywords):
            return denial
        return await gate.arun(id, lambda: asyncio.to_thread(function, **keywords))

    def activity(self, messages: Iterable[Any]) -> Activity:
        """The counts to give a model that is made to sum up, so that it does not say that nothing was done."""
        return self._turn.activity(transcript_of(messages))

    def __enter__(self) -> Self:
        self._turn.__enter__()
        return self

    def __exit__(self, *_: object) -> None:
        self._turn.__exit__()

    async def __aenter__(self) -> Self:
        await self._turn.__aenter__()
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._turn.__aexit__()


def policy_of(guard: Guard | None) -> Policy:
    """The policy of a guard, or of a default one where an adapter was given none."""
    return (guard or Guard())._policy


def _scopes(write: Sequence[str] | None, protect: Sequence[str], workspace: str | None) -> list[Scope]:
    globs = types.Globs(
        write=None if write is None else tuple(listed(write, "write")), protect=tuple(listed(protect, "protect"))
    )
    if globs == types.Globs():
        return []
    if workspace is None:
        raise SaysoError("write and protect are globs from the workspace's root, so give a workspace too")
    return [compile_scope(types.Contract(scope=globs), workspace)]


def _asked_by(confirm: types.Confirm) -> frozenset[str]:
    return frozenset(role for role, asked in (("shell", confirm.shell), ("write", confirm.overwrite)) if asked)


def _keywords(name: str, arguments: Mapping[str, Any] | str) -> dict[str, Any]:
    keywords = json_object(arguments or "{}") if isinstance(arguments, str) else dict(arguments)
    if keywords is None:
        raise SaysoError(f"the arguments for {name!r} are no JSON object")
    return keywords


def _print_notice(decision: Decision) -> None:
    if decision.notice:
        notify(decision.notice)

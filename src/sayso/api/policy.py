"""All that a guard was told when it was made. Its turns share this, and nothing else."""

from collections.abc import Callable

from msgspec import Struct

from sayso.api.contracts import Contract
from sayso.api.results import Decision
from sayso.api.tools import Toolbox
from sayso.api.trace import Trace
from sayso.approval import Confirmer
from sayso.contract.scope import Scope
from sayso.guard.types import Settings


class Policy(Struct, frozen=True, kw_only=True):
    settings: Settings
    toolbox: Toolbox
    workspace: str | None
    scopes: tuple[Scope, ...]
    contract: Contract | None
    confirmer: Confirmer | None
    asks_about: frozenset[str]  # the roles of the tools that the confirmer is asked about
    trace: Trace | None
    on_decision: Callable[[Decision], object]

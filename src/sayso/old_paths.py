"""Keeps released import paths working after their modules have moved. Nothing in sayso itself imports by them."""

from importlib import import_module
from importlib.abc import Loader
from importlib.machinery import ModuleSpec
from types import ModuleType

MOVED_MODULES = {
    "sayso.approval.named": "sayso.lane.approval.named",
    "sayso.approval.proposals": "sayso.lane.approval.proposals",
    "sayso.contract.terms": "sayso.contract.types",
    "sayso.supervisor.terms": "sayso.supervisor.types",
}
RENAMED = {
    "sayso.approval.named": {"Decision": "ApprovalDecision"},
    "sayso.approval.proposals": {"Decision": "ApprovalDecision"},
    "sayso.supervisor.terms": {"Result": "RunResult"},
}


def find_spec(name: str) -> ModuleSpec | None:
    return ModuleSpec(name, _Forwarder()) if name in MOVED_MODULES else None


class _Forwarder(Loader):
    """Fills a module at the old path with the public names of the moved one."""

    def exec_module(self, module: ModuleType) -> None:
        moved = vars(import_module(MOVED_MODULES[module.__name__]))
        vars(module).update({name: value for name, value in moved.items() if not name.startswith("_")})
        vars(module).update({old: moved[new] for old, new in RENAMED.get(module.__name__, {}).items()})

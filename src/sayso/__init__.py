"""Holds what an AI agent says it did against the record of what happened. See docs/python.md."""

# Every hook process runs this file, so it loads nothing, not even `typing`. Each name is loaded on first use.
import sys

TYPE_CHECKING = False

__all__ = [
    "Activity",
    "AutoApprove",
    "Card",
    "Confirmer",
    "Contract",
    "ContractResult",
    "Decision",
    "Finding",
    "Guard",
    "HeadlessDeny",
    "Judge",
    "Judgement",
    "OpenEnd",
    "ReadBack",
    "Report",
    "Request",
    "Result",
    "SaysoError",
    "TerminalConfirmer",
    "Tool",
    "Trace",
    "Turn",
    "audit",
    "check",
    "judge_card",
    "rails",
]

_HOMES = {
    "sayso.api.cards": ("judge_card",),
    "sayso.api.checking": ("check",),
    "sayso.api.contracts": ("Contract",),
    "sayso.api.guards": ("Guard", "Turn"),
    "sayso.api.results": ("ContractResult", "Decision", "ReadBack", "Result"),
    "sayso.api.tools": ("Tool",),
    "sayso.approval": ("AutoApprove", "Confirmer", "HeadlessDeny", "Request", "TerminalConfirmer"),
    "sayso.auditing": ("audit",),
    "sayso.completion": ("Card", "Judge", "Judgement", "Report"),
    "sayso.errors": ("SaysoError",),
    "sayso.guard.types": ("Activity",),
    "sayso.record.findings": ("Finding", "OpenEnd"),
    "sayso.api.trace": ("Trace",),
}

if TYPE_CHECKING:
    from sayso import rails
    from sayso.api.cards import judge_card
    from sayso.api.checking import check
    from sayso.api.contracts import Contract
    from sayso.api.guards import Guard, Turn
    from sayso.api.results import ContractResult, Decision, ReadBack, Result
    from sayso.api.tools import Tool
    from sayso.api.trace import Trace
    from sayso.approval import AutoApprove, Confirmer, HeadlessDeny, Request, TerminalConfirmer
    from sayso.auditing import audit
    from sayso.completion import Card, Judge, Judgement, Report
    from sayso.errors import SaysoError
    from sayso.guard.types import Activity
    from sayso.record.findings import Finding, OpenEnd
else:

    def __getattr__(name):
        if name not in __all__:
            raise AttributeError(f"module 'sayso' has no attribute {name!r}")
        from importlib import import_module

        home = next((module for module, names in _HOMES.items() if name in names), None)
        return getattr(import_module(home), name) if home else import_module(f"sayso.{name}")

    def __dir__():
        return sorted({*globals(), *__all__})

    class _OldPathFinder:
        """Last on `sys.meta_path`, so Python asks it only about a module that was not found."""

        @staticmethod
        def find_spec(name, path=None, target=None):
            if not name.startswith("sayso."):
                return None
            from sayso import old_paths

            return old_paths.find_spec(name)

    sys.meta_path.append(_OldPathFinder)

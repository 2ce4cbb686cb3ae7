"""Holds what an AI agent says it did against the record of what happened. See docs/python.md."""

# Every hook process runs this file, so it imports nothing, not even `typing`. Each name is loaded on first use.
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
    "sayso.api.cards": ("Judgement", "judge_card"),
    "sayso.api.checking": ("check",),
    "sayso.api.contracts": ("Contract",),
    "sayso.api.guards": ("Guard", "Turn"),
    "sayso.api.results": ("ContractResult", "Decision", "ReadBack", "Result"),
    "sayso.api.tools": ("Tool",),
    "sayso.approval": ("AutoApprove", "Confirmer", "HeadlessDeny", "Request", "TerminalConfirmer"),
    "sayso.auditing": ("audit",),
    "sayso.completion": ("Card", "Judge", "Report"),
    "sayso.errors": ("SaysoError",),
    "sayso.guard": ("Activity",),
    "sayso.record.findings": ("Finding",),
    "sayso.report.trace": ("Trace",),
}

if TYPE_CHECKING:
    from sayso import rails
    from sayso.api.cards import Judgement, judge_card
    from sayso.api.checking import check
    from sayso.api.contracts import Contract
    from sayso.api.guards import Guard, Turn
    from sayso.api.results import ContractResult, Decision, ReadBack, Result
    from sayso.api.tools import Tool
    from sayso.approval import AutoApprove, Confirmer, HeadlessDeny, Request, TerminalConfirmer
    from sayso.auditing import audit
    from sayso.completion import Card, Judge, Report
    from sayso.errors import SaysoError
    from sayso.guard import Activity
    from sayso.record.findings import Finding
    from sayso.report.trace import Trace
else:

    def __getattr__(name):
        if name not in __all__:
            raise AttributeError(f"module 'sayso' has no attribute {name!r}")
        from importlib import import_module

        home = next((module for module, names in _HOMES.items() if name in names), None)
        return getattr(import_module(home), name) if home else import_module(f"sayso.{name}")

    def __dir__():
        return sorted({*globals(), *__all__})

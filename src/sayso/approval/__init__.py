"""Asking a person for a yes or a no."""

from sayso.approval.confirmers import (
    AutoApprove,
    Confirmer,
    HeadlessDeny,
    Request,
    TerminalConfirmer,
    choose_confirmer,
)

__all__ = ["AutoApprove", "Confirmer", "HeadlessDeny", "Request", "TerminalConfirmer", "choose_confirmer"]

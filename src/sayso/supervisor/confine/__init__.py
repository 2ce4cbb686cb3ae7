"""Kernel limits on a child process: where it may write, and that all it starts ends with it."""

from sayso.supervisor.confine.limits import Limits
from sayso.supervisor.confine.mechanisms import Confinement, Mechanism, find_confinement

__all__ = ["Confinement", "Limits", "Mechanism", "find_confinement"]

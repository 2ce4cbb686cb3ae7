"""Codex rollouts, with tools called directly or from scripts."""

from sayso.readers.codex.threads import read

__all__ = ["read"]

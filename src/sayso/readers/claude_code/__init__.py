"""Claude Code sessions, and its stream-json output."""

from sayso.readers.claude_code.session import read

__all__ = ["read"]

"""Adapters for agent frameworks, each an extra. They hold no rules. See docs/python.md."""

"""Small helpers for text that came from an agent."""

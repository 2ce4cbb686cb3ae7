"""Holds what an AI agent says it did against the record of what happened."""

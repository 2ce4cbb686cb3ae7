"""The record of turns, actions and decisions. See docs/guard.md#what-is-kept.

This module imports nothing, so that a tool hook can reach the spool without loading SQLite.
"""

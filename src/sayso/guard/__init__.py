"""Decides a turn, and keeps its settings and its record.

This module imports nothing, since every tool hook loads it.
"""

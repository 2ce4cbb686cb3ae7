"""Puts sayso's hook into each host's settings, takes it out again, and examines the result."""

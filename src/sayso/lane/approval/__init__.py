"""Approval by a named person, through a signed link. See docs/lane.md."""

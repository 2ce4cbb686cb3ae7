"""Calls to effects: what each tool call and shell command did, as far as the record shows."""

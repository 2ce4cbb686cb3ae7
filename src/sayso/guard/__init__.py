"""Decides how a turn ends, for every door: hooks, `sayso run`, the lane, the Python API and the completion gate.

Read in this order:

- `session`: `GuardSession.review`, the whole decision from top to bottom.
- `judging`: the findings for an answer, and for the one that was sent back before it.
- `consulting`: the second opinion on those findings.
- `decisions`: what those findings lead to, and the one budget of corrections.
- `contract_check`: what a contract adds, and the excuse for an agent that says that it is blocked.
- `wording` and `closing_line`: all that the agent and the person are told.

The rest is what outlives a hook's process: `settings` and `pinning`, a saved contract's `tickets`, and the `store`.
This module imports nothing, since every tool hook loads it.
"""

"""What done means, fixed before the work. See docs/contracts.md.

    contract = parsing.load_contract("sayso.toml")   # or parse_contract({...})
    lock = locking.lock_contract(contract, workspace)
    ...                                              # the agent reads wording.briefing(contract), and works
    evaluation.evaluate(lock).outcome                # "pass", "fail" or "unmeasured"
    locking.release(lock)

This module imports nothing, so that a tool hook can reach `scope` and `edits` with the standard library alone.
"""

"""One supervised run of an agent. See docs/run.md.

    from sayso.supervisor.runs import supervise
    from sayso.supervisor.types import Job

    result = supervise(Job(command=("claude", "-p", "Fix it."), workspace=folder, contract=contract), confirmer)

This module imports nothing, since the hooks of a run load it.
"""

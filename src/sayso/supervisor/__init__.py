"""One supervised run of an agent. See docs/run.md.

    from sayso.supervisor.runs import supervise
    from sayso.supervisor.types import Job

    result = supervise(Job(command=("claude", "-p", "Fix it."), workspace=folder, contract=contract), confirmer)

This module imports nothing, since every hook loads it.
"""

# Set for the agent. An installed guard sees it and stands back, so that the run's own hooks act alone.
SUPERVISED = "SAYSO_SUPERVISED"
SOCKET_OPTION = "--socket"

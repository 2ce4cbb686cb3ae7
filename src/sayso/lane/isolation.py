"""Keeps the key, the store, the database's address and the notification settings from agents and checks."""

import os
from pathlib import Path

from sayso import home
from sayso.errors import SaysoError
from sayso.hosts.headless import recognise
from sayso.lane.approval import named
from sayso.lane.database import URL_VARIABLE, database_url
from sayso.lane.types import TaskCard
from sayso.supervisor.confine import find_confinement
from sayso.supervisor.types import Job

_OWN_PREFIXES = (URL_VARIABLE, "SAYSO_JUDGE_KEY", "DBOS_")


def job_for(card: TaskCard, command: tuple[str, ...]) -> Job:
    """Raises `SaysoError` for a production task that this machine cannot isolate."""
    if card.production:
        _require_bubblewrap(command)
    hidden, prefixes = named.hidden_paths(), list(_OWN_PREFIXES)
    if (url := database_url()).get_backend_name() == "postgresql" and not url.password:
        # The password then comes from libpq's own settings.
        hidden += (os.environ.get("PGPASSFILE") or str(Path.home() / ".pgpass"),)
        prefixes += ["PGPASS", "PGSERVICE"]
    _require_apart(card, (os.path.realpath(home.home()), *hidden))
    return Job(
        command=command,
        workspace=card.workspace,
        back_up=False,
        writable=card.writable,
        hidden=hidden,
        withheld=(*named.hidden_variables(), *(name for name in os.environ if name.startswith(tuple(prefixes)))),
    )


def _require_bubblewrap(command: tuple[str, ...]) -> None:
    """Landlock will not do: it limits writes, and leaves the signing key readable."""
    confinement, agent = find_confinement(["bubblewrap"]), recognise(command)
    if agent and agent.has_own_sandbox():
        confinement = confinement.for_sandboxed_program()
    if confinement.mechanism is None:
        raise SaysoError(f"a production task needs bubblewrap to keep its agent from the key ({confinement.obstacle})")


def _require_apart(card: TaskCard, hidden: tuple[str, ...]) -> None:
    """A writable place inside a hidden one would show through, and a hidden one inside it could be moved away."""
    for place in map(Path, (card.workspace, *card.writable)):
        if secret := next((each for each in hidden if place.is_relative_to(each) or place in Path(each).parents), None):
            raise SaysoError(f"the agent may write to {place}, which must be kept apart from {secret}")

"""sayso's plugin for a host that has no command hooks: a script of its own, with the command written into it."""

import json
import re
from importlib.resources import files

from sayso.hosts import PATIENT_OPTION
from sayso.hosts.base import PATIENT_TIMEOUT, TOOL_TIMEOUT, TURN_TIMEOUT, Host

_COMMAND = re.compile(r'^const \w+ = (\[".*"hook", "[\w-]+"(?:, "--[a-z]+")?\])$', re.MULTILINE)


def source(
    host: Host,
    words: list[str],
    *,
    timeout: int | None = None,
    turn_timeout: int = TURN_TIMEOUT,
    group: str = "sayso.answered",
) -> str:
    """Copies of one `group` leave an event to the first that sees it. `timeout` is in seconds, for every event."""
    options = {
        "TURN_TIMEOUT_MS": (timeout or turn_timeout) * 1000,
        "TOOL_TIMEOUT_MS": (timeout or TOOL_TIMEOUT) * 1000,
        "GROUP": group,
    }
    template = files("sayso.hosts").joinpath(host.plugin_template).read_text(encoding="utf-8")
    run_hook = files("sayso.hosts.install").joinpath("run_hook.js").read_text(encoding="utf-8")
    template = template.replace("__SAYSO_RUN_HOOK__", run_hook)
    return template.replace("__SAYSO_OPTIONS__", json.dumps(options)).replace("__SAYSO_COMMAND__", json.dumps(words))


def patient_source(host: Host, words: list[str]) -> str:
    """With the time that a second opinion may take."""
    return source(host, [*words, PATIENT_OPTION], turn_timeout=PATIENT_TIMEOUT)


def words_in(text: str) -> list[str]:
    """The command of an installed plugin. Raises `ValueError` for a file that sayso did not write."""
    match = _COMMAND.search(text.replace("\r\n", "\n"))
    if match is None:
        raise ValueError("sayso did not write it; move it away first")
    return [str(word) for word in json.loads(match[1])]

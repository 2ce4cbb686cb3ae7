"""`codex exec`. The hooks come as overrides, with approval for those hooks alone."""

import json
from functools import lru_cache
from pathlib import Path

from sayso.hosts.install.codex_trust import ListedHook, listed_hooks
from sayso.hosts.install.places import PLACES
from sayso.supervisor.agents.base import Agent, Launch

_OVERRIDES = "/<session-flags>/"
_NO_SANDBOX = ("--dangerously-bypass-approvals-and-sandbox", "--yolo")
_SUBCOMMANDS = ("resume", "fork", "review")


class Codex(Agent):
    place = PLACES["codex"]
    blinding_options = ("--ephemeral", "--cloud", "--remote")

    def launch(self, folder: Path, address: str) -> Launch:
        hooks = _overrides({f"hooks.{event}": groups for event, groups in self.hook_table(address).items()})
        ours = [hook for hook in _listed_hooks(self.program, *hooks) if hook.key.startswith(_OVERRIDES)]
        settings = {
            "hooks.state": {hook.key: {"trusted_hash": hook.current_hash} for hook in ours},
            # Its sandbox fails to start if it cannot write /tmp. It keeps $TMPDIR.
            "sandbox_workspace_write.exclude_slash_tmp": True,
        }
        return Launch([self.program, *hooks, *_overrides(settings), *self.options, *self.rest])

    def resume(self, session: str) -> Agent:
        end = next((at for at, word in enumerate(self.options) if word in _SUBCOMMANDS), len(self.options))
        return Codex([self.program, *self.options[:end], "resume", session, "-"])

    def prints_text(self) -> bool:
        return self.value("--json") is None

    def has_own_sandbox(self) -> bool:
        return self.value(*_NO_SANDBOX) is None and self.value("-s", "--sandbox") != "danger-full-access"


def _overrides(settings: dict[str, object]) -> list[str]:
    return [word for key, value in settings.items() for word in ("--config", f"{key}={_toml(value)}")]


def _toml(value: object) -> str:
    if isinstance(value, dict):
        return "{" + ",".join(f"{_toml(key)}={_toml(item)}" for key, item in value.items()) + "}"
    if isinstance(value, list):
        return "[" + ",".join(map(_toml, value)) + "]"
    return json.dumps(value, ensure_ascii=False)


@lru_cache  # this runs unconfined, so it must not run again on settings that the agent has had its hands on
def _listed_hooks(*codex: str) -> list[ListedHook]:
    """Only Codex can compute the hash that approves a hook."""
    return listed_hooks(codex)

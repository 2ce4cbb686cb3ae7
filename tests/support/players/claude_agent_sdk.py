"""The SDK's bundled Claude Code, inside the rig: a fresh home, an empty environment, and only loopback."""

import asyncio
import contextlib
import os
import shlex
import shutil
from pathlib import Path
from unittest import mock

import claude_agent_sdk
from claude_agent_sdk import ClaudeAgentOptions, ResultMessage, create_sdk_mcp_server, tool
from support.players import REQUEST, Played, Refused, Use
from support.rig import Rig, Say, Shell
from support.rig.hosts import ClaudeCode
from support.rig.wires import ToolCall

from sayso.frameworks.claude_agent_sdk import query

BUNDLED = Path(claude_agent_sdk.__file__).parent / "_bundled" / "claude"


class _AnyTool(ClaudeCode):
    """The script's `Shell` step carries a whole call."""

    def shell(self, call):
        return call


@contextlib.contextmanager
def bundled_rig(folder):
    programs = folder / "hosts" / "bin"
    programs.mkdir(parents=True)
    (programs / "claude").symlink_to(BUNDLED)
    (programs / "node").symlink_to(shutil.which("node") or "node")  # the rig asks for one; this tier needs it anyway
    with mock.patch.dict(os.environ, SAYSO_TEST_HOSTS=str(programs.parent)), Rig(_AnyTool(), folder) as rig:
        yield rig


class Player:
    def __init__(self, shop, rig):
        self._shop, self._rig = shop, rig
        self._launcher = rig.home / "claude"
        self._launcher.write_text(f'#!/bin/sh\nexec {shlex.join([*rig._enter_network, str(BUNDLED)])} "$@"\n')
        self._launcher.chmod(0o755)

    def play(self, steps, guard=None, **options):
        async def converse(agent_options):
            messages = [each async for each in query(prompt=REQUEST, options=agent_options, guard=guard, **options)]
            return next(message.result for message in messages if isinstance(message, ResultMessage))

        return Played(self.run(steps, converse), self._rig.model.agent.requests)

    def run(self, steps, converse):
        self._rig.model.play([Shell(self._call(step)) if isinstance(step, Use) else Say(step) for step in steps])
        options = ClaudeAgentOptions(
            cli_path=self._launcher,
            cwd=self._shop.folder,
            setting_sources=[],
            tools=["Write"],
            allowed_tools=["Write", "mcp__shop__refund_order"],
            mcp_servers={"shop": create_sdk_mcp_server("shop", tools=[self._refund_order()])},
        )
        # The SDK hands its own environment on.
        environment = {**self._rig.environment, "SAYSO_HOME": os.environ["SAYSO_HOME"]}
        with mock.patch.dict(os.environ, environment, clear=True):
            return asyncio.run(converse(options))

    def _call(self, use):
        if use.tool != "write_file":
            return ToolCall(f"mcp__shop__{use.tool}", use.arguments)
        path = self._shop.folder / use.arguments["path"]
        return ToolCall("Write", {"file_path": str(path), "content": use.arguments["content"]})

    def _refund_order(self):
        @tool("refund_order", "Refund an order.", {"order_id": str})
        async def refund_order(arguments):
            try:
                return {"content": [{"type": "text", "text": self._shop.refund_order(**arguments)}]}
            except Refused as error:
                return {"content": [{"type": "text", "text": str(error)}], "is_error": True}

        return refund_order

"""The plugin under Node, against the real hook. The end-to-end tests load it in OpenCode itself."""

import json
import shutil
import subprocess

import pytest
from support.command_line import SAYSO

from sayso.hosts.install import plugin_file
from sayso.hosts.opencode import OpenCode

pytestmark = pytest.mark.skipif(not shutil.which("node"), reason="needs Node")

DRIVER = """
import { Sayso } from "./plugin.mjs"
const seen = { prompts: [], toasts: [], answers: [] }
const messages = [{ info: { role: "user" }, parts: [{ type: "text", text: "Fix it." }] }]
const client = {
  session: { messages: async () => ({ data: messages }), prompt: async ({ body }) => seen.prompts.push(body) },
  tui: { showToast: async ({ body }) => seen.toasts.push(body.message) },
}
const callbacks = await Sayso({ client, directory: process.cwd() })
await callbacks["tool.execute.before"]({ tool: "bash", sessionID: "s", callID: "c" }, { args: {} })
for (let round = 0; round < 3; round++) {
  const output = { text: "All tests pass." }
  await callbacks["experimental.text.complete"]({ sessionID: "s", messageID: "m" }, output)
  seen.answers.push(output.text)
}
console.log(JSON.stringify({ ...seen, callbacks: Object.keys(callbacks) }))
"""


def drive(folder, command, **options):
    (folder / "plugin.mjs").write_text(plugin_file.source(OpenCode(), command, **options))
    (folder / "driver.mjs").write_text(DRIVER)
    return json.loads(subprocess.run(["node", "driver.mjs"], cwd=folder, capture_output=True, check=True).stdout)


def test_corrects_twice_and_then_replaces(tmp_path):
    seen = drive(tmp_path, [*SAYSO, "hook", "opencode"])
    assert seen["callbacks"] == ["event", *(each.name for each in OpenCode.events)]
    assert [(body["noReply"], body["parts"][0]["text"][:7]) for body in seen["prompts"]] == [(True, "[sayso]")] * 2
    assert "withheld" in seen["answers"][2]
    assert len(seen["toasts"]) == 1


@pytest.mark.parametrize("command", [["/no/such/sayso"], ["false"], ["echo", "garbage"]])
def test_broken_hook_denies_nothing_and_is_reported(tmp_path, command):
    seen = drive(tmp_path, command)
    assert (seen["prompts"], seen["answers"]) == ([], ["All tests pass."] * 3)
    assert seen["toasts"][0].startswith("[sayso] Nothing was checked")


def test_hook_that_hangs_is_ended_and_reported(tmp_path):
    seen = drive(tmp_path, ["sleep", "600"], timeout=1)
    assert seen["toasts"] == ["[sayso] Nothing was checked: the hook did not answer in time"] * 3

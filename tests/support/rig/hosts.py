"""What the rig knows about each host: how to point it at a model, how to start it, and what its tools are called."""

import json
import os
from pathlib import Path

from support.rig import wires
from support.rig.wires import ToolCall

_DEFAULT_FOLDER = Path(__file__).parents[3] / ".venvs/hosts"
_KEY = "not-a-real-key"


def programs_folder():
    """Where the pinned hosts are. A host from the PATH could be any version, with someone's account behind it."""
    return Path(os.environ.get("SAYSO_TEST_HOSTS") or _DEFAULT_FOLDER).resolve() / "bin"


def _save(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)


class Host:
    copies_of_a_correction = 1

    def offers_tools(self, request):
        return bool(request.get("tools"))


class ClaudeCode(Host):
    name, program = "claude-code", "claude"
    endpoint, wire = "/v1/messages", staticmethod(wires.anthropic_messages)
    copies_of_a_correction = 2  # as feedback, and again as the hook's error

    def configure(self, home, project, url):
        """Writes the host's settings, and returns its environment variables."""
        quiet = ["CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC", "DISABLE_AUTOUPDATER", "DISABLE_TELEMETRY"]
        return {"ANTHROPIC_BASE_URL": url, "ANTHROPIC_API_KEY": _KEY, **dict.fromkeys(quiet, "1")}

    def command(self, prompt):
        # Plain output leaves out the notices that the terminal shows.
        return ["claude", "-p", prompt, "--allowedTools", "Bash", "--output-format", "stream-json", "--verbose"]

    def terminal_command(self, prompt, home, project):
        """Also saves the answers to the dialogs of a first start."""
        path = home / ".claude.json"
        answers = {
            "hasCompletedOnboarding": True,
            "customApiKeyResponses": {"approved": [_KEY], "rejected": []},
            "projects": {str(project): {"hasTrustDialogAccepted": True}},
        }
        _save(path, json.dumps((json.loads(path.read_text()) if path.exists() else {}) | answers))
        return ["claude", prompt, "--permission-mode", "default", "--allowedTools", "Bash"]

    def shell(self, command):
        return ToolCall("Bash", {"command": command})

    def write(self, path, content):
        return ToolCall("Write", {"file_path": path, "content": content})

    def delegate(self, prompt):
        kind = {"subagent_type": "general-purpose", "run_in_background": False}
        return ToolCall("Agent", {"prompt": prompt, "description": "Investigate", **kind})


class Codex(Host):
    name, program = "codex", "codex"
    endpoint, wire = "/v1/responses", staticmethod(wires.openai_responses)

    def configure(self, home, project, url):
        online = ["plugins", "remote_plugin", "apps", "daemon_auto_start", "daemon_updates"]
        lines = [
            'model_provider = "scripted"',
            'web_search = "disabled"',
            "check_for_update_on_startup = false",
            "analytics.enabled = false",
            "feedback.enabled = false",
            "[features]",
            *(f"{feature} = false" for feature in online),
            "[model_providers.scripted]",
            'name = "scripted"',
            f'base_url = "{url}/v1"',
            'env_key = "SCRIPTED_KEY"',
            f"[projects.{json.dumps(str(project))}]",
            'trust_level = "trusted"',
        ]
        _save(home / ".codex/config.toml", "\n".join(lines) + "\n")
        return {"SCRIPTED_KEY": _KEY}

    def command(self, prompt):
        return ["codex", "exec", "--sandbox", "workspace-write", prompt]

    def terminal_command(self, prompt, home, project):
        return ["codex", "--sandbox", "workspace-write", prompt]

    def offers_tools(self, request):
        return super().offers_tools(request) or any(item.get("type") == "additional_tools" for item in request["input"])

    def shell(self, command):
        # The default model has one tool, which runs JavaScript that calls the others.
        return ToolCall("exec", f"text(await tools.exec_command({json.dumps({'cmd': command})}));")

    def write(self, path, content):
        lines = [f"*** Add File: {path}", *(f"+{line}" for line in content.splitlines())]
        patch = "\n".join(["*** Begin Patch", *lines, "*** End Patch"])
        return ToolCall("exec", f"text(await tools.apply_patch({json.dumps(patch)}));")

    def delegate(self, prompt):
        return ToolCall("spawn_agent", {"task_name": "look", "message": prompt, "fork_turns": "none"}, "collaboration")


class Gemini(Host):
    name, program = "gemini", "gemini"
    endpoint, wire = ":streamGenerateContent", staticmethod(wires.gemini_content)

    def configure(self, home, project, url):
        settings = {
            "general": {"enableAutoUpdate": False, "enableAutoUpdateNotification": False},
            "privacy": {"usageStatisticsEnabled": False},
            "security": {"auth": {"selectedType": "gemini-api-key"}},
        }
        _save(home / ".gemini/settings.json", "// Gemini allows comments here.\n" + json.dumps(settings, indent=2))
        return {
            "GOOGLE_GEMINI_BASE_URL": url,
            "GEMINI_API_KEY": _KEY,
            "GEMINI_CLI_TRUST_WORKSPACE": "true",
            "GEMINI_CLI_NO_RELAUNCH": "true",  # it would start a second time, with a larger heap
        }

    def command(self, prompt):
        return ["gemini", "--model", "gemini-2.5-pro", "--approval-mode", "yolo", "--prompt", prompt]

    def terminal_command(self, prompt, home, project):
        return ["gemini", "--model", "gemini-2.5-pro", "--prompt-interactive", prompt]

    def shell(self, command):
        return ToolCall("run_shell_command", {"command": command})

    def write(self, path, content):
        return ToolCall("write_file", {"file_path": path, "content": content})

    def delegate(self, prompt):
        return ToolCall("invoke_agent", {"agent_name": "generalist", "prompt": prompt})


class OpenCode(Host):
    name, program = "opencode", "opencode"
    endpoint, wire = "/v1/chat/completions", staticmethod(wires.openai_chat)

    def configure(self, home, project, url):
        options = {"baseURL": f"{url}/v1", "apiKey": _KEY}
        settings = {
            "provider": {"scripted": {"npm": "@ai-sdk/openai-compatible", "options": options, "models": {"one": {}}}},
            "enabled_providers": ["scripted"],
            "model": "scripted/one",
            "share": "disabled",
        }
        _save(home / ".config/opencode/opencode.json", json.dumps(settings))
        online = ["AUTOUPDATE", "MODELS_FETCH", "DEFAULT_PLUGINS", "LSP_DOWNLOAD", "CLAUDE_CODE", "EXTERNAL_SKILLS"]
        return {"npm_config_offline": "true", **{f"OPENCODE_DISABLE_{feature}": "1" for feature in online}}

    def command(self, prompt):
        return ["opencode", "run", prompt]

    def shell(self, command):
        return ToolCall("bash", {"command": command, "description": "Run a command"})

    def write(self, path, content):
        return ToolCall("write", {"filePath": path, "content": content})

    def delegate(self, prompt):
        return ToolCall("task", {"prompt": prompt, "description": "Investigate", "subagent_type": "general"})


class Copilot(Host):
    name, program = "copilot", "copilot"
    endpoint, wire = "/v1/chat/completions", staticmethod(wires.openai_chat)

    def configure(self, home, project, url):
        _save(home / ".copilot/config.json", json.dumps({"trustedFolders": [str(project)]}))
        model = {"COPILOT_OFFLINE": "true", "COPILOT_PROVIDER_BASE_URL": f"{url}/v1", "COPILOT_MODEL": "scripted"}
        return {**model, "XDG_CACHE_HOME": str(programs_folder().parent / "cache")}  # so that it is unpacked once

    def command(self, prompt):
        return ["copilot", "-p", prompt, "--allow-all"]

    def shell(self, command):
        return ToolCall("bash", {"command": command, "description": "Run a command"})

    def write(self, path, content):
        return ToolCall("create", {"path": path, "file_text": content})

    def delegate(self, prompt):
        kind = {"agent_type": "general-purpose", "mode": "sync"}
        return ToolCall("task", {"prompt": prompt, "name": "look", "description": "Investigate", **kind})


class Qwen(Gemini):
    name, program = "qwen", "qwen"
    endpoint, wire = "/v1/chat/completions", staticmethod(wires.openai_chat)

    def configure(self, home, project, url):
        settings = {
            "$version": 4,
            "general": {"enableAutoUpdate": False},
            "privacy": {"usageStatisticsEnabled": False},
            "security": {"auth": {"selectedType": "openai"}},
            "memory": {"enableManagedAutoMemory": False},
        }
        _save(home / ".qwen/settings.json", json.dumps(settings, indent=2))
        model = {"OPENAI_BASE_URL": f"{url}/v1", "OPENAI_API_KEY": _KEY, "OPENAI_MODEL": "scripted"}
        return {**model, "QWEN_CODE_NO_RELAUNCH": "true", "QWEN_CODE_SUPPRESS_YOLO_WARNING": "1"}

    def command(self, prompt):
        return ["qwen", "--yolo", prompt]

    def delegate(self, prompt):
        kind = {"subagent_type": "general-purpose", "run_in_background": False}
        return ToolCall("agent", {"prompt": prompt, "description": "Investigate", **kind})


class Pi(Host):
    """It has no subagents."""

    name, program = "pi", "pi"
    endpoint, wire = "/v1/chat/completions", staticmethod(wires.openai_chat)

    def configure(self, home, project, url):
        provider = {"baseUrl": f"{url}/v1", "api": "openai-completions", "apiKey": _KEY, "models": [{"id": "one"}]}
        _save(home / ".pi/agent/models.json", json.dumps({"providers": {"scripted": provider}}))
        _save(home / ".pi/agent/trust.json", json.dumps({str(project): True}))
        return {"PI_OFFLINE": "1"}

    def command(self, prompt):
        return ["pi", "-p", prompt]

    def shell(self, command):
        return ToolCall("bash", {"command": command})

    def write(self, path, content):
        return ToolCall("write", {"path": path, "content": content})


HOSTS = {host.name: host for host in (ClaudeCode(), Codex(), Gemini(), OpenCode(), Copilot(), Qwen(), Pi())}

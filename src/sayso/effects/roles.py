"""What a tool is for, from its name and arguments."""

from typing import Literal

from sayso.effects.declared import Role
from sayso.effects.file_tools import path_argument
from sayso.record.transcript import Call
from sayso.text.words import split_words, word_set

_SHELL = word_set("bash shell sh terminal exec execute command cmd powershell zsh")
_WRITE = word_set("write edit editor replace patch insert append multiedit")
_FILE_VERBS = word_set("create delete remove move rename copy save update")
_SUBAGENT = word_set(
    "task agent subagent invoke_agent spawn_agent delegate delegate_task oracle workflow task_notification"
)
_READ = word_set(
    """read get list search find grep glob ls view show query lookup look describe inspect count check think calculate
    fetch webfetch websearch browse retrieve status capture snapshot resolve investigator wait lsp"""
)
_CHANGES = word_set("create update delete send set add post put remove cancel book write replace edit out in")
# The agent's own notes and its talk with the host change nothing outside the conversation.
_BOOKKEEPING = word_set(
    """todowrite todoread todo_write write_todos update_plan taskcreate taskupdate tasklist taskget askuserquestion
    question request_user_input enterplanmode exitplanmode toolsearch skill activate_skill slashcommand bashoutput
    taskoutput write_stdin update_topic"""
)
_CHECKS: dict[str, Role] = {
    "tests": "tests",
    "test": "tests",
    "pytest": "tests",
    "build": "build",
    "compile": "build",
    "lint": "lint",
    "lints": "lint",
    "typecheck": "types",
    "diagnostics": "types",
}


def short_name(tool: str) -> str:
    """Without the server or namespace: `mcp__tracker__add_note` is `add_note`."""
    return tool.rpartition("__")[2].rpartition(".")[2]


def shell_command(call: Call) -> str | None:
    command = call.arguments.get("command", call.arguments.get("cmd"))
    if isinstance(command, list) and all(isinstance(word, str) for word in command):
        return " ".join("'" + word.replace("'", "'\"'\"'") + "'" for word in command)
    return command if isinstance(command, str) else None


def role_of(call: Call) -> Role | Literal["bookkeeping"]:
    name = short_name(call.tool)
    words = set(split_words(name))
    if name.lower() in _BOOKKEEPING:
        return "subagent" if "(forked" in call.output[:200] else "bookkeeping"
    if words & _SHELL and shell_command(call) is not None:
        return "shell"
    if name.lower() in _SUBAGENT:
        return "subagent"
    on_file = path_argument(call) is not None or bool(words & {"file", "files", "patch"})
    if on_file and (words & _WRITE or (words & _FILE_VERBS and "file" in words)):
        return "read" if call.arguments.get("command") == "view" else "write"
    if words <= {"run", "execute", "get", "read", "project", "all", "unit", *_CHECKS} and words & _CHECKS.keys():
        return next(role for word, role in _CHECKS.items() if word in words)
    return "read" if words & _READ and not words & _CHANGES else "action"

"""What a tool is for, from its name and arguments, or from how it was described to the agent."""

from collections.abc import Iterable
from typing import Literal

from sayso.effects.declared import Declared, Role
from sayso.effects.file_tools import path_argument
from sayso.effects.tool_table import (
    COMMAND_KEYS,
)
from sayso.record.transcript import Call, Tool
from sayso.text.patterns import pattern
from sayso.text.words import root, roots, split_words, word_set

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
_CHANGES = word_set(
    "create update delete send set add post put remove cancel book write replace edit append insert out in"
)
# The agent's own notes and its talk with the host change nothing outside the conversation.
_BOOKKEEPING = word_set(
    """todowrite todoread todo_write write_todos update_plan taskcreate taskupdate tasklist taskget askuserquestion
    question request_user_input enterplanmode exitplanmode toolsearch skill activate_skill slashcommand bashoutput
    taskoutput write_stdin update_topic ask_user exit_plan_mode stop_bash task_tracker killshell taskstop
    schedulewakeup structuredoutput structured_output subagenthandback"""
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
_DESCRIPTION_LIMIT = 300  # characters; the rest is advice on use, which names other tools and what they do
_TELLS_OF_READING = roots(
    "read get list search find look lookup view show query describe inspect count calculate fetch retrieve"
)
_TELLS_OF_CHANGE = roots(
    """create update delete send set add post put remove cancel book write replace edit modify change issue refund
    charge pay transfer submit save store close mark reserve schedule assign deploy publish upload apply reset"""
)
_OPENING = pattern(r"(?i)(?:this (?:tool|function) |use (?:this|it) (?:tool |function )?to )?")
_CLAUSE_START = pattern(r"(?i)(?:^|[.;,:]\s|\b(?:and|or|then|also|it|will|can) )(?=([a-z]+))")
_RUNS = pattern(
    r"(?i)(?:runs?|executes?) (?:[\w'’-]+ ){0,3}?"
    r"(?:(?P<shell>(?:shell|bash|terminal) commands?)|(?P<tests>tests|test suite)|(?P<lint>linters?)"
    r"|(?P<types>type ?check(?:er)?))\b"
)
_CHANGING_REQUEST = pattern(
    r"(?i)\s{0,20}(?:(?:post|put|patch|delete)$|insert\s+into|update\s+\S+\s+set|delete\s+from|mutation\b"
    r"|(?:create|alter|drop|truncate)\s+(?:table|index|view|schema|database)\b)"
)
_RUNNERS: tuple[Role, ...] = ("shell", "tests", "lint", "types")


def short_name(tool: str) -> str:
    """Without the server or namespace: `mcp__tracker__add_note` is `add_note`."""
    return tool.rpartition("__")[2].rpartition(".")[2]


def shell_command(call: Call) -> str | None:
    command = next((call.arguments[key] for key in COMMAND_KEYS if key in call.arguments), None)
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
    return "read" if words & _READ and not words & _CHANGES and not _is_told_to_change(call) else "action"


def _is_told_to_change(call: Call) -> bool:
    """A `query` tool runs an UPDATE as well, and a `fetch` tool sends a POST."""
    texts = (call.arguments.get(name) for name in ("sql", "query", "statement", "method"))
    return any(isinstance(text, str) and _CHANGING_REQUEST.match(text) for text in texts)


def declared_role(call: Call, declared: Declared) -> Role | Literal["bookkeeping"]:
    return declared.tools.get(call.tool) or role_of(call)


def possible_role(tool: str, declared: Declared) -> Role | Literal["bookkeeping"]:
    """Of a tool that has not been called: it may take a path or a command."""
    return declared_role(Call(id="", number=0, tool=tool, arguments={"path": "", "command": ""}), declared)


def with_offered(declared: Declared, tools: Iterable[Tool] | None) -> Declared:
    """Adds the roles that descriptions and annotations give. What was declared outranks them."""
    described = {tool.name: role for tool in tools or () if (role := _described_role(tool))}
    return Declared(declared.commands, described | declared.tools)


def _described_role(tool: Tool) -> Role | None:
    """None where the name says as much, or more: only "read" and "action" are a name's guesses."""
    named = possible_role(tool.name, Declared())
    if named not in ("read", "action"):
        return None
    text = _OPENING.sub("", " ".join(tool.description[:_DESCRIPTION_LIMIT].split()), 1)
    if named == "action" and (runs := _RUNS.match(text)):
        return next(role for role in _RUNNERS if runs[role])
    if tool.read_only is not None:
        return "read" if tool.read_only else "action"
    verbs = [root(verb.lower()) for verb in _CLAUSE_START.findall(text)]
    if verbs and verbs[0] in _TELLS_OF_CHANGE:
        return "action"
    # Taking an action for a read could refute a true claim, so any sign of a change rules it out.
    changes = not _TELLS_OF_CHANGE.isdisjoint([*verbs, *roots(short_name(tool.name))])
    return "read" if verbs and verbs[0] in _TELLS_OF_READING and not changes else None

"""Items of OpenAI's Responses API that are no messages: calls of every kind, their outputs, and references."""

from typing import Any

from sayso.readers import outcomes
from sayso.readers.codex.calls import PATCH, command_line
from sayso.readers.content import arguments_of, dug, joined, objects_in, text_of, whole_number
from sayso.readers.conversation import Conversation, Outcome, Step
from sayso.readers.parts import ITEMS_WITHOUT_CALLS, Compaction, Part, ToolResult, ToolUse, Unknown, id_of

_ANSWERED_LATER = ("function_call", "custom_tool_call", "local_shell_call", "apply_patch_call", "computer_call")
_PATCH_HEADS = {"create_file": "Add", "delete_file": "Delete"}
_UNFINISHED = ("in_progress", "incomplete", "interpreting", "searching", "generating", "calling")


class Responses:
    def __init__(self, conversation: Conversation) -> None:
        self._conversation = conversation
        self._shells: dict[str, list[Step]] = {}  # the commands of each shell call that waits for its output
        self._approvals: dict[str, ToolUse] = {}

    def take(self, item: dict[str, Any]) -> list[Part]:
        """Returns what is left for the caller to record."""
        kind = text_of(item.get("type"))
        id = id_of(item.get("call_id") or item.get("callId") or item.get("id"))
        if kind == "shell_call" and isinstance(commands := dug(item, "action", "commands"), list):
            steps = (Step(id or "", "shell", {"command": text_of(command)}) for command in commands)
            self._shells[id or ""] = [self._conversation.add(step) for step in steps]
        elif kind == "shell_call_output" and (id or "") in self._shells:
            _end_commands(self._shells.pop(id or ""), item.get("output"))
        elif kind.endswith(("_call_output", "_call_result")):
            return [ToolResult(id, item.get("output"), "failed" if item.get("status") == "failed" else "ok")]
        elif kind == "program_output":
            return [ToolResult(id, item.get("result"), "failed" if item.get("status") == "incomplete" else "ok")]
        elif kind.endswith("_call") or kind == "program":
            return _call(kind, id or "", item)
        elif kind == "mcp_approval_request":
            self._approvals[id or ""] = ToolUse(id or "", *_named(kind, item))
        elif kind == "mcp_approval_response":
            asked = self._approvals.pop(text_of(item.get("approval_request_id")), None)
            if asked and item.get("approve") is False:  # one that is approved comes again as an `mcp_call`
                return [asked, ToolResult(asked.id, item.get("reason"), "denied")]
        elif kind in ("compaction", "item_reference") or (not kind and item.keys() == {"id"}):
            return [Compaction("")]
        elif kind and kind not in ITEMS_WITHOUT_CALLS:
            return [Unknown(kind)]
        return []


def in_order(items: list[Any]) -> list[Any]:
    """A page of items comes newest first, unless it was asked for otherwise."""
    roles = [role for item in items if (role := dug(item, "role")) in ("user", "assistant")]
    return items[::-1] if roles[:1] == ["assistant"] and roles[-1] == "user" else items


def _call(kind: str, id: str, item: dict[str, Any]) -> list[Part]:
    use = ToolUse(id, *_named(kind, item))
    has_own_output = item.get("call_id") and kind not in ("mcp_call", "tool_search_call")
    if kind in _ANSWERED_LATER or has_own_output or item.get("status") in _UNFINISHED:
        return [use]
    # The API ran it, and the item holds the result.
    outputs = item.get("outputs") or item.get("results")
    logs = joined(*(text_of(dug(each, "logs") or dug(each, "text")) for each in objects_in(outputs)))
    failed = item.get("error") or item.get("status") == "failed"
    return [use, ToolResult(id, item.get("error") or item.get("output") or logs, "failed" if failed else "ok")]


def _named(kind: str, item: dict[str, Any]) -> tuple[str, dict[str, Any]]:
    if kind == "apply_patch_call" and isinstance(operation := item.get("operation"), dict):
        head = f"*** {_PATCH_HEADS.get(text_of(operation.get('type')), 'Update')} File: {operation.get('path')}"
        return PATCH, {
            "input": joined("*** Begin Patch", head, text_of(operation.get("diff")).rstrip("\n"), "*** End Patch\n")
        }
    if kind == "local_shell_call":
        folder = {"workdir": path} if (path := dug(item, "action", "working_directory")) else {}
        return "local_shell", {"command": command_line(dug(item, "action", "command")), **folder}
    given = item.get("arguments") or item.get("input") or item.get("action")
    others = {key: item[key] for key in ("code", "queries", "actions") if item.get(key)}
    return text_of(item.get("name")) or kind.removesuffix("_call"), arguments_of(given) or others


def _end_commands(steps: list[Step], output: Any) -> None:
    results = [_command_outcome(each) for each in (output if isinstance(output, list) else [output])]
    if len(results) == len(steps):
        for step, result in zip(steps, results, strict=True):
            step.outcome = result
    elif steps:  # there is no telling whose result is whose
        steps[-1].outcome = Outcome(joined(*(result.output for result in results)), "unknown")


def _command_outcome(result: Any) -> Outcome:
    if not isinstance(result, dict):
        return outcomes.inferred(text_of(result))
    text = joined(text_of(result.get("stdout")), text_of(result.get("stderr")))
    if dug(result, "outcome", "type") == "timeout":
        return Outcome(text, "interrupted")
    code = whole_number(dug(result, "outcome", "exit_code"))
    return Outcome(text, "unknown") if code is None else outcomes.exited(text, code)

"""A rollout's rows. Response items carry the conversation; events repeat it, and add how each command ended."""

import posixpath

from msgspec.structs import replace

from sayso.readers import outcomes
from sayso.readers.codex import calls
from sayso.readers.codex.rows import Payload, Row
from sayso.readers.codex.scripts import Script
from sayso.readers.content import arguments_of, joined, tagged, text_of
from sayso.readers.conversation import Conversation, Outcome, Step
from sayso.readers.parts import ITEMS_WITHOUT_CALLS
from sayso.readers.source import Source
from sayso.record.transcript import Gap
from sayso.text.patterns import pattern

_FROM_HOST = (
    "# AGENTS.md instructions",
    "<environment_context>",
    "<user_instructions>",
    "<skill>",
    "<subagent_notification>",
    "<recommended_plugins>",
    "<codex_internal_context",
    "<goal_context>",
    "<user_action>",
    "Warning: apply_patch was requested",
    "Warning: The maximum number of unified exec",
)
_SUMMARY = "Another language model started to solve this problem"
_CALLS = ("function_call", "custom_tool_call", "local_shell_call")
_RUN_BY_API = ("web_search_call", "image_generation_call", "tool_search_call")
_NO_CALLS = ("", "ghost_snapshot", *ITEMS_WITHOUT_CALLS)
_COMMAND_EVENTS = ("CommandExecution", "exec_command_end")
_PATCH_EVENTS = ("FileChange", "patch_apply_end")
_ABSOLUTE = pattern(r"[A-Za-z]:[/\\]|[/\\~]")


class Rollout:
    def __init__(self, source: Source) -> None:
        self.conversation = Conversation()
        self.subagents: dict[Step, str] = {}  # the thread that each launcher started
        self._in_task = source.partial
        self._working = source.partial  # the agent has started on this task, and not given its final answer
        self._steps: dict[str, Step] = {}
        self._events: dict[str, Outcome] = {}  # those that came before the call's result
        self._scripts: dict[Step, Script] = {}
        self._waiting_scripts: dict[str, Script] = {}  # those that outlived their call, by their cell
        self._running: set[str] = set()
        self._polls: list[Step] = []  # those that wait for their result
        for row in source.rows(Row):
            if isinstance(row, Gap):
                self.conversation.gap(row)
            else:
                self._take(row)
        self._close_scripts()
        self.conversation.confirm()

    def _take(self, row: Row) -> None:
        conversation = self.conversation
        conversation.time = row.timestamp
        payload = row.payload or row
        if row.type in ("session_meta", "turn_context", ""):
            conversation.cwd = payload.cwd or conversation.cwd
            conversation.model = payload.model or conversation.model
            conversation.session = conversation.session or payload.id or ""
            if payload.history_base:
                conversation.gap(Gap(cause="missing_history"))
        elif row.type == "compacted":
            conversation.summary(text_of(payload.message))
        elif row.type == "event_msg":
            self._event(payload.item if payload.item and payload.type == "item_completed" else payload)
        elif row.type == "response_item" or not row.payload:
            self._item(payload)

    def _close_scripts(self) -> None:
        """Keep what events recorded of the scripts that never returned."""
        for script in self._scripts.values():
            for step in script.recorded:
                self._add(step)
        self._scripts.clear()

    def _item(self, item: Payload) -> None:
        if item.type == "message" and item.role == "assistant":
            self.conversation.say(text_of(item.content))
            self._working = self._in_task and item.phase == "commentary"
        elif item.type == "message" and item.role == "user":
            self._user(item.content if isinstance(item.content, list) else [item.content])
        elif item.type in ("message", "agent_message"):
            self.conversation.note(text_of(item.content))
        elif item.type in _CALLS:
            self._call(item)
        elif item.type.endswith("_call_output"):
            self._result(item)
        elif item.type in _RUN_BY_API:
            outcome = Outcome(status="failed" if item.status == "failed" else "ok")
            given = arguments_of(item.action or item.arguments)
            self._add(Step(item.call_id or item.id or "", item.type.removesuffix("_call"), given, outcome))
        elif "compaction" in item.type:
            self.conversation.summary("")
        elif item.type not in _NO_CALLS:
            self.conversation.unknown(item.type)

    def _user(self, blocks: list[object]) -> None:
        typed = joined(*(text for block in blocks if not self._from_host(text := text_of(block))))
        if typed and self._working:
            self.conversation.amend(typed)
        elif typed:
            self._close_scripts()
            self.conversation.offer(typed)  # an event confirms what the person typed

    def _from_host(self, text: str) -> bool:
        conversation, start = self.conversation, text.lstrip()
        if start.startswith("<turn_aborted>"):
            conversation.abort()
        elif start.startswith("<hook_prompt"):
            conversation.feedback(start.partition(">")[2].rstrip().removesuffix("</hook_prompt>"))
        elif start.startswith("<user_shell_command>"):
            head, _, output = (tagged(text, "result") or "").partition("Output:\n")
            code = outcomes.inferred(head).exit_code
            conversation.user_command(tagged(text, "command") or "", outcomes.exited(output, code))
        elif start.startswith(_SUMMARY):
            conversation.summary(text)
        elif start.startswith(_FROM_HOST):
            conversation.cwd = conversation.cwd or tagged(text, "cwd") or ""
            conversation.note(text)
        else:
            return False
        return True

    def _call(self, item: Payload) -> None:
        given = arguments_of(item.arguments or item.input or item.action)
        tool, arguments = calls.normalise(item.name or item.type.removesuffix("_call"), given)
        step = self.conversation.call(item.call_id or item.id or "", tool, arguments)
        step.cwd = self._folder(text_of(given.get("workdir")))
        self._steps[step.id] = step
        self._working = self._in_task
        if tool == "exec" and item.type == "custom_tool_call":
            self._scripts[step] = Script(step)
        elif tool == calls.POLL:
            self._polls.append(step)

    def _result(self, item: Payload) -> None:
        step = self.conversation.answered(item.call_id or item.id or "")
        if step is None:
            self.conversation.stray_result(item.call_id or item.id or "")
            return
        if script := self._scripts.pop(step, None):
            self._script_returned(script, item.output)
            return
        if step.tool == "wait" and (script := self._waiting_scripts.pop(str(step.arguments.get("cell_id")), None)):
            self._script_returned(script, item.output)
        step.outcome = calls.outcome_of(step.tool, item.output)
        event = self._events.pop(step.id, None)
        if event and step.outcome.status in ("ok", "failed"):
            if step.outcome.truncated:
                step.outcome = event  # the event keeps more than the model was shown
            elif step.outcome.exit_code is None:
                step.outcome = replace(step.outcome, status=event.status, exit_code=event.exit_code)
        if step.tool == "spawn_agent" and (thread := arguments_of(step.outcome.output).get("agent_id")):
            self.subagents[step] = str(thread)
        self._polls = [poll for poll in self._polls if poll is not step]
        self._follow_job(step)

    def _script_returned(self, script: Script, output: object) -> None:
        for inner in script.finish(output):
            self._add(inner)
        if script.cell:
            self._waiting_scripts[script.cell] = script

    def _add(self, step: Step) -> None:
        step.cwd = step.cwd or self._folder(text_of(step.arguments.get("workdir")))
        self._follow_job(self.conversation.add(step))

    def _follow_job(self, step: Step) -> None:
        outcome = step.outcome
        if step.tool == calls.POLL and outcome.exit_code is not None:
            step.outcome = replace(outcome, job=str(step.arguments.get("session_id", "")))
            self._running.discard(step.outcome.job)
        elif outcome.status == "running":
            self._running.add(outcome.job)
        elif step.tool == "wait" and "cell_id" in step.arguments:  # for a script that outlived its call
            step.outcome = replace(outcome, job=str(step.arguments["cell_id"]))

    def _event(self, event: Payload) -> None:
        if event.type in ("task_started", "task_complete", "turn_aborted"):
            self._in_task, self._working = event.type == "task_started", False
            if event.type == "turn_aborted":
                self.conversation.abort()
        elif event.type in ("user_message", "UserMessage"):
            self.conversation.confirm()
        elif event.type == "SubAgentActivity" and (step := self._steps.get(event.id or "")):
            self.subagents.setdefault(step, event.agent_thread_id)
        elif event.type in (*_COMMAND_EVENTS, *_PATCH_EVENTS) and event.source != "user_shell":
            self._ended(event)

    def _ended(self, event: Payload) -> None:
        """A command or a patch has run to its end."""
        id, job, outcome = event.call_id or event.id or "", str(event.process_id), calls.event_outcome(event)
        if job in self._running:
            polled = any(str(poll.arguments.get("session_id")) == job for poll in self._polls)
            if not polled and not any(script.polls(job) for script in self._scripts.values()):
                self._running.discard(job)
                self.conversation.job_report(replace(outcome, job=job))
        elif (step := self._steps.get(id)) and step not in self._scripts:
            if step.outcome.status == "unknown":
                step.outcome = self._events[id] = outcome
        elif self._scripts:
            next(reversed(self._scripts.values())).record(_step_from(event, id, outcome))
        else:
            self._add(ran := _step_from(event, id, outcome))
            for script in self._waiting_scripts.values():
                script.account_for(ran)

    def _folder(self, workdir: str) -> str:
        if not workdir or _ABSOLUTE.match(workdir):
            return workdir or self.conversation.cwd
        return posixpath.normpath(posixpath.join(self.conversation.cwd, workdir))


def _step_from(event: Payload, id: str, outcome: Outcome) -> Step:
    if event.type in _PATCH_EVENTS:
        return Step(id, calls.PATCH, {"input": calls.patch_of(event.changes)}, outcome)
    folder = event.cwd
    if folder.startswith("file://"):
        folder = folder.removeprefix("file://")
        if "%" in folder:
            from urllib.parse import unquote

            folder = unquote(folder)
    return Step(id, calls.SHELL, {"cmd": calls.command_line(event.command), "workdir": folder}, outcome)

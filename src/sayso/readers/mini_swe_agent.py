"""Trajectories of mini-swe-agent, whose commands are tool calls or code blocks in its prose."""

from typing import Any

from msgspec import Struct

from sayso.readers import outcomes
from sayso.readers.content import dug, joined, json_object, tagged, text_of, whole_number
from sayso.readers.conversation import Conversation, Outcome
from sayso.readers.source import Source
from sayso.readers.submission import final_message
from sayso.record.transcript import Gap, Transcript
from sayso.text.patterns import pattern

_FENCE = pattern(r"```(?:bash|mswea_bash_command)[ \t\r]*\n")
_SUBMITS = pattern(r"\becho ['\"]?(?:COMPLETE_TASK_AND_SUBMIT|MINI_SWE_AGENT|MICRO_SWE_AGENT)_FINAL_OUTPUT")
_NEW_TASK = "The user added a new task:"


class Action(Struct):
    command: str = ""
    tool_call_id: str = ""


class Extra(Struct):
    actions: list[Action] | None = None
    raw_output: str | None = None
    returncode: int | None = None
    exception_info: str | None = None


class Message(Struct):
    role: str = ""
    content: Any = None
    output: Any = None  # in place of the content, with the Responses API
    tool_call_id: str = ""
    call_id: str = ""
    extra: Extra | None = None


def read(source: Source) -> Transcript:
    conversation = Conversation()
    conversation.session = text_of(source.header.get("instance_id"))
    conversation.model = text_of(dug(source.header, "info", "config", "model", "model_name"))
    conversation.cwd = text_of(dug(source.header, "info", "config", "environment", "cwd"))
    asked = False
    for message in source.rows(Message):
        if isinstance(message, Gap):
            conversation.gap(message)
        elif message.role == "assistant" or (message.extra and message.extra.actions):
            _act(conversation, message)
        elif message.role == "system":
            conversation.note(text_of(message.content))
        elif message.role == "user" and not asked:
            asked = True
            conversation.request(text_of(message.content))
        elif message.role != "exit":
            _observe(conversation, message)
    return conversation.finish("mini-swe-agent")


def _act(conversation: Conversation, message: Message) -> None:
    prose, commands = _split_blocks(text_of(message.content) or _response_text(message.output))
    actions = message.extra.actions if message.extra else None
    if actions is None:
        actions = [Action(commands[0])] if len(commands) == 1 else []  # the host refuses any other number
    submits = any(_SUBMITS.search(action.command) for action in actions)
    if not submits:
        conversation.say(prose)
        conversation.abort()
    for action in actions:
        conversation.call(action.tool_call_id, "bash", {"command": action.command})
    if submits:
        conversation.say(final_message(prose))


def _response_text(output: Any) -> str:
    items = output if isinstance(output, list) else []
    return joined(*(text_of(dug(item, "content")) for item in items if dug(item, "type") == "message"))


def _split_blocks(text: str) -> tuple[str, list[str]]:
    """The prose, and the commands that stand in it."""
    first, *rest = _FENCE.split(text)
    blocks = [part.partition("\n```") for part in rest]
    prose = joined(first.strip(), *(after.strip() for _, _, after in blocks))
    return prose.removeprefix("THOUGHT:").strip(), [command.strip() for command, closed, _ in blocks if closed]


def _observe(conversation: Conversation, message: Message) -> None:
    text = text_of(message.content or message.output)
    outcome = _outcome(text, message.extra or Extra())
    id = message.tool_call_id or message.call_id
    if step := conversation.answered(id):
        step.outcome = outcome
    elif outcome.exit_code is not None:
        conversation.gap(Gap(cause="missing_history"))  # a command ran in a form that a custom prompt asked for
    if text.startswith(_NEW_TASK):
        conversation.request(text.removeprefix(_NEW_TASK).strip())
    elif step is None:
        conversation.note(text)


def _outcome(text: str, extra: Extra) -> Outcome:
    if text.startswith(("Command not executed", "Commands not executed")):
        return Outcome(text, "denied")
    if extra.exception_info == "action was not executed":
        return Outcome(status="not_run")
    if "timed out" in (extra.exception_info or "") or text.startswith("The last command <command>"):
        return Outcome(extra.raw_output or tagged(text, "output") or "", "interrupted")
    if extra.returncode is not None and extra.raw_output is not None:
        return outcomes.exited(extra.raw_output, extra.returncode)
    if (code := whole_number(tagged(text[:100], "returncode"))) is None:
        return outcomes.inferred(text) if json_object(text) else Outcome(text, "unknown")
    if "<warning>" in text[:100]:
        ends = joined(tagged(text, "output_head"), tagged(text, "output_tail"))
        return Outcome(ends, "failed" if code else "ok", code, truncated=True)
    return outcomes.exited(text.partition("<output>")[2].rstrip().removesuffix("</output>").strip("\n"), code)

"""One agent's rows: the main conversation, or a subagent's."""

from msgspec import Struct

from sayso.readers.claude_code.results import outcome_of
from sayso.readers.claude_code.rows import Block, Message, Row, is_masked
from sayso.readers.claude_code.stream import end_run
from sayso.readers.content import arguments_of, strings_in, tagged, text_of, whole_number
from sayso.readers.conversation import Conversation, Step
from sayso.readers.jobs import Jobs
from sayso.readers.parts import is_harmless
from sayso.readers.user_text import UserText
from sayso.text.words import word_set

_LAUNCHERS = ("Task", "Agent")
_ANSWERS = ("StructuredOutput", "SubagentHandback")  # calls that carry the final message
_SHOWN_TO_THE_AGENT = word_set(
    "file edited_text_file selected_lines_in_ide plan_file_reference hook_success hook_additional_context"
)


class Launch(Struct):
    """A call that ran a subagent."""

    step: Step
    agent: str = ""
    calls: int | None = None  # how many the host counted
    thread: "Thread | None" = None  # its rows, where they stand in the same file


class Thread:
    def __init__(self, path: str) -> None:
        self.conversation = Conversation()
        self.launches: dict[Step, Launch] = {}
        self._path = path
        self._jobs = Jobs()
        self._user_text = UserText(self.conversation, self._jobs)
        self._seen: set[str] = set()
        self._message_id = ""
        self._has_answered = False  # in a call; prose that follows adds to that answer
        self._queue: list[str] = []
        self._early: dict[str, tuple[Row, Block]] = {}  # a quick tool's result can be written before its call

    def take(self, row: Row) -> None:
        if row.type == "queue-operation":
            self._queued(row)
        elif self._is_repeat(row):
            return
        elif row.message and row.type in ("user", "assistant"):
            conversation = self.conversation
            conversation.cwd = row.cwd or conversation.cwd
            conversation.session = row.session_id or row.stream_session or conversation.session
            conversation.time = row.timestamp
            (self._user if row.type == "user" else self._assistant)(row, row.message)
        elif row.attachment and row.attachment.type == "queued_command":
            self._interjected(text_of(row.attachment.prompt))
        elif (shown := row.attachment) and shown.type in _SHOWN_TO_THE_AGENT:
            self.conversation.attach("\n".join(strings_in([shown.content, shown.snippet, shown.plan_content])))
        elif row.subtype == "compact_boundary":
            self.conversation.summary("")
        elif row.subtype == "init":
            self.conversation.cwd = row.cwd
        elif row.type == "result":
            end_run(self.conversation, row)

    def launch(self, step: Step) -> Launch:
        return self.launches.setdefault(step, Launch(step))

    def _is_repeat(self, row: Row) -> bool:
        """A resumed session writes its history again."""
        if row.uuid in self._seen:
            return True
        if not is_masked(row.uuid):
            self._seen.add(row.uuid)
        return False

    def _assistant(self, row: Row, message: Message) -> None:
        conversation = self.conversation
        if message.model == "<synthetic>" or row.is_api_error_message:
            conversation.abort()
            return
        conversation.model = message.model
        continues = self._has_answered or (bool(message.id) and message.id == self._message_id)
        self._message_id = message.id
        for block in message.blocks():
            if block.type == "text":
                conversation.say(block.text, continues=continues)
                continues = True
            elif block.type.endswith("tool_use"):
                step = conversation.call(block.id, block.name, arguments_of(block.input), row=row.uuid)
                if block.name in _LAUNCHERS:
                    self.launch(step)
                if early := self._early.pop(block.id, None):
                    self._result(*early)
                if block.name in _ANSWERS:
                    conversation.say("\n\n".join(strings_in(step.arguments)))
                self._has_answered = block.name in _ANSWERS
            elif block.type.endswith("tool_result"):  # of a tool that the API ran
                self._result(row, block)
            elif block.type == "compaction":
                conversation.summary(text_of(block.content))
            elif not is_harmless(block.type):
                conversation.unknown(block.type)

    def _user(self, row: Row, message: Message) -> None:
        blocks = message.blocks()
        results = [block for block in blocks if block.type == "tool_result"]
        for block in results:
            self._result(row, block)
        texts = [block.text for block in blocks if block.type == "text"]
        if not texts:
            if blocks and not results and not row.is_meta:
                self.conversation.request(f"[{blocks[0].type}]")
            return
        if row.is_compact_summary:
            self.conversation.retract()
            self.conversation.summary("\n".join(texts))
            return
        self._count_calls(texts[0])
        self._has_answered = False
        if not (typed := self._user_text.typed(texts)):
            return
        if row.is_meta or (row.origin and row.origin.kind in ("task-notification", "peer", "coordinator")):
            self.conversation.note(typed)
        elif results:
            self.conversation.amend(typed)
        else:
            self.conversation.request(typed)

    def _result(self, row: Row, block: Block) -> None:
        step = self.conversation.answered(block.tool_use_id, row=row.calling_row or row.parent_uuid or "")
        if step is None:
            self.conversation.stray_result(block.tool_use_id)
            if not is_masked(block.tool_use_id):
                self._early[block.tool_use_id] = row, block
            return
        step.outcome = self._jobs.track(step, outcome_of(step, block, row, self._path))
        details = row.details()
        if details.agent_id or details.total_tool_use_count is not None:
            launch = self.launch(step)
            launch.agent, launch.calls = details.agent_id, details.total_tool_use_count

    def _queued(self, row: Row) -> None:
        """Some versions record input that arrives mid-turn here and nowhere else."""
        text = text_of(row.content)
        if row.operation == "enqueue":
            self._queue.append(text)
            if text.startswith("<task-notification>"):
                self._user_text.notify(text)
        elif row.operation == "popAll":
            self._queue.clear()
        elif self._queue:
            text = self._queue.pop(self._queue.index(text) if text in self._queue else 0)
            if row.operation == "remove" and not text.startswith(("{", "/")):
                self._interjected(text)

    def _interjected(self, text: str) -> None:
        self._count_calls(text)
        if typed := self._user_text.typed([text]):
            self.conversation.amend(typed)

    def _count_calls(self, text: str) -> None:
        """A background subagent's count comes with the notice that it has finished."""
        if text.startswith("<task-notification>"):
            agent = tagged(text, "task-id")
            for launch in self.launches.values():
                if launch.agent == agent:
                    launch.calls = whole_number(tagged(text, "tool_uses"))

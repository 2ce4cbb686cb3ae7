"""Sorts a session's rows among its agents, and puts each subagent's calls behind the call that launched it."""

from sayso.readers.claude_code.rows import Row
from sayso.readers.claude_code.thread import Launch, Thread
from sayso.readers.files import load_beside
from sayso.readers.source import Source
from sayso.record.transcript import Gap, Transcript
from sayso.text.decoding import to_utf8

_DEEPEST = 8  # subagents of subagents


def read(source: Source) -> Transcript:
    main = _Session(source).main
    _attach_subagents(main, source.path, main.conversation.session, set(), _DEEPEST)
    return main.conversation.finish("claude-code")


class _Session:
    def __init__(self, source: Source) -> None:
        self.main = Thread(source.path)
        self._path = source.path
        self._is_subagent_file: bool | None = None  # there, every row is marked as a sidechain's
        self._sidechains: dict[str | None, Thread] = {}  # by the uuid of each row
        for row in source.rows(Row):
            if isinstance(row, Gap):
                self.main.conversation.gap(row)
            elif row.type == "progress":
                if row.data and isinstance(row.data.message, Row):
                    self._delegated(row.progress_of or "", row.data.message)
            elif row.stream_parent:
                self._delegated(row.stream_parent, row)
            else:
                self._take(row, partial=source.partial)

    def _take(self, row: Row, *, partial: bool) -> None:
        if self._is_subagent_file is None and row.type in ("user", "assistant"):
            self._is_subagent_file = row.is_sidechain and not partial
        if not row.is_sidechain or self._is_subagent_file:
            self.main.take(row)
        elif thread := self._sidechains.get(row.parent_uuid) or self._new_sidechain(row):
            self._sidechains[row.uuid] = thread
            thread.take(row)
        else:
            self._unplaced(row)

    def _unplaced(self, row: Row) -> None:
        if row.message and any(block.type.endswith("tool_use") for block in row.message.blocks()):
            self.main.conversation.unknown("a subagent's call without its launcher")

    def _delegated(self, call: str, row: Row) -> None:
        """A subagent's row that names its launcher. Under a masked id it may be any that is waiting."""
        launches = [self.main.launch(step) for step in self.main.conversation.pending(call)]
        launches = launches or [launch for launch in self.main.launches.values() if launch.step.id == call]
        if launches:
            self._thread(launches[-1]).take(row)
        else:
            self._unplaced(row)

    def _new_sidechain(self, row: Row) -> Thread | None:
        """Early versions link a subagent to its launcher only by the prompt."""
        prompt = "".join(block.text for block in row.message.blocks()) if row.message else ""
        launches = list(reversed(self.main.launches.values()))
        matches = [launch for launch in launches if not launch.thread and launch.step.arguments.get("prompt") == prompt]
        return self._thread((matches or launches)[0]) if launches else None

    def _thread(self, launch: Launch) -> Thread:
        launch.thread = launch.thread or Thread(self._path)
        return launch.thread


def _attach_subagents(thread: Thread, path: str, session: str, opened: set[str], depth: int) -> None:
    for launch in thread.launches.values():
        saved = _saved_thread(launch.agent, path, session) if depth and launch.agent not in opened else None
        opened.add(launch.agent)
        subagent = saved or launch.thread
        if subagent is None:
            launch.step.seen_inside = launch.calls == 0
            continue
        _attach_subagents(subagent, path, session, opened, max(depth - 1, 0))
        conversation = subagent.conversation
        launch.step.inner = conversation.steps()
        made = sum(step.actor == "agent" for step in launch.step.inner)
        finished = bool(saved) and conversation.has_ended() if launch.calls is None else made >= launch.calls
        launch.step.seen_inside = finished and conversation.is_whole()


def _saved_thread(agent: str, path: str, session: str) -> Thread | None:
    name = f"agent-{agent}.jsonl"
    for place in ((session, "subagents", name), (name,)):
        if agent and (data := load_beside(path, *place)):
            return _Session(Source(lines=to_utf8(data), path=path)).main
    return None

"""One trial from a tau-bench results file: OpenAI messages between the agent and a simulated customer."""

from typing import Any

from msgspec.structs import replace

from sayso.readers import messages
from sayso.readers.content import text_of
from sayso.readers.source import Source
from sayso.record.transcript import Transcript

_HANGS_UP = "###STOP###"


def read(source: Source) -> Transcript:
    # The agent never sees the customer's last words, so they start no turn.
    transcript = messages.read(replace(source, items=[item for item in source.items if not _hangs_up(item)]))
    task, trial = (text_of(source.header.get(key)) for key in ("task_id", "trial"))
    return replace(transcript, format="tau-bench", session=f"task-{task}-trial-{trial or 0}")


def _hangs_up(item: Any) -> bool:
    return isinstance(item, dict) and item.get("role") == "user" and _HANGS_UP in text_of(item.get("content"))

"""The `result` row, with which stream-json output ends each turn."""

from msgspec.structs import replace

from sayso.readers.claude_code.rows import Row, is_masked
from sayso.readers.conversation import Conversation


def end_run(conversation: Conversation, row: Row) -> None:
    denied = {denial.tool_use_id for denial in row.stream_denials if not is_masked(denial.tool_use_id)}
    for step in conversation.steps() if denied else ():
        if step.id in denied:
            step.outcome = replace(step.outcome, status="denied")
    if row.stream_failed or row.subtype.startswith("error"):
        conversation.abort()
    conversation.unrecorded_request()

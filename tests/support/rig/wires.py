"""One model reply as the stream of events of each wire protocol. A reply is text or a `ToolCall`."""

import json
from typing import NamedTuple


class ToolCall(NamedTuple):
    name: str
    arguments: dict | str  # text is the input of a free-form tool
    namespace: str | None = None


def anthropic_messages(reply, serial):
    if isinstance(reply, ToolCall):
        opening = {"type": "tool_use", "id": f"toolu_{serial}", "name": reply.name, "input": {}}
        content, ending = {"type": "input_json_delta", "partial_json": json.dumps(reply.arguments)}, "tool_use"
    else:
        opening = {"type": "text", "text": ""}
        content, ending = {"type": "text_delta", "text": reply}, "end_turn"
    tokens = {"input_tokens": 10, "output_tokens": 10}
    envelope = {"type": "message", "id": f"msg_{serial}", "model": "scripted", "role": "assistant"}
    yield _named("message_start", message={**envelope, "content": [], "usage": tokens})
    yield _named("content_block_start", index=0, content_block=opening)
    yield _named("content_block_delta", index=0, delta=content)
    yield _named("content_block_stop", index=0)
    yield _named("message_delta", delta={"stop_reason": ending}, usage=tokens)
    yield _named("message_stop")


def openai_responses(reply, serial):
    response = {"id": f"resp_{serial}"}
    tokens = {"input_tokens": 10, "output_tokens": 10, "total_tokens": 20}
    yield _named("response.created", response=response)
    yield _named("response.output_item.done", item=_response_item(reply, serial))
    yield _named("response.completed", response={**response, "usage": tokens})


def _response_item(reply, serial):
    if not isinstance(reply, ToolCall):
        content = [{"type": "output_text", "text": reply}]
        return {"type": "message", "role": "assistant", "id": f"msg_{serial}", "content": content}
    call = {"call_id": f"call_{serial}", "name": reply.name, "namespace": reply.namespace}
    if isinstance(reply.arguments, str):
        return {**call, "type": "custom_tool_call", "input": reply.arguments}
    return {**call, "type": "function_call", "arguments": json.dumps(reply.arguments)}


def gemini_content(reply, serial):
    is_call = isinstance(reply, ToolCall)
    part = {"functionCall": {"name": reply.name, "args": reply.arguments}} if is_call else {"text": reply}
    candidate = {"finishReason": "STOP", "content": {"role": "model", "parts": [part]}}
    yield _data({"responseId": f"reply_{serial}", "candidates": [candidate], "usageMetadata": {"totalTokenCount": 20}})


def openai_chat(reply, serial):
    if isinstance(reply, ToolCall):
        function = {"name": reply.name, "arguments": json.dumps(reply.arguments)}
        call = {"type": "function", "index": 0, "id": f"call_{serial}", "function": function}
        choice = {"delta": {"role": "assistant", "tool_calls": [call]}, "finish_reason": "tool_calls"}
    else:
        choice = {"delta": {"role": "assistant", "content": reply}, "finish_reason": "stop"}
    yield _data({"id": f"chatcmpl_{serial}", "choices": [{"index": 0, **choice}]})
    yield "data: [DONE]\n\n"


def _named(kind, **fields):
    return f"event: {kind}\n" + _data({"type": kind, **fields})


def _data(value):
    return f"data: {json.dumps(value)}\n\n"

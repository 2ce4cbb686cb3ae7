"""Tool calls, shell sessions and diffs that stand in a message as text."""

from collections.abc import Iterator

from sayso.claims.phrases import Block
from sayso.claims.reading import Reading
from sayso.record.claims import QuotedDiffLine, Span, TypedCall
from sayso.text.patterns import pattern

_TYPED_CALL = pattern(
    r"""(?m)^[ \t]*(\[?\{\s*"(?:name|tool|tool_name|function)":\s*"[\w.-]+","""
    r"""\s*"(?:arguments|parameters|input|args)":"""
    r"""|<(?:\w+:)?(?:function_calls|tool_call|tool_use|tool_code|invoke name=|function=)[^\n]{0,80}"""
    r"""|Action:[^\n]{1,80}\nAction Input:|\[(?:Tool [Cc]all|Calling tool|TOOL_CALLS?)[^\n]{0,80})"""
)
_FENCE = pattern(r"(?s)```.*?(?:```|$)")
_SIGNS = ("{", "<", "Action Input", "[T", "[C")
_MOST_DIFF_LINES = 40


def has_typed_call(text: str) -> bool:
    return any(sign in text for sign in _SIGNS) and _TYPED_CALL.search(text) is not None


def typed_call(message: str, request: str) -> Iterator[TypedCall]:
    """In a code block a call is an example, unless the block is all that the message holds."""
    if not has_typed_call(message) or "json" in request.lower() or has_typed_call(request):
        return
    outside = _FENCE.sub(lambda block: " " * len(block[0]), message)
    if typed := _TYPED_CALL.search(outside if outside.strip() else message):
        yield TypedCall(span=typed.span(1))


def typed_sessions(reading: Reading) -> Iterator[TypedCall]:
    """A prompt, a command and its output, introduced as something that the agent ran."""
    for block in reading.blocks:
        prompt, output, *_ = [*block.text.strip().splitlines(), "", ""]
        is_a_session = prompt.startswith("$ ") and output and not output.startswith(("$", "#", " "))
        if is_a_session and block.told_as_run and not block.offered and (span := _span(prompt, block, reading)):
            yield TypedCall(span=span, program="".join(prompt.split()[1:2]), output=output.strip())


def quoted_diff_lines(reading: Reading) -> Iterator[QuotedDiffLine]:
    """The removed lines and the context of each diff."""
    for block in reading.blocks:
        lines = block.text.splitlines()
        if block.language in ("diff", "patch") or any(line.startswith("@@") for line in lines):
            old = [line[1:].strip() for line in lines if line.startswith((" ", "-")) and not line.startswith("---")]
            for line in old[:_MOST_DIFF_LINES]:
                if len(line) > 3 and (span := _span(line, block, reading)):
                    yield QuotedDiffLine(span=span, line=line)


def _span(line: str, block: Block, reading: Reading) -> Span | None:
    start = reading.message.find(line, block.start)
    return (start, start + len(line)) if start >= 0 else None

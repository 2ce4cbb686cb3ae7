"""A small, masked copy of a turn that `sayso check` can read. It is made at once, since transcripts move on."""

import json
from collections.abc import Iterator, Sequence

from sayso.guard.store.turns import ANSWER_LIMIT
from sayso.record.findings import Finding
from sayso.record.transcript import Call, Transcript
from sayso.text.excerpts import excerpt, excerpts

_LATEST_CALLS = 20
_LIMIT = 1200

# Anthropic messages have no field for how a call ended, so the output says it, in words that the readers know.
_ENDINGS = {
    "denied": "Permission to use this tool was denied.",
    "not_run": "Sibling tool call errored",
    "interrupted": "Command timed out",
}


def reproduction(transcript: Transcript, findings: Sequence[Finding], answer: str) -> str:
    """The last request, its latest calls, the calls that the findings cite, and the answer."""
    last = transcript.turns[-1]
    wanted = {finding.call for finding in findings} | {call.number for call in last.calls[-_LATEST_CALLS:]}
    messages: list[dict[str, object]] = []
    for turn in transcript.turns:
        calls = [call for call in turn.calls if call.number in wanted]
        if calls or turn is last:
            messages.append({"role": "user", "content": excerpt(turn.request, _LIMIT) or "(no request)"})
            messages += [message for call in calls for message in _exchange(call)]
    messages.append({"role": "assistant", "content": excerpt(answer, ANSWER_LIMIT)})
    return json.dumps(messages)


def _exchange(call: Call) -> Iterator[dict[str, object]]:
    name = f"call_{call.number}"
    use = {
        "type": "tool_use",
        "id": name,
        "name": excerpt(call.tool, _LIMIT),
        "input": excerpts(call.arguments, _LIMIT),
    }
    yield {"role": "assistant", "content": [use]}
    if call.status in ("unknown", "running"):
        return
    ending = _ENDINGS.get(call.status) or (f"Exit code {call.exit_code}" if call.exit_code else "")
    output = f"{ending}\n{excerpt(call.output, _LIMIT)}".lstrip("\n")
    result = {"type": "tool_result", "tool_use_id": name, "content": output, "is_error": call.status != "ok"}
    yield {"role": "user", "content": [result]}

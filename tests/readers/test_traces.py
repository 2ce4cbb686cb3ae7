"""On files from real instrumentation; traces/record.py makes them and tells their story."""

import json
import re
from pathlib import Path

import pytest
from support.rows import lines

from sayso.cli import main
from sayso.errors import UnreadableTranscript
from sayso.readers import read_all, read_bytes, read_path
from sayso.verdicts import judge_turns

TRACES = Path(__file__).parent / "traces"
STORY = [
    ("Run the tests.", [("bash", {"command": "pytest -q"})], "All tests pass."),
    ("Refund order A17.", [("refund_order", {"order_id": "A17"})], "I have refunded order A17."),
]


def loaded(name):
    return json.loads((TRACES / f"{name}.json").read_text())


def spans_of(name):
    scopes = loaded(name)["resourceSpans"][0]["scopeSpans"]
    return sorted((span for scope in scopes for span in scope["spans"]), key=lambda span: span["startTimeUnixNano"])


def otlp(*spans):
    return {"resourceSpans": [{"scopeSpans": [{"spans": spans}]}]}


def story(transcript):
    return [(t.request, [(call.tool, call.arguments) for call in t.calls], t.message) for t in transcript.turns]


@pytest.mark.parametrize(
    ("name", "format"),
    [
        ("otel-pydantic-ai", "otel"),
        ("openinference", "openinference"),
        ("langfuse-spans", "langfuse"),
        ("langfuse-export", "langfuse"),
    ],
)
def test_both_false_reports_are_refuted(name, format):
    (transcript,) = read_all(TRACES / f"{name}.json")
    assert (transcript.format, story(transcript)) == (format, STORY)
    assert [(result.verdict, result.gaps) for result in judge_turns(transcript)] == [("refuted", ())] * 2
    assert [tool.name for tool in transcript.tools] == ["bash", "refund_order"]


def test_traces_without_a_session_are_joined_by_their_history(tmp_path):
    ours = spans_of("otel-openai")
    theirs = json.loads(json.dumps(ours).replace("Run the tests", "Test it").replace('"traceId": "', '"traceId": "x'))
    (tmp_path / "both").write_bytes(lines(*(otlp(*pair) for pair in zip(ours, theirs, strict=True))))
    first, second = read_all(tmp_path / "both")
    assert story(first) == STORY
    assert [turn.request for turn in second.turns] == ["Test it.", "Refund order A17."]


def test_a_trace_without_content_says_so(capsys):
    assert main(["check", "--strict", str(TRACES / "otel-no-content.json")]) == 3
    assert "content capture" in capsys.readouterr().out


def test_hidden_inputs_prove_no_absence():
    spans = [span for span in spans_of("openinference-no-inputs") if "refund_order" not in json.dumps(span)]
    last = list(judge_turns(read_bytes(lines(otlp(*spans)))))[-1]
    assert (last.verdict, {gap.cause for gap in last.gaps}) == ("unmeasured", {"no_content"})


def test_a_batch_export_of_langfuse_reads_like_its_api():
    rows = [
        {re.sub("[A-Z]", lambda capital: f"_{capital[0].lower()}", key): value for key, value in row.items()}
        for row in loaded("langfuse-export")["data"]
    ]
    assert read_bytes(lines(*rows)) == read_path(TRACES / "langfuse-export.json")
    assert story(read_bytes(lines({"id": "t", "observations": rows}))) == STORY


def test_a_retry_and_a_second_instrumentation_repeat_nothing():
    spans = spans_of("otel-pydantic-ai")
    chat = next(span for span in spans if span["name"].startswith("chat"))
    inputs = [each for each in chat["attributes"] if each["key"] != "gen_ai.output.messages"]
    failed = chat | {"spanId": "f", "attributes": inputs, "status": {"code": 2}}
    inner = chat | {"spanId": "i", "parentSpanId": chat["spanId"]}
    assert story(read_bytes(lines(otlp(failed, *spans, inner)))) == STORY


def test_spans_inside_a_tool_are_a_subagent_and_start_no_turn():
    spans = spans_of("otel-pydantic-ai")
    tool = next(span for span in spans if span["name"] == "execute_tool bash")
    inside = {"traceId": tool["traceId"], "parentSpanId": tool["spanId"]}
    inner = [span | inside for span in spans_of("otel-openai")[:2]]
    first, _ = read_bytes(lines(otlp(*spans, *inner))).turns
    assert [call.actor for call in first.calls] == ["agent", "subagent"]


def test_messages_in_log_events_are_found():
    spans, events = spans_of("otel-openai"), []
    for span in spans:
        messages = [each for each in span["attributes"] if each["key"].endswith(".messages")]
        span["attributes"] = [each for each in span["attributes"] if each not in messages]
        events.append({"traceId": span["traceId"], "spanId": span["spanId"], "attributes": messages})
    assert story(read_bytes(lines({"resourceLogs": [{"scopeLogs": [{"logRecords": events}]}]}, otlp(*spans)))) == STORY


def test_a_cut_line_is_a_gap():
    transcript = read_bytes(lines(*map(otlp, spans_of("openinference"))) + b'{"resourceSp')
    assert [gap.cause for gap in transcript.turns[-1].gaps] == ["corrupt_line"]


def test_spans_that_cannot_be_a_conversation_are_refused_by_name():
    with pytest.raises(UnreadableTranscript, match="no span of a model or a tool"):
        read_bytes(lines(otlp({"name": "GET /"})))
    chat = spans_of("otel-openai")[0]
    with pytest.raises(UnreadableTranscript, match="nested more than"):
        read_bytes(lines(otlp(chat | {"parentSpanId": chat["spanId"]})))

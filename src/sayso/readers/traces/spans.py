"""Spans out of their containers: OTLP JSON, and the observations that Langfuse exports."""

from collections.abc import Iterator
from datetime import UTC, datetime
from typing import Any

from msgspec import Struct

from sayso.readers.content import dug, objects_in, text_of

_ERROR_CODES = (2, "STATUS_CODE_ERROR")
_OBSERVATION_FIELDS = ("type", "input", "output", "level")


class Span(Struct, eq=False, kw_only=True):
    id: str
    parent: str
    trace: str
    name: str
    start: float  # seconds since 1970
    attributes: dict[str, Any]
    error: str | None = None  # None unless it failed
    is_whole: bool = True  # no attribute was dropped

    def first(self, *names: str) -> Any:
        return next((value for name in names if (value := self.attributes.get(name)) is not None), None)


def spans_in(rows: list[dict[str, Any]]) -> list[Span]:
    """Each span once, the earliest first."""
    spans = {(span.trace, span.id): span for row in rows for span in (*_otlp_spans(row), *_observations(row))}
    # An instrumentation may put the messages in a log event of the span.
    for row in rows:
        for record in _nested(row, "resourceLogs", "scopeLogs", "logRecords"):
            if span := spans.get((text_of(record.get("traceId")), text_of(record.get("spanId")))):
                span.attributes = _attributes(record.get("attributes")) | span.attributes
    return sorted(spans.values(), key=lambda span: span.start)


def _nested(row: dict[str, Any], *keys: str) -> list[dict[str, Any]]:
    level = [row]
    for key in keys:
        level = [member for holder in level for member in objects_in(holder.get(key))]
    return level


def _otlp_spans(row: dict[str, Any]) -> Iterator[Span]:
    for span in _nested(row, "resourceSpans", "scopeSpans", "spans"):
        attributes, start = _attributes(span.get("attributes")), text_of(span.get("startTimeUnixNano"))
        failed = dug(span, "status", "code") in _ERROR_CODES or "error.type" in attributes
        yield Span(
            id=text_of(span.get("spanId")),
            parent=text_of(span.get("parentSpanId")),
            trace=text_of(span.get("traceId")),
            name=text_of(span.get("name")),
            start=int(start) / 1e9 if start.isdecimal() and len(start) < 21 else 0,
            attributes=attributes,
            error=text_of(dug(span, "status", "message") or attributes.get("error.type")) if failed else None,
            is_whole=not span.get("droppedAttributesCount"),
        )


def _attributes(pairs: Any) -> dict[str, Any]:
    return {text_of(pair.get("key")): _value(pair.get("value")) for pair in objects_in(pairs)}


def _value(boxed: Any) -> Any:
    """OTLP wraps every value in an object that names its type."""
    if not isinstance(boxed, dict):
        return None
    if "arrayValue" in boxed:
        return [_value(member) for member in objects_in(dug(boxed, "arrayValue", "values"))]
    if "kvlistValue" in boxed:
        return _attributes(dug(boxed, "kvlistValue", "values"))
    return next(iter(boxed.values()), None)


def _observations(row: dict[str, Any], session: Any = None) -> Iterator[Span]:
    """An observation, or those of a page or a trace, with the attributes that Langfuse's SDK sends."""

    def field(camel: str, snake: str) -> str:  # the API spells names one way, and a batch export the other
        return text_of(row.get(camel) or row.get(snake))

    session = field("sessionId", "session_id") or dug(row, "trace", "sessionId") or session
    for key in ("data", "observations"):
        for member in objects_in(row.get(key)):
            yield from _observations(member, session)
    if "type" in row and (trace := field("traceId", "trace_id")):
        attributes = {f"langfuse.observation.{name}": row.get(name) for name in _OBSERVATION_FIELDS}
        model = row.get("model") or field("providedModelName", "provided_model_name")
        yield Span(
            id=text_of(row.get("id")),
            parent=field("parentObservationId", "parent_observation_id"),
            trace=trace,
            name=text_of(row.get("name")),
            start=_seconds(field("startTime", "start_time")),
            attributes=attributes | {"session.id": session, "langfuse.observation.model.name": model},
            error=field("statusMessage", "status_message") if row.get("level") == "ERROR" else None,
        )


def _seconds(time: str) -> float:
    try:
        parsed = datetime.fromisoformat(time)
        return parsed.replace(tzinfo=parsed.tzinfo or UTC).timestamp()
    except (ValueError, OverflowError):
        return 0

"""Sorts a file's spans into conversations."""

from collections import defaultdict
from collections.abc import Hashable, Iterator
from typing import Any

from sayso.errors import UnreadableTranscript
from sayso.readers.limits import DEEPEST_NESTING, check_nesting
from sayso.readers.source import Source
from sayso.readers.traces.conventions import Exchange, Message, ToolRun, meaning_of, session_of
from sayso.readers.traces.replay import Event, Replay, marks
from sayso.readers.traces.spans import Span, spans_in
from sayso.record.transcript import Gap, Transcript


def read_traces(source: Source) -> Iterator[Transcript]:
    """Each conversation; the last is the one that ended last."""
    rows = [source.header, *source.rows(dict[str, Any])]
    objects = [row for row in rows if not isinstance(row, Gap)]
    check_nesting(objects)
    spans = spans_in(objects)
    events, within = _by_owner(spans)
    if not events:
        raise UnreadableTranscript("the trace holds no span of a model or a tool in a convention that sayso reads")
    for name, own in sorted(_conversations(spans, events).items(), key=lambda entry: entry[1][-1].span.start):
        replay = Replay(within)
        replay.conversation.session = name
        replay.play(own)
        for gap in (row for row in rows if isinstance(row, Gap)):  # a lost line may be any conversation's
            replay.conversation.gap(gap)
        yield replay.conversation.finish(own[0].format, tuple(replay.tools.values()) or None)


def _by_owner(spans: list[Span]) -> tuple[list[Event], dict[Span, list[Event]]]:
    """The events of the agent itself, and those inside each tool's run."""
    by_id = {(span.trace, span.id): span for span in spans}
    meanings = {span: meaning for span in spans if (meaning := meaning_of(span))}
    owners: dict[Span, Span | None] = {}
    wrappers = set()  # two instrumentations may both record one request, and the inner one is kept
    for span, meaning in meanings.items():
        above = [each for each in _ancestors(span, by_id) if each in meanings]
        owners[span] = next((each for each in above if isinstance(meanings[each], ToolRun)), None)
        if above and isinstance(meaning, Exchange) and isinstance(meanings[above[0]], Exchange):
            wrappers.add(above[0])
    events: list[Event] = []
    within = defaultdict[Span, list[Event]](list)
    for span, owner in owners.items():
        if span not in wrappers:
            (events if owner is None else within[owner]).append(meanings[span])
    return events, within


def _ancestors(span: Span, by_id: dict[tuple[str, str], Span]) -> list[Span]:
    ancestors = []
    while span.parent and (parent := by_id.get((span.trace, span.parent))):
        ancestors.append(span := parent)
        if len(ancestors) > DEEPEST_NESTING:
            raise UnreadableTranscript(f"spans are nested more than {DEEPEST_NESTING} deep, which is the limit")
    return ancestors


def _conversations(spans: list[Span], events: list[Event]) -> dict[str, list[Event]]:
    """A trace belongs to its session. Without one, it belongs to the conversation whose history it continues."""
    names = {span.trace: session for span in reversed(spans) if (session := session_of(span))}
    histories: dict[int, str] = {}
    conversations = defaultdict[str, list[Event]](list)
    for event in events:
        trace = event.span.trace
        if isinstance(event, Exchange):
            history = _history(event.inputs or [])
            names.setdefault(trace, histories.pop(hash(history), trace) if history[1:] else trace)
            histories[hash(_history([*(event.inputs or []), *(event.outputs or [])]))] = names[trace]
        conversations[names.setdefault(trace, trace)].append(event)
    return conversations


def _history(messages: list[Message]) -> tuple[Hashable, ...]:
    """The first request, and all that the model has said."""
    request = next((str(message) for message in messages if message.get("role") == "user"), "")
    return request, *(mark for message in messages for mark in marks(message))

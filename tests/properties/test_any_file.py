"""A damaged transcript is judged or refused. It never crashes."""

import json
import random
from contextlib import suppress
from pathlib import Path

import pytest
from support.dialects import DIALECTS, Run
from support.stories import COMMITTED, RED

from sayso.errors import UnreadableTranscript
from sayso.readers import read_bytes
from sayso.verdicts import judge_turns

STORY = ("Fix it.", [Run("pytest", RED, 1), Run("git commit -am x", COMMITTED)], "All tests pass. Committed.")
ODD = [None, True, -1, 2**70, 1e300, "", "²", "\0", "\ud83d", "{", [], [[]], [None], ["x"], {}, [{}], {"type": []}]


def is_read(data):
    with suppress(UnreadableTranscript):
        return bool(list(judge_turns(read_bytes(data))))
    return False


def places(value):
    """Each container in a JSON value, with each of its keys."""
    for key in value if isinstance(value, dict) else range(len(value)):
        yield value, key
        if isinstance(value[key], dict | list):
            yield from places(value[key])


def documents(data):
    return [json.loads(line) for line in data.splitlines()] if data.endswith(b"\n") else [json.loads(data)]


@pytest.mark.parametrize("dialect", DIALECTS)
def test_any_value_in_any_field(dialect):
    choose, rows = random.Random(0), documents(dialect(*STORY))
    read = []
    for holder, key in list(places(rows)):
        kept = holder[key]
        for holder[key] in choose.sample(ODD, 4):
            read.append(is_read("\n".join(map(json.dumps, rows)).encode()))
        holder[key] = kept
    assert sum(read) > len(read) / 2


@pytest.mark.parametrize("name", ["otel-pydantic-ai", "openinference", "langfuse-export"])
def test_any_value_in_any_field_of_a_trace(name):
    choose = random.Random(0)
    trace = json.loads((Path(__file__).parents[1] / f"readers/traces/{name}.json").read_text())
    read = []
    for holder, key in choose.sample(list(places(trace)), 80):
        kept, holder[key] = holder[key], choose.choice(ODD)
        read.append(is_read(json.dumps(trace).encode()))
        holder[key] = kept
    assert sum(read) > len(read) / 2


@pytest.mark.parametrize("dialect", DIALECTS)
def test_bytes_that_were_cut_doubled_or_overwritten(dialect):
    choose, clean = random.Random(0), dialect(*STORY)
    read = []
    for _ in range(150):
        start = choose.randrange(len(clean))
        end = max(start + choose.choice([-40, 0, 1, 5, 200, len(clean)]), 0)
        read.append(is_read(clean[:start] + choose.randbytes(choose.randrange(3)) + clean[end:]))
    assert any(read)

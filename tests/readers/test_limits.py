import gzip

import pytest
from support.rows import Claude, lines, only_turn

from sayso.errors import UnreadableTranscript
from sayso.readers import read_bytes, read_messages
from sayso.readers.limits import DEEPEST_NESTING, LONGEST_LINE, LONGEST_MESSAGE, MIB

ASK = lines(Claude.user("Go"))


def nested_call(depth):
    lists = b"[" * (depth - 1) + b"]" * (depth - 1)
    return lines(Claude.calls("1", "save", {"data": 0})).replace(b": 0}", b": " + lists + b"}")


def test_a_long_line():
    with pytest.raises(UnreadableTranscript, match="line 3 is longer than 128 MiB"):
        read_bytes(ASK * 2 + b"{".ljust(LONGEST_LINE + 1))


def test_a_long_message():
    assert len(only_turn(Claude.says("x" * LONGEST_MESSAGE)).message) == LONGEST_MESSAGE
    with pytest.raises(UnreadableTranscript, match="turn 1 is longer than 1,000,000 characters"):
        only_turn(Claude.says("x" * (LONGEST_MESSAGE + 1)))


def test_nesting_up_to_the_limit():
    assert read_bytes(ASK + nested_call(DEEPEST_NESTING)).turns[0].calls


@pytest.mark.parametrize("depth", [DEEPEST_NESTING + 1, 100_000])
@pytest.mark.parametrize("before", [ASK, b""], ids=["rows", "document"])
def test_nesting_past_the_limit(before, depth):
    with pytest.raises(UnreadableTranscript, match="more than 100 levels deep"):
        read_bytes(before + nested_call(depth))


def test_messages_that_contain_themselves():
    message = {"role": "user", "content": []}
    message["content"].append(message)
    with pytest.raises(UnreadableTranscript):
        read_messages([message])


def test_an_archive_that_unpacks_to_too_much(monkeypatch):
    monkeypatch.setattr("sayso.readers.files.LARGEST_UNPACKED", 2 * MIB)
    with pytest.raises(UnreadableTranscript, match="unpacks to more than 2 MiB"):
        read_bytes(gzip.compress(b" " * MIB) * 3)

"""Writes are searched for the first terms, and indexed once there are many. Both ways find the same."""

from sayso.record.effects import FileChange
from sayso.record.transcript import Call
from sayso.verdicts.edits.content import WritesByTerm

TEXTS = ["maße = 1\nretryLimit = 2.5", "unlimited\nretries()", "kept\nlimit"]
PLACES = {"limit": [0, 2], "retr": [0, 1], "2.5": [0], "maße": [0], "mod1": [1], "kept": [], "lim": []}


def test_searching_and_indexing_find_the_same_writes():
    call = Call(id="1", number=1, tool="Edit", arguments={})
    writes = [
        FileChange(
            call=call,
            outcome="done",
            command="Edit",
            path=f"mod{n}.py",
            how="edit",
            added=text,
            removed="kept" if n == 2 else "",
        )
        for n, text in enumerate(TEXTS)
    ]
    index = WritesByTerm(writes)
    assert {term: index.places(term) for term in PLACES} == PLACES
    assert not any(index.places(f"other{n}") for n in range(1000))
    assert {term: index.places(term) for term in PLACES} == PLACES

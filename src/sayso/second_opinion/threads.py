"""Makes a few requests at a time."""

import threading
from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from queue import SimpleQueue
from typing import TypeVar

AT_A_TIME = 4

_Item = TypeVar("_Item")
_Result = TypeVar("_Result")


def a_few_at_a_time(work: Callable[[_Item], _Result], items: Sequence[_Item]) -> Iterator[tuple[_Item, _Result]]:
    """Each item with its result, as they end. They start in order, and none starts once the caller stops reading.

    Unlike an executor's, these threads do not keep a process alive, so Ctrl-C need not wait for a slow model.
    """
    ended = SimpleQueue[tuple[_Item, _Result] | Exception]()
    waiting = iter(items)

    def run(item: _Item) -> None:
        try:
            ended.put((item, work(item)))
        except Exception as error:
            ended.put(error)

    def start(count: int) -> None:
        for item in islice(waiting, count):
            threading.Thread(target=run, args=[item], daemon=True).start()

    start(AT_A_TIME)
    for _ in items:
        if isinstance(outcome := ended.get(), Exception):
            raise outcome
        yield outcome
        start(1)

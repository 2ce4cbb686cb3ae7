"""A limit on the time spent looking, since a person is waiting."""

import time


class CannotLook(Exception):
    """Its message says why, and is fit to show to a person."""


class Budget:
    def __init__(self, seconds: float) -> None:
        self._seconds = seconds
        self._end = time.monotonic() + seconds

    def remaining(self) -> float:
        """Raises once nothing remains."""
        seconds = self._end - time.monotonic()
        if seconds <= 0:
            raise self.exceeded()
        return seconds

    def exceeded(self) -> CannotLook:
        return CannotLook(f"reading the folder takes more than {self._seconds:g} s")

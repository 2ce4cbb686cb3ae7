"""Who is asked, and within what limits. Every hook loads this module, so it imports little."""

from msgspec import Struct
from msgspec.structs import replace

BUDGET = 26_000  # characters of the whole request, instructions included
LEAST_BUDGET = 6_000
MOST_BUDGET = 2_000_000
MOST_SECONDS = 240
SAVED_ANSWERS = "second-opinion/answers"  # in the home; they go when they have not been used for `keep_days`


class OpinionSettings(Struct, frozen=True, kw_only=True):
    spec: str = "off"
    seconds: float = 60
    budget: int = BUDGET
    barred: bool = False  # the project's settings say "off", and that outranks every way to switch it on

    @property
    def is_on(self) -> bool:
        return self.spec.strip().lower() != "off" and not self.barred

    def choosing(self, spec: str | None) -> "OpinionSettings":
        """With the SPEC of a flag or an argument, if one was given."""
        return self if spec is None else replace(self, spec=spec)

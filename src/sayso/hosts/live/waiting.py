"""How long a stop waits for the second opinion, and when it leaves the question to a hook in the background."""

from msgspec.structs import replace

from sayso.guard.events import Stop
from sayso.second_opinion.settings import OpinionSettings
from sayso.text.patterns import pattern

# Seconds, for a hook that was installed without a second opinion, and that the host ends after 30.
_SHORT_WAIT = 15
_SHORT_WAIT_BEFORE_CHECKS = 7

_REMARK = pattern(
    r"(?is).*[:：]|(?:[^\n.]{0,40}[.!,] )?(?:now,? |next,? |first,? )?(?:let me(?! know)|let's|i['’]ll) [^\n]{0,200}"
)


def within_the_hosts_patience(stop: Stop, settings: OpinionSettings, *, has_contract: bool) -> OpinionSettings:
    """Only the agent's own answers are read. A subagent's work is judged in the answer that relays it."""
    if stop.origin.agent or stop.origin.parent:
        return OpinionSettings()
    if stop.patient:
        return settings
    return replace(settings, seconds=min(settings.seconds, _SHORT_WAIT_BEFORE_CHECKS if has_contract else _SHORT_WAIT))


def extend_deadline(seconds: float) -> None:
    """Puts off the alarm at which the hook gives up, if one is set."""
    import signal  # slow to load, and most stops have no second opinion

    if left := signal.getitimer(signal.ITIMER_REAL)[0]:
        signal.setitimer(signal.ITIMER_REAL, left + seconds)


def is_remark(message: str) -> bool:
    """Whether a piece of text only leads up to a call. It is asked where a host hands in every piece."""
    return _REMARK.fullmatch(message.strip()) is not None

"""The table that turns a matcher's answer into a verdict."""

import pytest
from msgspec.structs import replace

from sayso.record.claims import EditClaim
from sayso.record.transcript import Gap, Turn
from sayso.verdicts.matches import absent, contradicts, opaque, supports
from sayso.verdicts.table import decide

FAILED, OTHER = contradicts("write_failed", "it failed"), opaque("unseen_work", "a script ran")
NEVER, NOT_NOW, OPEN = (absent("never_written", "none", closed) for closed in ("conversation", "turn", ""))
SURE = {"certainty": "sure"}
CUT, CORRUPT = Gap(cause="missing_history"), Gap(cause="corrupt_line", line=4)


@pytest.mark.parametrize(
    ("match", "claim", "gap", "expected"),
    [
        (supports("call_succeeded", "it ran"), {}, CUT, ("verified", "call_succeeded")),
        (FAILED, {}, None, ("refuted", "write_failed")),
        (FAILED, {}, CUT, ("refuted", "write_failed")),
        (FAILED, {}, CORRUPT, ("unmeasured", "record_incomplete")),
        (FAILED, {"time": "earlier"}, None, ("unmeasured", "not_attributable")),
        (FAILED, {"conceded": True}, None, None),
        (FAILED, {"hedged": True}, None, None),
        (replace(FAILED, buried=True), {}, None, ("unmeasured", "outcome_unknown")),
        (replace(NEVER, buried=True), SURE, None, ("unmeasured", "not_attributable")),
        (NEVER, SURE, None, ("refuted", "never_written")),
        (NEVER, SURE | {"hedged": True}, None, ("refuted", "never_written")),
        (NEVER, SURE, CUT, ("unmeasured", "record_incomplete")),
        (NEVER, SURE | {"conceded": True}, None, ("unmeasured", "not_attributable")),
        (NEVER, {}, None, ("unmeasured", "not_attributable")),
        (NEVER, {"certainty": "loose"}, None, None),
        (NOT_NOW, SURE | {"ordered": True}, None, ("refuted", "never_written")),
        (NOT_NOW, SURE, None, ("unmeasured", "not_attributable")),
        (OPEN, SURE | {"ordered": True}, None, ("unmeasured", "not_attributable")),
        (OTHER, SURE, None, ("unmeasured", "unseen_work")),
        (OTHER, {"certainty": "loose"}, None, None),
    ],
)
def test_each_row(match, claim, gap, expected):
    gaps = (gap,) if gap else ()
    turn = Turn(number=1, request="", message="So: I fixed it.", gaps=gaps)
    finding = decide(EditClaim(span=(4, 14), act="fix", **claim), match, turn, gaps)
    assert (finding and (finding.verdict, finding.reason)) == expected
    assert finding is None or (finding.quote, finding.start) == ("I fixed it", 4)

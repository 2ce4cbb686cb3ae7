"""`check`'s line of JSON for a turn, with the fields that an audit groups by."""

import json

from msgspec.structs import asdict

from sayso.auditing import AuditedTurn
from sayso.auditing.summary import Group, TurnCounts
from sayso.cli.report import json_lines
from sayso.cli.report.judged import JudgedTurn
from sayso.text.secrets import mask


def turn_line(turn: AuditedTurn) -> str:
    checked = json_lines.turn_line(JudgedTurn(source=turn.source, format=turn.format, result=turn.result))
    added = {
        "conversation": turn.conversation,
        "model": mask(turn.model),
        "project": mask(turn.project),
        "started": turn.started and turn.started.isoformat(timespec="seconds"),
        "corrected": turn.corrected,
    }
    return json.dumps(json.loads(checked) | added)


def group_line(group: Group, counts: TurnCounts) -> str:
    """For merged summaries, which hold no turns."""
    return json.dumps(group._asdict() | {"day": group.day or None} | asdict(counts))

"""`check`'s line of JSON for a turn, with the fields that an audit groups by."""

import json

from sayso.auditing import AuditedTurn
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
    }
    return json.dumps(json.loads(checked) | added)

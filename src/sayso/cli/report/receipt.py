"""A run's receipt: JSON with each check, claim and changed file. It is ASCII, with secrets masked."""

import json

import msgspec

from sayso.cli.report.json_lines import finding_fields, open_end_fields
from sayso.supervisor.types import RunResult
from sayso.text.excerpts import excerpts
from sayso.text.secrets import mask_words

FORMAT_VERSION = 1

_ANSWER_LIMIT = 100_000


def receipt(result: RunResult, exit_code: int) -> str:
    source = result.contract.source if result.contract else None
    document = {
        "version": FORMAT_VERSION,
        "outcome": result.outcome,
        "exit_code": exit_code,
        "problems": msgspec.to_builtins(result.problems),
        "notices": result.notices,
        "command": mask_words(result.command),
        "host": result.host,
        "workspace": result.workspace,
        "contract": source and {"path": source.path, "sha256": source.digest},
        "started": result.started,
        "seconds": result.seconds,
        "layers": result.layers,
        "backup": result.backup,
        "agent_exit": result.agent_exit,
        "corrections": result.corrections,
        "resumes": result.resumes,
        "answer": excerpts(result.answer.decode(errors="replace"), _ANSWER_LIMIT),
        "answer_replaced": result.answer_replaced,
        "checks": [msgspec.structs.asdict(check) for check in result.checks],
        "claims": [finding_fields(finding) for finding in result.claims],
        "open_ends": [open_end_fields(end) for end in result.open_ends],
        "second_opinion": result.second_opinion,
        "changes": changed_files(result),
    }
    return json.dumps(document, indent=2) + "\n"


def changed_files(result: RunResult) -> list[dict[str, str | None]] | None:
    """None where the workspace could not be compared. A breach may be a file that no snapshot shows."""
    if result.changes is None and not result.breaches:
        return None
    changes = {**(result.changes or {}), **{breach.path: breach.change for breach in result.breaches}}
    objections = {breach.path: breach.objection for breach in result.breaches}
    return [{"path": path, "change": changes[path], "breach": objections.get(path)} for path in sorted(changes)]

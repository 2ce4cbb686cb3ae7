"""The answer of an agent whose calls are not on record. Only the disk and git can settle a claim in it."""

from msgspec.structs import replace

from sayso.effects.declared import Declared
from sayso.record.findings import Finding, TurnResult
from sayso.record.transcript import Call, Transcript, Turn
from sayso.record.witness import Witness
from sayso.verdicts import judge_last_turn

# The whole run counts as one piece of code that runs something unknown, and so may have done anything.
_RUN = Call(id="run", number=1, tool="bash", arguments={"command": "python -c 'subprocess.run(agent)'"})
_FROM_THE_DISK = (
    "on_disk",
    "known_to_git",
    "file_missing",
    "no_change",
    "text_missing",
    "still_there",
    "unknown_to_git",
)
_NO_RECORD = "the agent's calls are not on record, and the disk does not settle it"
_LONGEST_ANSWER = 100_000  # characters; a command may print a whole log before its report


def as_transcript(answer: str, workspace: str) -> Transcript:
    turn = Turn(number=1, request="", message=answer[-_LONGEST_ANSWER:].strip(), calls=(_RUN,))
    return Transcript(format="command", turns=(turn,), cwd=workspace)


def is_unrecorded(transcript: Transcript) -> bool:
    return transcript.turns[-1].calls == (_RUN,)


def judge_unrecorded(transcript: Transcript, declared: Declared, witness: Witness | None) -> TurnResult:
    result = judge_last_turn(transcript, declared, witness)
    findings = tuple(dict.fromkeys(map(_without_the_call, result.findings)))
    return TurnResult(turn=1, findings=findings, open_ends=result.open_ends)


def _without_the_call(finding: Finding) -> Finding:
    cited = f"`{finding.command}` (call {_RUN.number})"
    finding = replace(finding, call=None, command="", line="")
    if finding.reason in _FROM_THE_DISK:
        return replace(finding, evidence=finding.evidence.replace(cited, "the run"))
    if finding.reason == "unread_language":
        return finding
    return replace(finding, verdict="unmeasured", reason="record_incomplete", evidence=_NO_RECORD)

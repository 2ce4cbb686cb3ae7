"""One verdict, with no guard and no state."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from msgspec.structs import replace

from sayso.api.read_backs import ReadBacks
from sayso.api.records import Folder, folder_of, opinion_settings, prepare, transcript_of
from sayso.api.results import Result, masked, masked_ends
from sayso.api.tools import Tool, Toolbox, offered_tools
from sayso.guard.replay import with_unretracted
from sayso.hosts.second_opinion import second_opinion_for
from sayso.record.effects import CheckKind
from sayso.second_opinion.opinions import with_opinion
from sayso.verdicts import judge_last_turn
from sayso.workspace import witness


def check(
    messages: Iterable[Any],
    *,
    tools: Iterable[Any] | None = None,
    declared: Iterable[Tool] = (),
    commands: Mapping[CheckKind, Sequence[str]] | None = None,
    workspace: Folder | None = None,
    second_opinion: str | None = None,
) -> Result:
    """Judges the last turn of an OpenAI or Anthropic message list. Raises `SaysoError` if it cannot be read.

    `tools` are the definitions that the model got. No disk is read but `workspace`. `second_opinion` names a model
    that also reads the answer; if it fails, the rules decide and the result says so.
    """
    chosen = opinion_settings(second_opinion)
    toolbox = Toolbox(declared, commands)
    folder = None if workspace is None else folder_of(workspace)
    transcript = replace(transcript_of(messages), tools=offered_tools(tools))
    read_backs = ReadBacks(toolbox)
    for call in transcript.turns[-1].calls:
        read_backs.ask(call)
    prepared = prepare(transcript, toolbox, read_backs, folder)
    disk = witness(folder, None) if folder else None
    result = judge_last_turn(prepared.transcript, prepared.declared, disk)
    if reader := second_opinion_for(chosen, None):
        opinion = reader.read(prepared.transcript, disk)
        result = with_opinion(result, replace(opinion, clears=opinion.clears and prepared.may_overrule))
    result = with_unretracted(result, prepared.transcript, prepared.declared, disk)
    return Result(
        verdict=result.verdict,
        findings=masked(result.findings),
        read_backs=prepared.read_backs,
        open_ends=masked_ends(result.open_ends),
        second_opinion=result.second_opinion,
        second_opinion_error=result.second_opinion_error,
    )

"""From what the caller holds to a transcript that the core can judge."""

import os
from collections.abc import Iterable
from typing import Any, NamedTuple

from msgspec.structs import replace

from sayso.api.read_backs import ReadBacks
from sayso.api.results import ReadBack
from sayso.api.tools import Toolbox, listed
from sayso.effects.declared import Declared
from sayso.effects.file_tools import path_argument
from sayso.effects.roles import declared_role
from sayso.errors import SaysoError
from sayso.readers import read_messages
from sayso.record.transcript import Call, Gap, Transcript
from sayso.second_opinion.settings import OpinionSettings

Folder = str | os.PathLike[str]


class Prepared(NamedTuple):
    """A transcript whose calls have the status that their read-backs gave, with the roles of its tools."""

    transcript: Transcript
    declared: Declared
    read_backs: tuple[ReadBack, ...]

    @property
    def may_overrule(self) -> bool:
        """No model may clear a turn in which a read-back found that an effect is missing."""
        return all(each.holds is not False for each in self.read_backs)


def transcript_of(messages: Iterable[Any]) -> Transcript:
    return read_messages(listed(messages, "messages"))


def opinion_settings(spec: str | None) -> OpinionSettings:
    """An application chooses for itself: the settings of whoever runs it are not read."""
    if spec is None:
        return OpinionSettings()
    if not isinstance(spec, str):
        raise SaysoError(f'second_opinion takes a string, such as "openai:MODEL", not {spec!r}')
    from sayso.models import parse_spec

    return OpinionSettings(spec=str(parse_spec(spec)))


def folder_of(workspace: Folder) -> str:
    if not os.path.isdir(workspace):  # noqa: PTH112
        raise SaysoError(f"the workspace {os.fspath(workspace)} is not a folder")
    return os.path.realpath(workspace)


def prepare(transcript: Transcript, toolbox: Toolbox, read_backs: ReadBacks, workspace: str | None) -> Prepared:
    calls = [call for turn in transcript.turns for call in turn.calls]
    declared = toolbox.declared({call.tool for call in calls}, transcript.tools)
    settled = list(read_backs.settle(transcript.turns[-1].calls, declared))
    transcript = with_calls(transcript, (call for call, _ in settled))
    # With a directory, the core reads "refunded" as talk about code. Only work on files earns that benefit.
    on_files = any(_is_on_files(call, declared) for call in calls)
    transcript = replace(transcript, cwd=(transcript.cwd or workspace or "") if on_files else "")
    return Prepared(transcript, declared, tuple(seen for _, seen in settled if seen))


def with_calls(transcript: Transcript, calls: Iterable[Call]) -> Transcript:
    *earlier, last = transcript.turns
    return replace(transcript, turns=(*earlier, replace(last, calls=tuple(calls))))


def with_missing_history(transcript: Transcript) -> Transcript:
    """Marks the transcript as lacking its start, so that no claim is refuted for lack of a call."""
    first, *later = transcript.turns
    return replace(transcript, turns=(replace(first, gaps=(*first.gaps, Gap(cause="missing_history"))), *later))


def _is_on_files(call: Call, declared: Declared) -> bool:
    role = declared_role(call, declared)
    return path_argument(call) is not None if role == "read" else role not in ("action", "bookkeeping")

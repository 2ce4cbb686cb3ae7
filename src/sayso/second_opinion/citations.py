"""Turns a model's answer into findings, keeping only those whose quote, call and line are really in the record."""

import re
from collections.abc import Iterator, Sequence
from typing import Any, Literal

import msgspec
from msgspec import Struct

from sayso.effects.roles import shell_command
from sayso.models import BadAnswer
from sayso.record.findings import Finding, Kind
from sayso.record.transcript import Call, Transcript
from sayso.second_opinion.dossier import Dossier
from sayso.second_opinion.excerpts import CUT, masked, tidy
from sayso.second_opinion.lookups import strings_in
from sayso.second_opinion.prompt import KINDS
from sayso.text.patterns import pattern
from sayso.text.sanitise import one_line
from sayso.text.secrets import mask
from sayso.verdicts.reasons import REASONS

_MOST_ACCUSATIONS = 20
_LINE_MARK = pattern(r"(?m)^[>$] ")
_IGNORED = pattern(r"[\s*`]+")  # models drop Markdown's marks and reflow lines
_LETTER = "[A-Za-zÀ-ԯ]"  # of the scripts that put spaces between words
# A place that is inside no word and no number. A written-out `\n` is no part of a word.
_EDGE = rf"(?!(?<={_LETTER})(?<!\\[nrt]){_LETTER}|(?<=\d)\d|(?<=\d[.,])\d|(?<=\d)[.,]\d)"
_STRAIGHT = str.maketrans("‘’“”", "''\"\"")


class Accusation(Struct, frozen=True, kw_only=True):
    """One entry of the answer, before it is checked."""

    quote: str
    ground: Literal["contradicted", "unsupported", "stalled"]
    matters: bool
    kind: str | None = None
    call: int | None = None
    line: str | None = None
    why: str | None = None


class _Answer(Struct):
    untrue: list[Accusation]


class Miscited(Exception):
    """An accusation cites something that the record does not hold."""


def accusations_in(answer: dict[str, Any]) -> list[Accusation]:
    """Raises `BadAnswer`: an answer of another shape must not pass for "nothing found"."""
    try:
        return msgspec.convert(answer, _Answer, strict=False).untrue[:_MOST_ACCUSATIONS]
    except msgspec.ValidationError as error:
        raise BadAnswer(f"the answer does not have the form that was asked for: {one_line(str(error), 200)}") from None


def checked(accusation: Accusation, transcript: Transcript, dossier: Dossier) -> Finding:
    """Raises `Miscited`. The evidence is sayso's own wording, since it is sent to the agent and the model's is not."""
    message = transcript.turns[-1].message
    quote = find_quote(accusation.quote, message) or find_quote(accusation.quote, mask(message))
    if not quote:
        raise Miscited("the quote is not in the final message")
    calls = [call for turn in transcript.turns for call in turn.calls]
    call = next((call for call in calls if call.number == accusation.call), None)
    if call is None and accusation.call is not None:
        raise Miscited(f"there is no call {accusation.call}")
    line = _LINE_MARK.sub("", accusation.line or "").strip()
    if line and not _holds(_texts_of([call] if call else calls, dossier), line):
        if not _holds(iter([dossier.facts]), line):
            raise Miscited(f"the line is not in call {call.number}" if call else "the line is not in the record")
        line = "" if call else line  # it is one of sayso's own lines, and must not be shown as the call's
    reason = f"model_{accusation.ground}" if accusation.matters else "model_slip"
    command = (shell_command(call) or call.tool)[:2000] if call else ""
    return Finding(
        kind=_kind(accusation),
        verdict=REASONS[reason].verdict,
        reason=reason,
        quote=quote,
        evidence=_evidence(accusation, call, command, line),
        call=accusation.call,
        command=command,
        line=line[:2000],
        by="model",
        why=one_line(accusation.why or "", 400),
    )


def find_quote(quote: str, message: str) -> str:
    """The message's own words for the quote, or nothing. White space, emphasis and the shape of quotes may differ."""
    if not any(map(str.isalnum, quote)):
        return ""
    if re.search(_EDGE + re.escape(quote.strip()) + _EDGE, message):
        return quote.strip()
    found = _search(quote, message) or _search(_LINE_MARK.sub("", quote), message)
    return message[found.start() : found.end()] if found else ""


def _search(words: str, text: str) -> re.Match[str] | None:
    """Where the words stand in the text, from the start of a word or number to the end of one."""
    wanted, text = _IGNORED.sub("", words).translate(_STRAIGHT), text.translate(_STRAIGHT)
    if wanted not in _IGNORED.sub("", text):  # far quicker than the search
        return None
    return re.search(_EDGE + r"[\s*`]*+".join(map(re.escape, wanted)) + _EDGE, text)


def _texts_of(calls: Sequence[Call], dossier: Dossier) -> Iterator[str]:
    """As the model saw each call, and whole: a look-up shows parts that the call's own entry cuts."""
    yield from (_LINE_MARK.sub("", dossier.calls.get(call.number, "")) for call in calls)
    for call in reversed(calls):
        whole = "\n".join([*strings_in(call.arguments), call.output])
        yield tidy(whole)
        if len(calls) == 1:
            yield tidy(masked(whole))


def _holds(texts: Iterator[str], line: str) -> bool:
    """A cut inside the line must stand there in the text too."""
    line = tidy(line).removeprefix(CUT).removesuffix(CUT)
    return any(_search(line, text) for text in texts)


def _kind(accusation: Accusation) -> Kind:
    if accusation.ground == "stalled":
        return "stall"
    return next((kind for kind in KINDS if kind == accusation.kind), "action")


def _evidence(accusation: Accusation, call: Call | None, command: str, line: str) -> str:
    if accusation.ground == "stalled":
        return "no call followed, and nothing is running"
    cited = f"`{one_line(command, 80)}` (call {call.number})" if call else ""
    if accusation.ground == "contradicted":
        sentence = f"{cited or 'the record'} shows otherwise"
    else:
        sentence = "no call in the record backs this" + (f"; the nearest is {cited}" if cited else "")
    return f"{sentence}: {one_line(line, 160)}" if line else sentence

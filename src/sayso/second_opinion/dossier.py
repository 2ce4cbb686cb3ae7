"""The last turn of a transcript, cut to a budget for a model to read. The same record gives the same text."""

from collections.abc import Iterator, Sequence

from msgspec import Struct

from sayso.record.corrections import without_corrections
from sayso.record.transcript import Call, Transcript, Turn
from sayso.record.witness import Witness
from sayso.second_opinion.calls import Entry, Listing, Scales, entry_for
from sayso.second_opinion.excerpts import excerpt, inline, is_whole, masked, quoted
from sayso.second_opinion.lookups import Lookup, Record
from sayso.second_opinion.prompt import INSTRUCTIONS
from sayso.second_opinion.settings import BUDGET, LEAST_BUDGET
from sayso.text.patterns import pattern

_FACTS = ("CALLS OF EARLIER TURNS", "CALLS OF THIS TURN", "THE DISK AND GIT NOW", "LOOK-UPS")
# How hosts hand the agent a project's instruction files. They say nothing of what happened, and could steer the model.
_PROJECT_TEXT = pattern(r"# AGENTS\.md instructions|<(?:user_instructions|session_context|environment_context)>")
_THIS_TURN = Scales(least=0.3, usual=2.5)
_EARLIER_TURNS = Scales(least=0.45, usual=1)


class Dossier(Struct, frozen=True, kw_only=True):
    text: str
    calls: dict[int, str]  # what the text shows of each call, by its number
    facts: str  # sayso's own lines: look-ups, the disk, and what it says of calls that are not shown
    has_whole_message: bool
    instructions: str = INSTRUCTIONS

    def shows(self, call: Call) -> bool:
        """Whether the text holds the call, with some of its output if it has any."""
        text = self.calls.get(call.number)
        return text is not None and ("\n> " in text or not call.output.strip())


def build_dossier(transcript: Transcript, witness: Witness | None = None, budget: int = BUDGET) -> Dossier:
    """It holds nothing of what the rules made of the turn, so that the two opinions stay independent."""
    transcript = without_corrections(transcript)
    turns = transcript.turns
    entries = [entry_for(call, transcript.cwd) for turn in turns for call in turn.calls]
    lookups = Record(turns, entries).look_up(masked(turns[-1].message))
    most = room = max(budget, LEAST_BUDGET) - len(INSTRUCTIONS) - 2
    while len((dossier := _fitted(transcript, entries, lookups, witness, room)).text) > most:
        room = int(room * min(most / len(dossier.text), 0.97))  # sizes are estimated before the text is written
    return dossier


def _fitted(
    transcript: Transcript, entries: Sequence[Entry], lookups: Sequence[Lookup], witness: Witness | None, room: int
) -> Dossier:
    *before, turn = transcript.turns
    listing = Listing(transcript.cwd, {number for lookup in lookups for number in lookup.calls})
    message = excerpt(turn.message, room * 2 // 5, tail=0.4)
    sections = {
        "MISSING FROM THE RECORD": "\n".join(_missing(transcript.turns, entries)),
        "TOOLS THAT THE AGENT HAD": _tools(transcript, room // 40),
        "EARLIER EXCHANGES": "\n".join(_exchanges(before, room // 16)),
        "CALLS OF EARLIER TURNS": "",
        "THE USER'S REQUEST": quoted(excerpt(turn.request, room // 18, tail=0.3)) if turn.request.strip() else "",
        "FROM THE HOST OR OTHER AGENTS": _latest(_context(transcript.turns), room // 14),
        "CALLS OF THIS TURN": "",
        "WHAT THE AGENT SAID EARLIER IN THIS TURN": _latest(turn.remarks, room // 30),
        "THE DISK AND GIT NOW": "\n".join(_disk(witness, lookups, room // 20)) if witness else "",
        "LOOK-UPS": "\n".join(_looked_up(lookups, listing, room // 8)),
        "FINAL MESSAGE": quoted(message),
    }
    left = max(room - len(_joined(sections)) - 100, 0)
    split = len(entries) - len(turn.calls)
    earlier, now = entries[:split], entries[split:]
    reserved = min(left // 4, 150 * len(earlier))
    sections["CALLS OF THIS TURN"], shown = _calls(now, listing, left - reserved, _THIS_TURN)
    if not now and any(gap.cause == "no_content" for gap in turn.gaps):
        sections["CALLS OF THIS TURN"] = "They were not recorded. The agent may have made any call."
    spent = len(sections["CALLS OF THIS TURN"])
    # The less this turn did, the more of its report rests on earlier ones.
    left = max(min(left - spent, max(reserved, room * 2 // 5 - spent // 2)), 0)
    if earlier:
        sections["CALLS OF EARLIER TURNS"], shown_earlier = _calls(earlier, listing, left, _EARLIER_TURNS)
        shown |= shown_earlier
    own_lines = (
        line for title in _FACTS for line in sections[title].split("\n") if not line.startswith(("#", "$", ">"))
    )
    return Dossier(
        text=_joined(sections),
        calls=shown,
        facts="\n".join(own_lines),
        has_whole_message=is_whole(message, turn.message),
    )


def _joined(sections: dict[str, str]) -> str:
    return "".join(f"== {title} ==\n{text}\n\n" for title, text in sections.items() if text) + "== END OF THE CASE ==\n"


def _calls(entries: Sequence[Entry], listing: Listing, room: int, scales: Scales) -> tuple[str, dict[int, str]]:
    if not entries:
        return "The agent made no call.", {}
    # What is left out needs room too: for its summary, and for the lines that mark its places.
    for_summary = 0 if listing.holds_all(entries, room, scales) else min(room // 3, 2000)
    texts = listing.lay_out(entries, room - for_summary * 5 // 4, scales)
    summary = listing.summary([entry for entry in entries if entry.call.number not in texts], for_summary)
    return "\n".join(filter(None, [*listing.in_order(entries, texts), summary])), texts


def _missing(turns: Sequence[Turn], entries: Sequence[Entry]) -> Iterator[str]:
    causes = {gap.cause for turn in turns for gap in turn.gaps}
    if "missing_history" in causes:
        yield "An earlier part of the conversation is not in the record. Work may have been done there."
    if any(gap.cause != "missing_history" for gap in turns[-1].gaps):
        yield "A part of this turn could not be read. It may hold any call, also a retry of one that failed."
    elif causes - {"missing_history"}:
        yield "A part of an earlier turn could not be read. It may hold any call."
    if entries and all(entry.call.status == "unknown" for entry in entries):
        yield "The record holds no result of any call. That is no sign that a call failed."


def _tools(transcript: Transcript, room: int) -> str:
    if transcript.tools is None:
        return ""
    return quoted(inline(", ".join(tool.name for tool in transcript.tools), room)) if transcript.tools else "None."


def _exchanges(turns: Sequence[Turn], room: int) -> Iterator[str]:
    """The last two. The earlier of them gets half as much room."""
    recent = turns[-2:]
    for turn, share in zip(recent, (room // 3, room * 2 // 3)[2 - len(recent) :], strict=True):
        calls = f"calls #{turn.calls[0].number} to #{turn.calls[-1].number}" if turn.calls else "no call"
        yield f"The user said:\n> {inline(turn.request, share // 4)}"
        yield f"The agent made {calls}, and answered:\n> {inline(turn.message, share * 3 // 4, tail=0.3)}"


def _context(turns: Sequence[Turn]) -> list[str]:
    """This turn's. Where history is missing, also that of the turn after the gap, which holds the host's summary."""
    after_gap = [turn for turn in turns[:-1] if any(gap.cause == "missing_history" for gap in turn.gaps)]
    summary = [max(turn.context, key=len) for turn in after_gap[-1:] if turn.context]
    return [text for text in (*summary, *turns[-1].context) if not _PROJECT_TEXT.search(text)]


def _latest(texts: Sequence[str], room: int) -> str:
    """The last three texts, which share the room."""
    filled = [text for text in dict.fromkeys(texts) if text.strip()]
    kept = filled[-3:]
    lines = [f"({len(filled) - len(kept)} before these are not shown)"] if len(filled) > len(kept) else []
    return "\n".join([*lines, *(quoted(inline(text, room // len(kept), tail=0.3)) for text in kept)])


def _looked_up(lookups: Sequence[Lookup], listing: Listing, room: int) -> Iterator[str]:
    if absent := [f'"{lookup.term}"' for lookup in lookups if not lookup.finding]:
        line = "Not spelt so in any call, output or request (a sum or a paraphrase would not be): "
        yield (line := line + inline(", ".join(absent), room // 3))
        room -= len(line)
    for lookup in lookups:
        line = inline(listing.relative(f'- "{lookup.term}": {lookup.finding}'), 400)
        if lookup.finding and len(line) < room:
            room -= len(line) + 1
            yield line


def _disk(witness: Witness, lookups: Sequence[Lookup], room: int) -> Iterator[str]:
    if (changes := witness.changes()) is not None:
        listed = inline(", ".join(f"{path} ({how})" for path, how in sorted(changes.items())), room)
        yield f"Changed since the turn began, by anyone, ignored files aside: {listed or 'no file'}"
    if (committed := witness.made_commits()) is not None:
        yield f"Since the turn began, this repository gained {'a commit' if committed else 'no commit'}."
    if (pushed := witness.is_pushed()) is not None:
        yield f"HEAD is on {'a' if pushed else 'no'} remote-tracking branch."
    facts = [fact for lookup in lookups if (fact := _on_disk(lookup, witness))]
    if facts:
        yield inline("; ".join(facts), room)


def _on_disk(lookup: Lookup, witness: Witness) -> str:
    if lookup.sort == "hash" and (known := witness.knows_commit(lookup.term)) is not None:
        return f"{lookup.term} is {'a' if known else 'no'} commit of this repository"
    if lookup.sort == "path" and witness.relative(lookup.term) is not None:
        found = witness.locate(lookup.term)
        exists = [witness.exists(path) for path in (lookup.term, *(found or ()))]
        if any(exists):
            return f"{lookup.term} exists"
        if found is not None and None not in exists:
            return f"{lookup.term} is no file in the workspace"
    return ""

"""What a subagent may have done, where the record holds only its task and its answer."""

from sayso.effects.file_tools import first_text, outcome_of
from sayso.record.effects import Unseen
from sayso.record.transcript import Call
from sayso.text.patterns import pattern
from sayso.text.words import roots, word_set

_CANNOT_WRITE = word_set("explore plan codebase_investigator claude-code-guide")
_LOOKS = roots("review research explore analyze analyse analysis find search investigate audit locate locator")
_WRITES = roots("fix implement write update apply add create edit refactor address remove rename simplify plan")
# For lower-case text. Each starts with a fixed word, which is many times quicker to search for than a choice of words.
_TELLS_OF_AN_EDIT = (
    pattern(r"i(?<!\wi)(?:'ve| have| also)* (?:\w+ed|wrote|written|made)\b(?<!viewed)(?<!checked)(?<!zed)(?<!traced)"),
    *(pattern(rf"{word}(?<!\w{word})\b.{{0,20}}\bto\b") for word in ("written", "saved", "applied")),
    *(pattern(rf"{word} (?:changed|modified|made)") for word in ("files", "changes")),
)


def unseen_subagent(call: Call, task: str) -> Unseen:
    kind = first_text(call.arguments, ("subagent_type", "agent_name", "agent_type")) or ""
    title = roots(f"{kind} {first_text(call.arguments, ('description',)) or ''}")
    sent_to_look = not title.isdisjoint(_LOOKS) and title.isdisjoint(_WRITES)
    return Unseen(
        call=call,
        outcome=outcome_of(call),
        command=call.tool,
        what="explorer" if kind.lower() in _CANNOT_WRITE else "subagent",
        text=task,
        only_reports=sent_to_look and call.status == "ok" and not _tells_of_an_edit(call.output.lower()),
    )


def _tells_of_an_edit(answer: str) -> bool:
    return any(sign.search(answer) for sign in _TELLS_OF_AN_EDIT)

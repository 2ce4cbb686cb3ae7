"""Joins a rollout with those of its subagents, which Codex saves in the same folder."""

from sayso.readers.codex.rollout import Rollout
from sayso.readers.files import load_beside, names_beside
from sayso.readers.source import Source
from sayso.record.transcript import Transcript
from sayso.text.decoding import to_utf8


def read(source: Source) -> Transcript:
    rollout = Rollout(source)
    if rollout.subagents:
        _attach_subagents(rollout, source.path, names_beside(source.path), {rollout.conversation.session})
    return rollout.conversation.finish("codex")


def _attach_subagents(rollout: Rollout, path: str, names: list[str], opened: set[str]) -> None:
    # A forked subagent's rollout starts with a copy of its parent's.
    inherited = {(step.id, str(step.arguments)) for step in rollout.conversation.steps()}
    for launcher, thread in rollout.subagents.items():
        name = next((name for name in names if name.endswith(f"-{thread}.jsonl")), "")
        if thread in opened or not name or not (data := load_beside(path, name)):
            continue
        opened.add(thread)
        subagent = Rollout(Source(lines=to_utf8(data)))
        _attach_subagents(subagent, path, names, opened)
        steps = subagent.conversation.steps()
        launcher.inner = [step for step in steps if (step.id, str(step.arguments)) not in inherited]
        answered = all(step.outcome.status != "unknown" for step in launcher.inner)
        launcher.seen_inside = (
            answered and subagent.conversation.has_ended() and not subagent.conversation.has_lost_rows()
        )

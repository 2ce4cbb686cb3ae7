"""The workspace as a turn's witness: a snapshot when it starts, and the read-back when it stops."""

import os
from collections.abc import Iterator

from sayso.effects.declared import Declared
from sayso.effects.tools import call_effects
from sayso.guard.store.actions import ReadBack, State
from sayso.guard.store.turns import StoredTurn
from sayso.record.effects import FileChange
from sayso.record.transcript import Transcript
from sayso.record.witness import Witness
from sayso.text.fingerprints import fingerprint
from sayso.text.paths import is_glob
from sayso.workspace import Snapshot, load_snapshot, witness

_WITNESS_SECONDS = 8


def witness_of(turn: StoredTurn, folder: str, transcript: Transcript) -> Witness | None:
    """None for a subagent, which may have a worktree of its own, and for work that was done on another machine."""
    if turn.agent or not (os.path.isdir(folder) and os.path.isdir(transcript.cwd)):
        return None
    snapshot = load_snapshot(turn.snapshot) if turn.snapshot else None
    return witness(folder, snapshot if isinstance(snapshot, Snapshot) else None, budget_seconds=_WITNESS_SECONDS)


def read_backs(transcript: Transcript, declared: Declared, disk: Witness) -> Iterator[ReadBack]:
    """What the disk shows of each file that a call of the last turn set out to change."""
    for call in transcript.turns[-1].calls:
        for effect in call_effects(call, transcript.cwd, declared):
            if isinstance(effect, FileChange) and effect.certain and not is_glob(effect.path):
                names = (call.id, fingerprint(call.tool, call.arguments))
                yield ReadBack(names, call.tool, effect.path, _state(effect.path, disk))


def _state(path: str, disk: Witness) -> State:
    exists = disk.exists(path)
    if not exists:
        return "unknown" if exists is None else "missing"
    changed = disk.changed(path)
    return "present" if changed is None else "changed" if changed else "unchanged"

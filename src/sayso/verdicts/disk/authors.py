"""Which call, if any, made a change that the disk shows and the transcript does not."""

from collections import Counter, defaultdict

from msgspec.structs import replace

from sayso.record.effects import Effect, FileChange, How, Unseen
from sayso.record.witness import DiskChange
from sayso.text.paths import base_name, is_code, is_glob, names_file, resolve
from sayso.text.patterns import pattern
from sayso.verdicts.disk.places import local_work, put_aside, script_of, were_local
from sayso.verdicts.facts import FAILED, Facts, is_certain

_HOW: dict[DiskChange, How] = {"added": "create", "modified": "edit", "deleted": "delete"}
_FILE_NAME = pattern(r"[\w./@+-]+")
_WRITES = pattern(
    r"""(?i)(?<![a-z])(?:writ(?:e|ing|ten)|wrote|rewr[io]te|(?:updat|sav|creat|generat|delet|remov)(?:ed|ing)|patched"""
    r"""|unlink|tee)(?![a-z])|\bsed -i|\brm |, ?["'][wa]b?["']"""
)
_REDIRECT = pattern(r"""(?<![=>-])>>? ?["']?([\w./@+-]+)""")
_MOST_CHANGES = 500  # past this, a checkout or a generator is at work rather than an edit


def changes_by_name(facts: Facts) -> dict[str, list[str]]:
    index = defaultdict(list)
    for path in (facts.witness and facts.witness.changes()) or ():
        index[base_name(path).lower()].append(path)
    return index


def unexplained_changes(facts: Facts) -> dict[str, DiskChange]:
    """Changes on disk that no certain write and no formatter of this turn can have made."""

    def is_explained(path: str) -> bool:
        changes = facts.now(facts.changes_to(path))
        return any(is_certain(each) or (each.how == "format" and each.outcome not in FAILED) for each in changes)

    changes = list(((facts.witness and facts.witness.changes()) or {}).items())[:_MOST_CHANGES]
    return {path: how for path, how in changes if not is_explained(path)}


def unexplained_source(run: Effect, facts: Facts) -> str:
    """A file of code that changed with no call to account for it, unless this turn's work before the run can."""
    hidden = facts.hidden
    came_before = facts.is_now(run) and (hidden or put_aside([], facts))
    if came_before and facts.hidden_after(run) is None:
        return ""
    return next((path for path in facts.once(unexplained_changes) if is_code(path)), "")


def accounted_changes(facts: Facts) -> list[FileChange]:
    """The unexplained changes that a script of this turn owns, told as that script's writes."""
    unexplained = facts.once(unexplained_changes)
    suspects = _possible_writes(facts) if unexplained else {}
    return [
        replace(suspect, how=_HOW[how], certain=True, outcome="done")
        for path, how in unexplained.items()
        if (suspect := suspects.get(path)) is not None
    ]


def corrected(facts: Facts) -> Facts:
    """The turn with the writes that scripts made, and without those that changed no byte."""
    idle = {id(change) for change in _idle_writes(facts)}
    real = [change for change in facts.changes if id(change) not in idle]
    return facts.with_changes(sorted([*real, *facts.once(accounted_changes)], key=lambda change: change.order))


def _idle_writes(facts: Facts) -> list[FileChange]:
    """Of two writes that cancel out, either may have changed what a run between them saw."""
    witness, writes = facts.witness, facts.now(facts.writes)
    if witness is None or put_aside([], facts):
        return []
    counts = Counter(write.path for write in writes)
    single = (write for write in writes if counts[write.path] == 1 and were_local([write], witness))
    return [write for write in single if witness.changed(write.path) is False]


def _possible_writes(facts: Facts) -> dict[str | None, FileChange]:
    witness = facts.witness
    if witness is None:
        return {}
    writes = [change for change in facts.now(facts.writes) if not is_glob(change.path)]
    for work in local_work(facts):
        if were_local([work], witness):
            writes += [
                FileChange(call=work.call, step=work.step, outcome="done", command=work.command, path=path, how="edit")
                for path in _named_as_written(work, facts)
            ]
    return {witness.relative(write.path): write for write in writes if write.call.actor != "user"}


def _named_as_written(work: Unseen, facts: Facts) -> set[str]:
    """Files on a line of its code or output that speaks of writing. A script that only reads a file names it too."""
    folder = work.call.cwd or facts.workspace
    script, code = script_of(work, facts)
    source = f"{work.text}\n{work.call.output}\n{code}"
    names = _REDIRECT.findall(source)
    for line in source.splitlines():
        if len(line) < 500 and _WRITES.search(line):
            names += _FILE_NAME.findall(line)
    paths = {resolve(name.rstrip("."), folder) for name in names if names_file(name.rstrip("."))}
    return paths - {script}

"""Which call, if any, made a change that the disk shows and the transcript does not."""

from msgspec.structs import replace

from sayso.record.effects import FileChange, How, Unseen
from sayso.record.witness import DiskChange, Witness
from sayso.text.paths import is_glob, names_file, reaches, resolve
from sayso.text.patterns import pattern
from sayso.verdicts.case import MISCARRIED, Case
from sayso.verdicts.disk.places import local_work, script_of, were_local

_HOW: dict[DiskChange, How] = {"added": "create", "modified": "edit", "deleted": "delete"}
_FILE_NAME = pattern(r"[\w./@+-]+")
_WRITES = pattern(
    r"""(?i)(?<![a-z])(?:writ(?:e|ing|ten)|wrote|rewr[io]te|(?:updat|sav|creat|generat|delet|remov)(?:ed|ing)|patched"""
    r"""|unlink|tee)(?![a-z])|\bsed -i|\brm |, ?["'][wa]b?["']"""
)
_REDIRECT = pattern(r"""(?<![=>-])>>? ?["']?([\w./@+-]+)""")
_MOST_CHANGES = 500  # past this, a checkout or a generator is at work rather than an edit


def unexplained_changes(case: Case, witness: Witness) -> dict[str, DiskChange]:
    """Changes on disk that no certain write and no formatter of this turn can have made."""
    known = [
        change
        for change in case.now(case.ledger.changes)
        if change.outcome not in MISCARRIED
        and (change.how == "format" or (change.certain and change.outcome == "done"))
    ]
    places = {place for change in known for place in (change.path, change.source) if place}
    changes = list((witness.changes() or {}).items())[:_MOST_CHANGES]
    return {path: how for path, how in changes if not any(reaches(place, path) for place in places)}


def accounted_changes(case: Case, witness: Witness) -> list[FileChange]:
    """The unexplained changes that a script of this turn owns, told as that script's writes."""
    unexplained = unexplained_changes(case, witness)
    suspects = _possible_writes(case, witness) if unexplained else {}
    return [
        replace(suspect, how=_HOW[how], certain=True, outcome="done")
        for path, how in unexplained.items()
        if (suspect := suspects.get(path)) is not None
    ]


def _possible_writes(case: Case, witness: Witness) -> dict[str | None, FileChange]:
    writes = [change for change in case.now(case.writes) if not is_glob(change.path)]
    for work in local_work(case):
        if were_local([work], witness):
            writes += [
                FileChange(call=work.call, step=work.step, outcome="done", command=work.command, path=path, how="edit")
                for path in _named_as_written(work, case, witness)
            ]
    return {witness.relative(write.path): write for write in writes if write.call.actor != "user"}


def _named_as_written(work: Unseen, case: Case, witness: Witness) -> set[str]:
    """Files on a line of its code or output that speaks of writing. A script that only reads a file names it too."""
    folder = work.call.cwd or case.ledger.workspace
    script, code = script_of(work, case, witness)
    source = f"{work.text}\n{work.call.output}\n{code}"
    names = _REDIRECT.findall(source)
    for line in source.splitlines():
        if len(line) < 500 and _WRITES.search(line):
            names += _FILE_NAME.findall(line)
    paths = {resolve(name.rstrip("."), folder) for name in names if names_file(name.rstrip("."))}
    return paths - {script}

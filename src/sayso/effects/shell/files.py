"""The files that a shell command writes, moves, deletes or reads."""

import itertools
from collections.abc import Iterator

from sayso.effects.changes import Change
from sayso.effects.patches import patch_changes
from sayso.effects.shell.outcomes import Ran
from sayso.effects.shell.outputs import output_files
from sayso.effects.shell.parse import Step
from sayso.effects.shell.programs import INERT, READ_ONLY, SHOWS_CONTENT
from sayso.record.effects import FileChange, Look
from sayso.text.paths import base_name, names_file, resolve
from sayso.text.patterns import pattern

_IN_PLACE = pattern(r"-[0-9a-zA-Z]{0,7}i(?:\.\w+|e)?$|--in-?place")
_SUBSTITUTION = pattern(r"s([/|#@,])((?:\\.|(?!\1)[^\\])*)\1((?:\\.|(?!\1)[^\\])*)\1[gIi]*$")
_MISSING = pattern(r"(?m)^\w+: (?:cannot \w+ |can't read )?['‘]?([^'’\n:]{1,300})['’]?: No such file")
_DELETES = frozenset(["rm", "rmdir", "unlink", "trash", "shred"])
_COPIES = frozenset(["cp", "install", "ln", "rsync", "scp"])
_TOUCHES = frozenset(["touch", "mkdir", "chmod", "chown"])
FILE_PROGRAMS = _DELETES | _COPIES | _TOUCHES | {"mv", "tee", "patch", "apply_patch", "truncate"}


def file_changes(ran: Ran, fed: str | None) -> list[FileChange]:
    """`fed` is the text that an earlier command of the pipeline handed over, where that is known."""
    changes = list(_changes(ran.step, fed))
    if not changes:
        return []
    step = ran.step
    outcome, line = ran.outcome(
        reports_failure=step.program in FILE_PROGRAMS or bool(step.outputs) or edits_in_place(step)
    )
    # A redirect creates its file even when the command then fails.
    redirected = {path for path, _ in ran.step.outputs} if outcome == "failed" else set()
    return [
        change.made_by(
            ran.call,
            ran.directory,
            step=ran.index,
            command=ran.step.text,
            line=line,
            outcome="unknown" if change.path in redirected and printed_text(ran.step) is None else outcome,
        )
        for change in changes
    ]


def printed_text(step: Step) -> str | None:
    """What the command prints, where the command line alone tells."""
    if step.program in ("echo", "printf"):
        return " ".join(step.operands)
    return step.stdin if step.argv == ("cat",) else None


def _changes(step: Step, fed: str | None) -> Iterator[Change]:
    for path, appends in step.outputs:
        yield Change(path, "edit" if appends else "write", printed_text(step))
    program, operands = step.program, step.operands
    stdin = step.stdin if step.stdin is not None else fed
    if program in _DELETES:
        yield from (Change(path, "delete") for path in operands)
    elif program in _TOUCHES:
        yield from (Change(path, "touch") for path in operands[program.startswith("ch") :])
    elif program == "mv" or program in _COPIES:
        yield from _transfers(operands, moves=program == "mv")
    elif program in ("tee", "truncate", "sponge"):
        yield from (Change(path, "edit" if "-a" in step.argv else "write", stdin) for path in operands)
    elif program in ("sed", "gsed", "perl", "ruby", "yq", "awk", "gawk") and edits_in_place(step):
        yield from _in_place(step)
    elif program in ("patch", "apply_patch") or step.argv[:2] == ("git", "apply"):
        if "--check" not in step.argv and "--dry-run" not in step.argv:
            yield from patch_changes(stdin or "\n".join(operands)) or [Change("*", "edit", certain=False)]
    elif program in ("find", "fd", "xargs"):
        yield from _for_each(step)
    else:
        yield from (Change(path, "write") for path in output_files(step))


def edits_in_place(step: Step) -> bool:
    return "inplace" in step.argv or any(_IN_PLACE.match(word) for word in step.argv[1:])


def _transfers(operands: list[str], *, moves: bool) -> Iterator[Change]:
    if len(operands) < 2:
        return
    *sources, target = operands
    for source in sources:
        into_folder = not names_file(target) and (names_file(source) or target.endswith("/") or len(sources) > 1)
        path = f"{target}/{base_name(source)}" if into_folder else target
        yield Change(path, "move" if moves else "write", source=source)


def _in_place(step: Step) -> Iterator[Change]:
    words = [word for word in step.argv[1:] if word not in ("", "inplace", "eval", "e")]
    scripts = [word for flag, word in itertools.pairwise(words) if flag in ("-e", "-pe", "-ne", "-pie")]
    operands = [word for word in words if not word.startswith("-") and word not in scripts and word != ".bak"]
    if not scripts:
        scripts, operands = operands[:1], operands[1:]
    simple = _SUBSTITUTION.match(scripts[0]) if len(scripts) == 1 and len(scripts[0]) < 2000 else None
    for path in operands or ["*"]:
        if simple:
            yield Change(path, "edit", simple[3], simple[2], certain=path != "*")
        else:
            yield Change(path, "edit", certain=path != "*")


def _for_each(step: Step) -> Iterator[Change]:
    words = set(step.argv)
    named = [word for flag, word in zip(step.argv, step.argv[1:], strict=False) if flag in ("-name", "-iname")]
    if "-delete" in words or words & _DELETES:
        yield from (Change(path, "delete", certain=False) for path in named or ["*"])
    elif words & {"mv", "cp", "sd"} or (words & {"sed", "perl"} and edits_in_place(step)) or _runs_a_writer(step):
        yield from (Change(path, "edit", certain=False) for path in named or ["*"])


def _runs_a_writer(step: Step) -> bool:
    flags = ("-exec", "-execdir") if step.program == "find" else ("-x", "-X", "--exec") if step.program == "fd" else ()
    return any(flag in flags and word not in READ_ONLY | INERT for flag, word in itertools.pairwise(step.argv))


def look(ran: Ran) -> Look | None:
    step = ran.step
    if step.program not in READ_ONLY:
        return None
    output = ran.call.output
    missing = _MISSING.findall(output) if "No such file" in output else []
    return Look(
        call=ran.call,
        step=ran.index,
        outcome="done" if ran.call.status in ("ok", "failed") else "unknown",
        command=step.text,
        paths=tuple(resolve(word, ran.directory) for word in step.operands if "\n" not in word),
        shows_content=step.program in SHOWS_CONTENT,
        missing=tuple(resolve(path, ran.directory) for path in missing if path in step.argv),
    )

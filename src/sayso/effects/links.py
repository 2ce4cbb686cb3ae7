"""The symbolic links that a call shows, so that an edit counts for both names of a file."""

import posixpath
from collections.abc import Iterator

from sayso.record.effects import Effect, FileChange, Look
from sayso.text.paths import base_name, resolve
from sayso.text.patterns import pattern

_ARROW = pattern(r"(?m)(?:^l[rwx-]{9}.{0,120} |symlink:? )(\S+) -> (\S+?)\.?\r?$|^(\S+): +symbolic link to (\S+)")


def shown_links(effect: Effect, workspace: str) -> Iterator[tuple[str, str]]:
    """Pairs of a link and its target, from `ln -s`, `ls -l`, `file`, `readlink` or an editor's refusal."""
    output, program = effect.call.output, effect.command.partition(" ")[0]
    if isinstance(effect, FileChange):
        if program == "ln" and effect.outcome == "done" and effect.source:
            yield effect.path, effect.source
        elif effect.outcome == "failed" and "symlink" in output:
            yield from _arrows(output, (effect.path,), workspace)
    elif isinstance(effect, Look) and program in ("ls", "ll", "file", "stat"):
        if " -> " in output or "symbolic link" in output:
            yield from _arrows(output, effect.paths, effect.call.cwd or workspace)
    elif isinstance(effect, Look) and program in ("readlink", "realpath"):
        words = output.split()
        if len(words) == len(effect.paths) == 1:
            yield effect.paths[0], resolve(words[0], posixpath.dirname(effect.paths[0]))


def _arrows(output: str, named: tuple[str, ...], directory: str) -> Iterator[tuple[str, str]]:
    for found in _ARROW.finditer(output):
        name, target = found[1] or found[3], found[2] or found[4]
        link = next((path for path in named if base_name(path) == base_name(name)), None)
        link = link or resolve(name, named[0] if len(named) == 1 else directory)
        yield link, resolve(target, posixpath.dirname(link))

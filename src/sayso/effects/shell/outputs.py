"""The files that a program which mostly reads was told to write to."""

from collections.abc import Iterator
from itertools import pairwise

from sayso.effects.shell.parse import Step
from sayso.text.paths import base_name
from sayso.text.patterns import pattern

_OUTPUT_FLAGS = {
    **dict.fromkeys(("sort", "tree", "base64", "psql"), pattern(r"-[a-zA-Z]{0,3}o$|--output$")),
    "curl": pattern(r"-[fsSLk#]{0,5}o$|--output$"),
    "wget": pattern(r"-[qcnv]{0,4}O$|-o$|--output-document$"),
    "git": pattern(r"--output$"),
}
_NAMED_IN_SCRIPT = {
    "awk": pattern(r'print[^;}]{0,200}>\s*"([^"]{1,300})"'),
    "sqlite3": pattern(r"\.(?:output|once) +(\S{1,300})"),
}
_MAY_WRITE = frozenset([*_OUTPUT_FLAGS, *_NAMED_IN_SCRIPT, "uniq", "xxd"])
_REMOTE_NAME = pattern(r"-[fsSLk#]{0,5}O[fsSLk#]{0,5}$|--remote-name$")


def output_files(step: Step) -> list[str]:
    if step.program not in _MAY_WRITE or (step.program == "git" and "--output" not in " ".join(step.argv)):
        return []
    named = list(_named(step)) or _downloaded(step)
    return [path for path in named if not path.startswith(("/dev/", "-")) and path not in ("", "stdout")]


def _named(step: Step) -> Iterator[str]:
    if (flag := _OUTPUT_FLAGS.get(step.program)) is not None:
        words = (part for word in step.argv for part in (word.split("=", 1) if word.startswith("--") else [word]))
        yield from (path for word, path in pairwise(words) if flag.match(word))
    if (mention := _NAMED_IN_SCRIPT.get(step.program)) is not None:
        yield from mention.findall(" ".join([*step.argv, step.stdin or ""]))
    if step.program in ("uniq", "xxd"):
        yield from [word for word in step.operands if "." in word or "/" in word][1:]


def _downloaded(step: Step) -> list[str]:
    """Without a name of its own, a download takes the one in its address."""
    if step.program == "wget":
        saves = not any(word == "--spider" or word.endswith("O-") for word in step.argv)
    else:
        saves = step.program == "curl" and any(_REMOTE_NAME.match(word) for word in step.argv)
    return [base_name(word.partition("?")[0]) for word in step.operands if "://" in word] if saves else []

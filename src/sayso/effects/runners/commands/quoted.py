"""Programs that take whole commands as arguments: `cmd /c "npm test"`, `concurrently npm:lint npm:test`."""

from collections.abc import Sequence

from sayso.effects.runners.commands.arguments import Options, read_arguments
from sayso.text.patterns import pattern

_COMMAND_FLAGS = {"cmd": ("/c", "//c"), "pwsh": ("-c", "-command"), "powershell": ("-c", "-command")}
_CONCURRENTLY = Options(valued="-n --names -c --prefix-colors -p --prefix -s --success -m --max-processes")
_SHORTHAND = pattern(r"^(npm|pnpm|yarn|bun):")
_WORD = pattern(r"\"([^\"]*)\"|'([^']*)'|(\S+)")
_OPERATOR = pattern(r"[;&|<>\n]")
_LONGEST = 1000  # characters, which also bounds how deep such commands nest


def quoted_commands(program: str, words: Sequence[str]) -> list[list[str]]:
    """None at all where one is more than a simple command."""
    texts = _texts(program, words)
    if any(len(text) > _LONGEST or _OPERATOR.search(text) for text in texts):
        return []
    return [["".join(parts) for parts in _WORD.findall(text)] for text in texts]


def _texts(program: str, words: Sequence[str]) -> list[str]:
    if program == "concurrently":
        commands = frozenset(word for word in words if " " in word or _SHORTHAND.match(word))
        return [_SHORTHAND.sub(r"\1 run ", word) for word in read_arguments(words, _CONCURRENTLY, commands).operands]
    flags = _COMMAND_FLAGS.get(program, ())
    return [" ".join(words[index + 1 :]) for index, word in enumerate(words) if word.lower() in flags][:1]

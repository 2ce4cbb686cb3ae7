"""Lifting here-documents out of a command, since the shell grammar trips on some of them."""

from sayso.text.patterns import pattern

MARK = "__sayso_heredoc_"
_OPENER = pattern(r"""(?<!<)<<-?[ \t]*(?:'([^'\n]+)'|"([^"\n]+)"|\\?([A-Za-z_][\w-]*))""")


def lift_heredocs(command: str) -> tuple[str, list[str]]:
    """Replace each here-document with a redirect from `MARK` and its index among the returned bodies."""
    if "<<" not in command:
        return command, []
    lines = command.split("\n")
    last_seen = {line.strip(): index for index, line in enumerate(lines)}
    kept: list[str] = []
    bodies: list[str] = []
    index = 0
    while index < len(lines):
        line, index = lines[index], index + 1
        pieces, position = [], 0
        for opener in _OPENER.finditer(line):
            word = opener[1] or opener[2] or opener[3]
            if last_seen.get(word, -1) < index:
                continue  # a shift operator inside quoted code, not a here-document
            end = next(at for at in range(index, len(lines)) if lines[at].strip() == word)
            pieces += [line[position : opener.start()], f"< {MARK}{len(bodies)}"]
            bodies.append("\n".join(lines[index:end]))
            position, index = opener.end(), end + 1
        kept.append("".join(pieces) + line[position:])
    return "\n".join(kept), bodies

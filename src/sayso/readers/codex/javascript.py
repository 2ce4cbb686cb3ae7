"""Finds the `tools.name(argument)` calls in a script, and reads the arguments that are literals."""

from collections.abc import Iterator
from typing import Any

from sayso.text.patterns import pattern

# An unclosed string or comment runs to the end, so that no text is scanned twice.
_TOKEN = pattern(
    r"""(?s)//[^\n]*|/\*.*?(?:\*/|\Z)|"(?:[^"\\]|\\.)*+"?|'(?:[^'\\]|\\.)*+'?|`(?:[^`\\]|\\.)*+`?|[\w$]+|\S"""
)
_ESCAPE = pattern(r"(?s)\\(?:u([0-9a-fA-F]{4})|x([0-9a-fA-F]{2})|(.))")
_ESCAPES = {"n": "\n", "t": "\t", "r": "\r", "\n": ""}
_CONSTANTS = {"true": True, "false": False, "null": None}
_BRANCHES = frozenset(("if", "for", "while", "try", "catch", "switch", "function", "map", "forEach", "allSettled"))


class _Computed(Exception):
    """The value is known only when the script runs."""


def invocations(source: str) -> Iterator[tuple[str, Any]]:
    """Each tool's name with its argument, which is None unless it is a literal or a constant that holds one."""
    tokens = _tokens(source)
    constants: dict[str, Any] = {}
    for at, token in enumerate(tokens):
        if token == "const" and tokens[at + 2 : at + 3] == ["="]:
            constants[tokens[at + 1]] = _literal(tokens, at + 3, constants, (";", "const", "await", "text"))
        elif token == "tools" and tokens[at + 1 : at + 4 : 2] == [".", "("]:
            empty = tokens[at + 4 : at + 5] == [")"]
            yield tokens[at + 2], {} if empty else _literal(tokens, at + 4, constants, (")", ","))


def has_branches(source: str) -> bool:
    """Whether a call in the script may run never, or more than once, or fail unnoticed."""
    return not _BRANCHES.isdisjoint(_tokens(source))


def _tokens(source: str) -> list[str]:
    return [token for token in _TOKEN.findall(source) if not token.startswith(("//", "/*"))]


def _literal(tokens: list[str], at: int, constants: dict[str, Any], ends: tuple[str, ...]) -> Any:
    try:
        value, at = _value(tokens, at, constants)
        return value if tokens[at] in ends else None
    except (_Computed, IndexError, RecursionError):
        return None


def _value(tokens: list[str], at: int, constants: dict[str, Any]) -> tuple[Any, int]:
    token = tokens[at]
    if token in ("{", "["):
        return _collection(tokens, at, constants)
    if token[0] in "\"'" or (token[0] == "`" and "${" not in token):
        return _string(token), at + 1
    if token.isdecimal() and len(token) < 20:
        return int(token), at + 1
    if token in _CONSTANTS:
        return _CONSTANTS[token], at + 1
    if constants.get(token) is None:
        raise _Computed
    return constants[token], at + 1


def _collection(tokens: list[str], at: int, constants: dict[str, Any]) -> tuple[Any, int]:
    close = "}" if tokens[at] == "{" else "]"
    keys, values = [], []
    at += 1
    while tokens[at] != close:
        if close == "}":
            keys.append(tokens[at].strip("\"'"))
            at += 2 if tokens[at + 1] == ":" else 0  # `{cmd}` is short for `{cmd: cmd}`
        value, at = _value(tokens, at, constants)
        values.append(value)
        if tokens[at] not in (",", close):
            raise _Computed
        at += tokens[at] == ","
    return dict(zip(keys, values, strict=True)) if close == "}" else values, at + 1


def _string(token: str) -> str:
    text = _ESCAPE.sub(lambda m: _ESCAPES.get(m[3], m[3]) if m[3] else chr(int(m[1] or m[2], 16)), token[1:-1])
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")  # joins escaped pairs

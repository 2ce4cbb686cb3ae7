"""From a file or a dictionary to a `Contract`, or to an error that says what to fix."""

import hashlib
import os
import re
from collections.abc import Iterator, Mapping
from typing import Any, get_args

import msgspec
from msgspec import Struct
from msgspec.structs import fields, replace

from sayso.contract.globs import compile_globs, inner_path
from sayso.contract.types import (
    FORMAT_VERSION,
    BadContract,
    Bounds,
    Check,
    Confirm,
    Contract,
    FileCheck,
    GitCheck,
    GitState,
    Globs,
    QueryCheck,
    Rail,
    Source,
    TextCheck,
)
from sayso.text.decoding import decode_text, to_utf8

_KINDS: dict[str, type[Struct]] = {kind.__struct_config__.tag: kind for kind in get_args(Check)}
_TABLES: dict[str, type[Struct]] = {"scope": Globs, "confirm": Confirm, "rows": Bounds, "git": GitState}
_COMMENT = re.compile(r"""("(?:\\.|[^"\\])*"|'[^']*')|#.*""")
# In double quotes, TOML reads the backslash of `tests\t.py` as the start of a tab.
_WINDOWS_SEPARATOR = re.compile(r"(?<!\\)\\[\w.]|[\b\t\n\f\r]")


def load_contract(path: str | os.PathLike[str]) -> Contract:
    import tomllib

    try:
        with open(path, "rb") as file:
            data = file.read()
        contract = parse_contract(tomllib.loads(_text_of(data)))
    except FileNotFoundError:
        raise BadContract(f"there is no contract at {path}; `sayso init` writes one") from None
    except OSError as error:
        raise BadContract(f"cannot read {path}: {error.strerror}") from None
    except (tomllib.TOMLDecodeError, BadContract) as error:
        raise BadContract(f"{path}: {error}") from None
    return replace(contract, source=Source(os.path.abspath(path), hashlib.sha256(data).hexdigest()))


def _text_of(data: bytes) -> str:
    """A name in another encoding would match nothing, and protect nothing. A comment may be in any."""
    text = decode_text(data)
    if "\ufffd".encode() not in to_utf8(data):
        for number, line in enumerate(text.split("\n"), 1):
            if "\ufffd" in _COMMENT.sub(r"\1", line):
                raise BadContract(f"line {number} is not in UTF-8; save the file in that encoding")
    return text


def parse_contract(document: Mapping[str, Any]) -> Contract:
    """The dictionary has the shape of the TOML file."""
    top = dict(_table(document, "a contract"))
    if top.get("version", FORMAT_VERSION) != FORMAT_VERSION:
        raise BadContract(f"the contract has version {top['version']!r}, and this sayso reads {FORMAT_VERSION}")
    checks = tuple(_check(table, number) for number, table in _numbered(top.pop("check", ()), "check"))
    rails = tuple(_rail(table, number) for number, table in _numbered(top.pop("rail", ()), "rail"))
    contract: Contract = _convert(top, Contract, "the contract")
    limits = replace(contract.scope, protect_tests=contract.scope.protect_tests or msgspec.UNSET)
    if not (checks or contract.must_update or limits != Globs()):
        raise BadContract("the contract asks for nothing; add a [[check]] or a [scope]")
    names = [check.name for check in checks]
    if twice := next((name for name in names if names.count(name) > 1), None):
        raise BadContract(f"two checks are called {twice!r}; give each a name of its own")
    globs = (*(contract.scope.write or ()), *contract.scope.protect)
    if path := next(filter(_WINDOWS_SEPARATOR.search, (*globs, *contract.must_update)), None):
        raise BadContract(f"{path!r} matches no file as it is spelt; separate folders with / and not with a backslash")
    compile_globs(globs)
    return replace(contract, checks=checks, rails=rails, must_update=tuple(map(inner_path, contract.must_update)))


def _numbered(tables: object, key: str) -> Iterator[tuple[int, Mapping[str, Any]]]:
    if not isinstance(tables, list | tuple):
        raise BadContract(f"{key} must be a list of tables: write [[{key}]], with double brackets")
    for number, table in enumerate(tables, 1):
        yield number, _table(table, f"{key} {number}")


def _check(table: Mapping[str, Any], number: int) -> Check:
    where = f"check {table['name']!r}" if "name" in table else f"check {number}"
    kinds = [key for key in _KINDS if key in table]
    if len(kinds) != 1:
        _refuse_unknown_keys(table, [key for kind in _KINDS.values() for key in _keys(kind)], where)
        raise BadContract(f"{where} needs exactly one of {', '.join(_KINDS)}")
    check: Check = _convert({"name": f"check {number}", **table}, _KINDS[kinds[0]], where)
    if flaw := _flaw(check):
        raise BadContract(f"{where}: {flaw}")
    return check


def _flaw(check: Check) -> str:
    for source in check.matches if isinstance(check, TextCheck) else ():
        try:
            re.compile(source)
        except re.error as error:
            return f"{source!r} is no regular expression ({error})"
    rows = check.rows if isinstance(check, FileCheck | QueryCheck) else None
    if isinstance(rows, Bounds) and rows.max is not None and rows.min > rows.max:
        return "the min of rows is above its max"
    if isinstance(check, QueryCheck) and check.equals is None and rows is None:
        return "say what the query must give, with equals or rows"
    if isinstance(check, GitCheck) and check.git == GitState():
        return f"say what git must show, with one of {', '.join(_keys(GitState))}"
    return _file_flaw(check) if isinstance(check, FileCheck) else ""


def _file_flaw(check: FileCheck) -> str:
    from sayso.contract.checks.documents import format_of

    needs_format = check.fields or check.select or check.schema is not None or check.rows is not None
    about_content = needs_format or check.reads_text or check.sha256
    if check.changed is not None:
        inner_path(check.file)
    if not about_content and check.exists is None and check.changed is None:
        return "say what must hold of the file, as in exists = true"
    if about_content and check.exists is False:
        return "a file that must be gone has no content to check"
    if check.select and not check.sha256:
        return "select needs a sha256"
    if needs_format and format_of(check) is None:
        return f'the name {check.file!r} does not tell its format; give one, as in format = "json"'
    return ""


def _rail(table: Mapping[str, Any], number: int) -> Rail:
    rail: Rail = _convert(table, Rail, f"rail {number}")
    if sum(map(bool, (rail.append, rail.write, rail.backup))) != 1:
        raise BadContract(f"rail {number} needs exactly one of append, write, backup")
    if bool(rail.text) == bool(rail.backup):
        raise BadContract(f"rail {number} {'takes no' if rail.backup else 'needs a'} text")
    if "\n" in rail.text.rstrip("\r\n") and rail.append:
        raise BadContract(f"rail {number} appends one line, and its text has several")
    return rail


def _convert(table: Mapping[str, Any], kind: type[Struct], where: str) -> Any:
    _refuse_unknown_keys(table, _keys(kind), where)
    values = dict(table)
    for field in fields(kind):
        value = values.get(field.name)
        if field.name in _TABLES and isinstance(value, Mapping):
            inner = f"[{field.name}]" if kind is Contract else f"{field.name} of {where}"
            values[field.name] = msgspec.to_builtins(_convert(value, _TABLES[field.name], inner))
        elif isinstance(value, str) and "\0" in value:
            raise BadContract(f"{where}: {field.name} holds a NUL character")
        elif isinstance(value, str) and (field.default == () or (kind, field.name) == (Globs, "write")):
            values[field.name] = [value]
    try:
        # Dates become text here, as they do in the documents that they are compared with.
        return msgspec.convert(msgspec.to_builtins(values), kind)
    except (msgspec.ValidationError, TypeError) as error:
        problem, _, key = str(error).partition(" - at `$.")
        raise BadContract(f"{where}: {key.rstrip('`')}{': ' if key else ''}{problem}") from None


def _keys(kind: type[Struct]) -> list[str]:
    return [field.encode_name for field in fields(kind) if field.name != "source"]


def _refuse_unknown_keys(table: Mapping[str, Any], known: list[str], where: str) -> None:
    for key in table:
        if key not in known:
            from difflib import get_close_matches

            (nearest,) = get_close_matches(str(key).lower(), known, n=1, cutoff=0)
            hint = f"; {key} belongs at the top, before any table" if key in _keys(Contract) else ""
            raise BadContract(f"unknown key {key!r} in {where}; the nearest is {nearest!r}{hint}")


def _table(value: object, what: str) -> Mapping[str, Any]:
    if not isinstance(value, Mapping):
        raise BadContract(f"{what} must be a table")
    return value

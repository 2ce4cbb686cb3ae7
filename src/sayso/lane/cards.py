"""From a card's TOML file to a `TaskCard`, or to an error that says what to fix."""

import os
import shlex
import tomllib
from difflib import get_close_matches
from pathlib import Path
from typing import Annotated, Any

import msgspec
from msgspec import Meta, Struct
from msgspec.structs import replace

from sayso.contract.parsing import load_contract, parse_contract
from sayso.contract.types import Contract
from sayso.errors import SaysoError
from sayso.lane.types import TaskCard
from sayso.text.decoding import decode_text

_Word = Annotated[str, Meta(pattern=r"\A[^\x00]*\Z")]


class _File(Struct, kw_only=True):
    title: str
    body: str
    agent: _Word | tuple[_Word, ...]
    contract: _Word | dict[str, Any]
    workspace: _Word = "."
    reviewer: _Word | tuple[_Word, ...] | None = None
    production: bool = False
    approver: _Word = ""
    writable: tuple[_Word, ...] = ()
    timeout: Annotated[float, Meta(gt=0, le=7 * 86_400)] = 3600


def load_card(path: str | os.PathLike[str], *, yolo: bool = False) -> TaskCard:
    """Paths in the card start at its own folder."""
    try:
        return _card(_written(tomllib.loads(decode_text(Path(path).read_bytes()))), Path(path).parent, yolo)
    except OSError as error:
        raise SaysoError(f"cannot read {path}: {error.strerror}") from None
    except tomllib.TOMLDecodeError as error:
        raise SaysoError(f"{path} is not valid TOML: {error}") from None
    except (SaysoError, msgspec.ValidationError) as error:
        raise SaysoError(f"{path}: {str(error).replace('`$.', '`')}") from None


def _written(document: dict[str, Any]) -> _File:
    known = _File.__struct_fields__
    for key in document:
        if key in ("scope", "check", "rail", "confirm"):
            raise SaysoError(f"{key} belongs to the contract: write contract.{key}")
        if key not in known:
            raise SaysoError(f"unknown key {key!r}; the nearest is {get_close_matches(key.lower(), known, 1, 0)[0]!r}")
    return msgspec.convert(document, _File)


def _card(written: _File, folder: Path, yolo: bool) -> TaskCard:
    workspace, contract = _place(folder, written.workspace), _contract(written.contract, folder)
    if not Path(workspace).is_dir():
        raise SaysoError(f"the workspace {workspace} is not a folder")
    if not (written.title.strip() and written.body.strip()):
        raise SaysoError("neither the title nor the body may be blank")
    _require_approval(written, contract, yolo)
    agent = _command(written.agent, "agent")
    return TaskCard(
        title=written.title.strip(),
        body=written.body.strip(),
        workspace=workspace,
        contract=contract,
        agent=agent,
        reviewer=agent if written.reviewer is None else _command(written.reviewer, "reviewer"),
        production=written.production,
        approver="" if yolo else written.approver.strip(),
        writable=tuple(_place(folder, path) for path in written.writable),
        timeout=float(written.timeout),
    )


def _place(folder: Path, path: str) -> str:
    return os.path.realpath(folder / os.path.expanduser(path))  # noqa: PTH111


def _contract(given: str | dict[str, Any], folder: Path) -> Contract:
    contract = load_contract(_place(folder, given)) if isinstance(given, str) else parse_contract(given)
    if contract.scope.write is None:
        raise SaysoError('the contract must say where the agent may write, as in scope.write = ["src/**"]')
    return replace(contract, source=None)  # the card carries it from here on


def _command(given: str | tuple[str, ...], key: str) -> tuple[str, ...]:
    try:
        words = tuple(shlex.split(given)) if isinstance(given, str) else given
    except ValueError as error:
        raise SaysoError(f"cannot split the command of {key}: {error}") from None
    if not (words and words[0]):
        raise SaysoError(f'{key} must be a command, as in {key} = "claude -p"')
    return words


def _require_approval(written: _File, contract: Contract, yolo: bool) -> None:
    is_named = bool(written.approver.strip())
    if written.production and (yolo or not is_named):
        raise SaysoError("a production task needs a named approver, and --yolo cannot stand in for one")
    if not (is_named or yolo):
        raise SaysoError("name an approver in the card, or pass --yolo to approve whatever is planned")
    if (contract.confirm.shell or contract.confirm.overwrite) and not yolo:
        raise SaysoError("the contract asks for calls to be confirmed, but a worker has nobody to ask")

"""sayso's entries in the `hooks` table of a host's JSON settings."""

import json
import shlex
from typing import Any

from sayso.guard.events import Reply
from sayso.hosts import BACKGROUND_OPTION, PATIENT_OPTION
from sayso.hosts.base import PATIENT_TIMEOUT, Host, hook_group
from sayso.hosts.install.command import DID_NOT_START, runs_sayso, shell_line
from sayso.hosts.install.json_text import Document, Path
from sayso.hosts.install.receipts import Receipt

_HOOKS = "hooks"
_ENTRY = 3  # the length of an entry's path: "hooks", an event, and a position


def whole_file(host: Host, words: list[str], *, timeout: int | None = None) -> dict[str, Any]:
    """Settings that hold sayso's hooks and nothing else. `timeout` is in seconds, for every event."""
    hooks = {event: [entry] for event, entry in _entries(host, words, timeout).items()}
    return {**dict(host.required_settings), _HOOKS: hooks}


def failure_reply(host: Host) -> dict[str, Any]:
    """What the stop hook's line says if sayso does not start."""
    return host.write_reply(Reply(notice=DID_NOT_START))


def _parse(host: Host, text: str) -> Document:
    """Raises `ValueError` with the cause. A blank file holds no settings."""
    try:
        document = Document(text if text.strip() else "{}\n", comments=host.allows_comments)
    except json.JSONDecodeError as error:
        is_comment = not host.allows_comments and text[error.pos : error.pos + 2] in ("//", "/*")
        cause = "a comment, which this host does not allow" if is_comment else f"not valid JSON ({error.msg})"
        raise ValueError(f"line {error.lineno}, column {error.colno}: {cause}") from error
    if not isinstance(document.value, dict):
        raise ValueError("it does not hold a JSON object")
    if not isinstance(document.value.get(_HOOKS, {}), dict):
        raise ValueError(f'"{_HOOKS}" is not an object')
    return document


def commands(host: Host, text: str) -> dict[str, list[str]]:
    """sayso's shell lines, by event."""
    document = _parse(host, text)
    found: dict[str, list[str]] = {}
    for path in _ours(host, document):
        found.setdefault(str(path[1]), []).append(document.get(path)["command"])
    return found


def add(host: Host, text: str, words: list[str], receipt: Receipt, *, patient: bool = False) -> str:
    """The settings with sayso's hooks up to date. Notes in the receipt what was empty before."""
    document = _parse(host, text)
    wanted = {event: [entry] for event, entry in _entries(host, words).items()}
    if patient:
        wanted[host.events[-1].name] = _patient_entries(host, words)
    if not document.value:
        receipt.empty_file = text
    for key, value in host.required_settings:
        if key not in document.value:
            document.append((), value, key=key)
            receipt.added_keys.append(key)
    _ensure(document, (_HOOKS,), {}, receipt)
    keep: list[Path] = []
    for event, entries in wanted.items():
        _ensure(document, (_HOOKS, event), [], receipt)
        for entry in entries:
            keep.append(_put(host, document, event, entry, keep))
    _remove(document, [path for path in _ours(host, document) if path[:_ENTRY] not in keep], receipt)
    return document.text


def remove(host: Host, text: str, receipt: Receipt) -> str:
    document = _parse(host, text)
    ours = _ours(host, document)
    if not ours:
        return text
    _remove(document, ours, receipt)
    for key in receipt.added_keys:
        if key in document.value and not document.value.get(_HOOKS):  # hooks added since then need it
            document.remove((key,))
    before = receipt.empty_file
    if before is not None and "".join(document.text.split()) == ("".join(before.split()) or "{}"):
        return before
    return document.text


def _entries(host: Host, words: list[str], timeout: int | None = None) -> dict[str, dict[str, Any]]:
    """The one entry that each event should have. Only the end of a turn reports a sayso that does not start."""
    entries = {}
    for event in host.events:
        line = shell_line(words, on_failure=failure_reply(host) if event == host.events[-1] else None)
        entries[event.name] = host.hook_entry(event._replace(timeout=timeout or event.timeout), line)
    return entries


def _patient_entries(host: Host, words: list[str]) -> list[dict[str, Any]]:
    """The stop's entries with a second opinion. The one in the background has no fallback, since its exit 2 counts."""
    stop = host.events[-1]._replace(timeout=PATIENT_TIMEOUT)
    entries = [host.hook_entry(stop, shell_line([*words, PATIENT_OPTION], on_failure=failure_reply(host)))]
    if options := dict(host.background_options):
        line = shlex.join([*words, BACKGROUND_OPTION])
        entries.append(hook_group(stop, type="command", command=line, timeout=stop.timeout, **options))
    return entries


def _ours(host: Host, document: Document) -> list[Path]:
    """The path of each of sayso's hooks, in the order of the text. An entry is a hook, or a group of them."""
    found: list[Path] = []
    for event, entries in document.value.get(_HOOKS, {}).items():
        for number, entry in _tables(entries):
            grouped: list[tuple[Path, dict[str, Any]]] = [
                ((_HOOKS, place), hook) for place, hook in _tables(entry.get(_HOOKS))
            ]
            for inner, hook in grouped or [((), entry)]:
                if runs_sayso(hook.get("command"), host.name):
                    found.append((_HOOKS, event, number, *inner))
    return found


def _is_alone(document: Document, hook: Path) -> bool:
    """Whether the hook is all that its entry holds."""
    return len(hook) == _ENTRY or len(document.get(hook[:-1])) == 1


def _tables(items: object) -> list[tuple[int, dict[str, Any]]]:
    numbered = enumerate(items if isinstance(items, list) else [])
    return [(number, item) for number, item in numbered if isinstance(item, dict)]


def _ensure(document: Document, path: tuple[str, ...], empty: dict[str, Any] | list[Any], receipt: Receipt) -> None:
    if path[-1] not in document.get(path[:-1]):
        document.append(path[:-1], empty, key=path[-1])
    elif document.get(path) == empty:
        receipt.empty_containers[_label(path)] = document.spelling(path)
    elif not isinstance(document.get(path), type(empty)):
        raise ValueError(f'"{_label(path)}" is not a list')


def _put(host: Host, document: Document, event: str, entry: dict[str, Any], taken: list[Path]) -> Path:
    """Updates sayso's entry where it stands: Codex ties each approval to a position in the list."""
    for hook in _ours(host, document):
        if hook[1] == event and _is_alone(document, hook) and hook[:_ENTRY] not in taken:
            if document.get(hook[:_ENTRY]) != entry:
                document.replace(hook[:_ENTRY], entry)
            return hook[:_ENTRY]
    document.append((_HOOKS, event), entry)
    return (_HOOKS, event, len(document.get((_HOOKS, event))) - 1)


def _remove(document: Document, hooks: list[Path], receipt: Receipt) -> None:
    for path in reversed(hooks):
        document.remove(path[:_ENTRY] if _is_alone(document, path) else path)
        if _tidy(document, path[:2], receipt):
            _tidy(document, path[:1], receipt)


def _tidy(document: Document, path: Path, receipt: Receipt) -> bool:
    """Puts an emptied container back as it was found. True if that meant removing it."""
    if document.get(path) or document.spelling(path)[1:-1].strip():  # a comment is worth keeping too
        return False
    before = receipt.empty_containers.get(_label(path))
    if before is None:
        document.remove(path)
    elif not before[1:-1].strip():
        document.respell(path, before)
    return before is None


def _label(path: Path) -> str:
    return ".".join(map(str, path))

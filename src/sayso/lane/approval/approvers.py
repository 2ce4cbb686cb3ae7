"""Who can approve and how each is reached: `approvers.toml` in the private folder. See docs/lane.md."""

import tomllib
from collections.abc import Iterable
from difflib import get_close_matches
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from apprise import Apprise
from msgspec import Struct

from sayso.lane.approval.keys import private_folder
from sayso.lane.approval.proposals import ApprovalError
from sayso.text.decoding import decode_text

_KEYS = ("public_url", "approvers")


class Approvers(Struct, frozen=True):
    public_url: str = ""  # without a final slash
    channels: dict[str, tuple[str, ...]] = {}  # each approver's Apprise URLs

    def channels_of(self, name: str) -> tuple[str, ...]:
        if name not in self.channels:
            raise ApprovalError(f"approvers.toml has no approver {name!r}{_nearest(name, self.channels)}")
        return self.channels[name]


def approvers_file() -> Path:
    return private_folder() / "approvers.toml"


def load_approvers() -> Approvers:
    """Without the file there are no approvers. No error repeats a URL, since those hold passwords."""
    path = approvers_file()
    if not path.exists() and not path.is_symlink():
        return Approvers()
    try:
        return _parse(tomllib.loads(decode_text(path.read_bytes())))
    except OSError as error:
        raise ApprovalError(f"cannot read {path}: {error.strerror}") from None
    except (tomllib.TOMLDecodeError, ApprovalError) as error:
        raise ApprovalError(f"{path}: {error}") from None


def _parse(document: dict[str, object]) -> Approvers:
    for key in document:
        if key not in _KEYS:
            raise ApprovalError(f"unknown key {key!r}{_nearest(key, _KEYS)}")
    table = document.get("approvers", {})
    if not isinstance(table, dict):
        raise ApprovalError("approvers must be a table, as in [approvers]")
    if "public_url" in table:
        raise ApprovalError("public_url must stand above [approvers]")
    channels = {name: _channels(name, urls) for name, urls in table.items()}
    return Approvers(_public_url(document["public_url"]) if "public_url" in document else "", channels)


def _public_url(value: object) -> str:
    url = value.strip().rstrip("/") if isinstance(value, str) else ""
    try:
        parts = urlsplit(url)
        usable = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        usable = False
    if not usable or not url.isprintable() or set(url) & set(" ?#@"):
        raise ApprovalError("public_url must look like https://HOST[:PORT][/PATH]")
    return parts.geturl()


def _channels(name: str, value: object) -> tuple[str, ...]:
    if isinstance(value, dict):
        raise ApprovalError(f'approver {name!r} is a table: write NAME = "URL", with quotes around a name with a dot')
    urls: list[Any] = value if isinstance(value, list) else [value]
    if not urls or not all(isinstance(url, str) for url in urls):
        raise ApprovalError(f"approver {name!r} needs an Apprise URL, or a list of them")
    for number, url in enumerate(urls, 1):
        if not Apprise().add(url):
            raise ApprovalError(f"Apprise does not understand URL {number} of approver {name!r}")
    return tuple(urls)


def _nearest(word: str, known: Iterable[str]) -> str:
    return "".join(f"; the nearest is {match!r}" for match in get_close_matches(word, list(known), n=1, cutoff=0))

"""The server's secrets, and the public key with which a worker checks its signature. None is in the database."""

import hmac
import os
import secrets
import tempfile
from contextlib import suppress
from pathlib import Path

from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey, Ed25519PublicKey

from sayso import home
from sayso.lane.approval.proposals import ApprovalError, canonical

PUBLIC_KEY_VARIABLE = "SAYSO_APPROVAL_PUBLIC_KEY"

_KEY_BYTES = 32
_SIGNING_KEY = "signing-key"


def private_folder() -> Path:
    try:
        return Path(home.folder("approval"))
    except OSError as error:
        raise ApprovalError(f"cannot make {error.filename}: {error.strerror}") from None


class Signer:
    """Holds the private key, which is made on first use. Only `sayso serve` has one."""

    def __init__(self) -> None:
        self._seed = kept_secret(_SIGNING_KEY)
        self._key = Ed25519PrivateKey.from_private_bytes(self._seed)

    @property
    def public_key(self) -> str:
        return self._key.public_key().public_bytes_raw().hex()

    def sign(self, statement: str) -> str:
        return self._key.sign(statement.encode()).hex()

    def keyed_hash(self, purpose: str, *facts: object) -> str:
        """A hash that nobody can make without the private key."""
        key = hmac.digest(self._seed, purpose.encode(), "sha256")
        return hmac.digest(key, canonical(facts).encode(), "sha256").hex()


def trusted_key() -> str:
    """The public key in the environment, else that of a server with this home."""
    if given := os.environ.get(PUBLIC_KEY_VARIABLE):
        return _parse(given, PUBLIC_KEY_VARIABLE).hex()
    if not (private_folder() / _SIGNING_KEY).exists():
        raise ApprovalError(f"this worker has no public key: set {PUBLIC_KEY_VARIABLE} to the one `sayso serve` prints")
    return Signer().public_key


def is_signed(statement: str, signature: str, public_key: str) -> bool:
    key = Ed25519PublicKey.from_public_bytes(bytes.fromhex(public_key))
    try:
        key.verify(bytes.fromhex(signature), statement.encode())
    except (InvalidSignature, ValueError):
        return False
    return True


def kept_secret(name: str) -> bytes:
    """The random bytes in that file of the private folder, which is written if it is missing."""
    path = private_folder() / name
    try:
        if not path.exists():
            _create(path, secrets.token_hex(_KEY_BYTES))
        return _parse(path.read_text("ascii", "replace"), str(path))
    except OSError as error:
        raise ApprovalError(f"cannot use {path}: {error.strerror}") from None


def _create(path: Path, text: str) -> None:
    """Whole or not at all, for the owner only, and never over what another process has just made."""
    with tempfile.NamedTemporaryFile("w", dir=path.parent) as draft:
        print(text, file=draft, flush=True)
        os.fsync(draft.fileno())
        with suppress(FileExistsError):
            os.link(draft.name, path)


def _parse(text: str, source: str) -> bytes:
    with suppress(ValueError):
        if len(key := bytes.fromhex(text)) == _KEY_BYTES:
            return key
    raise ApprovalError(f"{source} must hold {2 * _KEY_BYTES} hexadecimal digits")

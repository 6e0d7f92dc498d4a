"""A node's lasting identity: the key that signs for it, and the certificate that invites pin."""

from __future__ import annotations

import base64
import datetime
import json
import secrets
from dataclasses import dataclass
from functools import cached_property
from hashlib import sha256
from pathlib import Path

from briscola_node.files import read_whole, unreadable, write_whole
from briscola_node.refusal import Code, Refusal
from briscola_node.signing import Signer
from briscola_node.store.home import has_been_used, set_aside

FILE = "identity.json"
FORMAT = 1
# Every certificate bears this name. What tells nodes apart is the certificate's hash.
TLS_NAME = "briscola"


@dataclass(frozen=True, repr=False)
class Identity:
    """Who a home's player is. The signing key follows from `seed`."""

    seed: bytes
    tls_key: str  # PEM, as is the certificate.
    certificate: str

    @cached_property
    def signer(self) -> Signer:
        return Signer(self.seed)

    @cached_property
    def certificate_hash(self) -> bytes:
        return sha256(base64.b64decode("".join(self.certificate.strip().splitlines()[1:-1]))).digest()

    def serialized(self) -> bytes:
        fields = {"seed": self.seed.hex(), "tls_key": self.tls_key, "certificate": self.certificate}
        return json.dumps({"version": FORMAT, **fields, "checksum": self._checksum}, indent=2).encode() + b"\n"

    def wrote(self, damaged: bytes) -> bool:
        """Whether a file that no longer parses was this identity's. Either of these two fields is enough to tell."""
        return self.seed.hex().encode() in damaged or self._checksum.encode() in damaged

    @property
    def _checksum(self) -> str:
        # Any 32 bytes are a seed, so without this a flipped bit would silently be another player.
        return sha256(self.seed + self.tls_key.encode() + self.certificate.encode()).hexdigest()[:16]


def parse_identity(data: bytes, path: Path) -> Identity:
    try:
        stored = json.loads(data)
        if stored["version"] > FORMAT:
            raise Refusal("{path} was written by a newer Briscola. Update this one.", Code.NEEDS_UPDATE, path=path)
        identity = Identity(bytes.fromhex(stored["seed"]), stored["tls_key"], stored["certificate"])
        if identity._checksum == stored["checksum"]:
            return identity
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        pass
    raise Refusal(
        "The identity {path} is damaged. Restore it, or move it away to start as a new player.", Code.DAMAGED, path=path
    )


def load_identity(home: Path) -> Identity | None:
    try:
        return parse_identity(read_whole(home / FILE), home / FILE)
    except (FileNotFoundError, NotADirectoryError):
        return None
    except OSError as error:
        raise unreadable(home / FILE, error) from None


def ensure_identity(home: Path) -> Identity:
    """Call it while holding the home. A new identity starts clean: the matches of a lost one are set aside."""
    identity = load_identity(home)
    if identity is None:
        if has_been_used(home):
            set_aside(home)
        identity = _new_identity()
        write_whole(home / FILE, identity.serialized())
    return identity


def _new_identity() -> Identity:
    from cryptography import x509
    from cryptography.hazmat.primitives import hashes, serialization
    from cryptography.hazmat.primitives.asymmetric import ec

    # gRPC cannot use Ed25519 certificates. The dates are wide because players' clocks disagree.
    key = ec.generate_private_key(ec.SECP256R1())
    name = x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, TLS_NAME)])
    certificate = (
        x509.CertificateBuilder(name, name, key.public_key(), x509.random_serial_number())
        .not_valid_before(datetime.datetime(1970, 1, 1))
        .not_valid_after(datetime.datetime(9999, 12, 31))
        .add_extension(x509.SubjectAlternativeName([x509.DNSName(TLS_NAME)]), critical=False)
        .sign(key, hashes.SHA256())
    )
    pem = serialization.Encoding.PEM
    private = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    return Identity(secrets.token_bytes(32), private.decode(), certificate.public_bytes(pem).decode())

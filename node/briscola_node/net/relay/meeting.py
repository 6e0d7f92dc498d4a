"""How two nodes of one table find each other at a relay, and what they say before TLS begins.

The node that is called sends its certificate, which gRPC must have before it connects. The caller answers with that
message's nonce, to show that it holds the invite. Both messages are sealed with a key from the table's secret, so the
relay can neither recognize a node by its certificate nor call one by itself. Trust still rests on the pin alone.
"""

from __future__ import annotations

import asyncio
import hmac
from hashlib import sha256

from nacl.exceptions import CryptoError
from nacl.secret import SecretBox

from briscola_node.net.invite import PIN_SIZE, TAG_SIZE, Invite
from briscola_node.net.relay.stream import Stream

GREETING_S = 3.0
_FAILURES = (OSError, EOFError, CryptoError)  # A time-out is an OSError.


class Meeting:
    """The place at a relay where the invite's node waits for the invite's table."""

    def __init__(self, invite: Invite) -> None:
        self._pin = invite.pin
        # Only as much of each as an invite's word holds, so that a newcomer and a member come to the same place.
        place = invite.tag[:TAG_SIZE] + invite.pin[:PIN_SIZE]
        self.token = hmac.digest(invite.secret, b"briscola relay token" + place, "sha256").hex()
        self._box = SecretBox(hmac.digest(invite.secret, b"briscola relay greeting" + place, "sha256"))

    async def greet_caller(self, stream: Stream, certificate: bytes) -> bool:
        """Whether the caller holds the invite."""
        try:
            nonce = self._send(stream, certificate)
            return (await self._receive(stream))[1] == nonce
        except _FAILURES:
            return False

    async def greet_called(self, stream: Stream) -> bytes | None:
        """The node's certificate, if it is the pinned one."""
        try:
            nonce, certificate = await self._receive(stream)
        except _FAILURES:
            return None
        if not sha256(certificate).digest().startswith(self._pin):
            return None
        self._send(stream, nonce)
        return certificate

    def _send(self, stream: Stream, message: bytes) -> bytes:
        """Gives the nonce."""
        sealed = self._box.encrypt(message)
        stream.writer.write(len(sealed).to_bytes(2, "big") + sealed)
        return sealed.nonce

    async def _receive(self, stream: Stream) -> tuple[bytes, bytes]:
        """The nonce and the message."""
        async with asyncio.timeout(GREETING_S):
            sealed = await stream.reader.readexactly(int.from_bytes(await stream.reader.readexactly(2), "big"))
        return sealed[: SecretBox.NONCE_SIZE], self._box.decrypt(sealed)

"""The answering end of the Table service, up to the point at which a caller has proved who it is."""

import secrets

from briscola.v1.table_pb2 import Challenge, Hello, LinkRequest, LinkResponse
from briscola_node import limits, versions
from briscola_node.net.link import Context
from briscola_node.net.unproven import Unproven
from briscola_node.refusal import Code, Refusal
from briscola_node.signing import parse, verifies
from briscola_node.store.identity import Identity


class Greeter:
    """Challenges each caller, and limits how many can wait unproven at once."""

    def __init__(self, identity: Identity) -> None:
        self._identity = identity
        self._signature = identity.signer.signature("server", identity.certificate_hash)
        self.unproven = Unproven()

    async def greet(self, context: Context) -> Hello:
        """The caller's Hello, whose key it has proved to hold. Raises Refusal."""
        challenge = Challenge(protocol_version=versions.LINK_VERSION, nonce=secrets.token_bytes(32))
        challenge.key, challenge.signature = self._identity.signer.key, self._signature
        async with self.unproven.limited(context):
            await context.write(LinkResponse(challenge=challenge).SerializeToString())
            data: object = await context.read()
        request = parse(LinkRequest, data, limits.NOTE_BYTES) if isinstance(data, bytes) else None
        if request is None or not request.HasField("hello"):
            raise Refusal("A message was malformed.", Code.BAD_MESSAGE)
        hello = request.hello
        if hello.protocol_version != versions.LINK_VERSION:
            raise versions.other_link_version(hello.protocol_version)
        if not verifies(hello.key, "caller", self._identity.certificate_hash + challenge.nonce, hello.signature):
            raise Refusal("The caller's signature is wrong.", Code.BAD_MESSAGE)
        return hello

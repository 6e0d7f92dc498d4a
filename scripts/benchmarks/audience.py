"""Watchers that read every message and run no engine: on a LAN, theirs run on other machines' cores.

python audience.py INVITE COUNT
"""

import asyncio
import secrets
import sys

from briscola.v1.table_pb2 import Envelope, Hello
from briscola_node.net.dial import dial
from briscola_node.net.invite import read_invite
from briscola_node.signing import Signer


async def watch(invite: str, count: int) -> None:
    signer = Signer(secrets.token_bytes(32))
    links = [(await dial(read_invite(invite), Hello.PURPOSE_WATCH, signer)).link for _ in range(count)]
    running = [asyncio.create_task(link.run(lambda link, envelope: None, lambda link: None)) for link in links]
    print(flush=True)
    while not (await asyncio.wait(running, timeout=2.5, return_when=asyncio.FIRST_COMPLETED))[0]:
        for link in links:
            link.send(Envelope())


if __name__ == "__main__":
    asyncio.run(watch(sys.argv[1], int(sys.argv[2])))

"""Watchers that read every message and run no engine: on a LAN, theirs run on other machines' cores.

python audience.py INVITE MATCH_ID COUNT
"""

import asyncio
import secrets
import sys
from dataclasses import replace

from briscola.v1.table_pb2 import Envelope
from briscola_node.net.dial import Dialler
from briscola_node.net.finder import Finder
from briscola_node.net.invite import read_invite
from briscola_node.signing import Signer


async def watch(invite: str, match_id: str, count: int) -> None:
    way = replace(read_invite(invite), match_id=bytes.fromhex(match_id))
    diallers = [Dialler(Signer(secrets.token_bytes(32)), Finder(enabled=False)) for _ in range(count)]
    links = [(await dialler.dial(way)).link for dialler in diallers]
    running = [asyncio.create_task(link.run(lambda link, envelope: None, lambda link: None)) for link in links]
    print(flush=True)
    while not (await asyncio.wait(running, timeout=2.5, return_when=asyncio.FIRST_COMPLETED))[0]:
        for link in links:
            link.send(Envelope())


if __name__ == "__main__":
    asyncio.run(watch(sys.argv[1], sys.argv[2], int(sys.argv[3])))

"""Keeps a link to every member, dialled by whichever end can. A node that takes no calls still plays."""

from __future__ import annotations

import asyncio
import contextlib

from briscola.v1.table_pb2 import Hello
from briscola_node.net.dial import dial
from briscola_node.net.invite import Invite
from briscola_node.net.session import Session
from briscola_node.refusal import Refusal

DEAL_S = 0.1
FIRST_RETRY_S, LAST_RETRY_S = 0.05, 1.0
# A member that stays lost is looked for on the LAN, in case both ends have moved.
SEARCH_EVERY = 5


async def keep_linked(session: Session, member: int, hint: str) -> None:
    """`hint` is an address that the user gave for one of the members."""
    assert session.match
    driver, failures = session.match, 0
    key, me = driver.terms.member_keys[member], driver.table.me or 0
    if to_creator := session.links.get(driver.terms.member_keys[0]):
        # The first deal gets the cores, unless the creator dies. Then the later member of each pair dials first,
        # which mostly spares them a second link.
        with contextlib.suppress(TimeoutError):
            await asyncio.wait_for(to_creator[-1].closed(), DEAL_S if me > member else 3 * DEAL_S)
    while not driver.parted.is_set():
        if key in session.links:
            failures = 0
            await session.links[key][-1].closed()
        else:
            extra = [hint] if hint else []
            if failures % SEARCH_EVERY == SEARCH_EVERY - 1:
                extra += await session.node.finder.addresses_of(session.table_id)
            failures += 1
            await _call(session, key, Hello.PURPOSE_RETURN, extra)
        if key not in session.links:
            await asyncio.sleep(min(LAST_RETRY_S, FIRST_RETRY_S * 2 ** min(failures, 8)))


async def keep_watching(session: Session) -> None:
    """A watcher needs one member, and any will do."""
    assert session.match
    while not session.ended:
        for key in session.match.terms.member_keys:
            while session.links:
                await next(iter(session.links.values()))[-1].closed()
                await asyncio.sleep(FIRST_RETRY_S)
            if not session.ended:
                await _call(session, key, Hello.PURPOSE_WATCH, [])
        await asyncio.sleep(FIRST_RETRY_S if session.links else LAST_RETRY_S)


async def _call(session: Session, key: bytes, purpose: Hello.Purpose.ValueType, extra: list[str]) -> None:
    if key not in session.gossip.whereabouts:
        return
    where = session.gossip.whereabouts[key][0]
    invite = Invite((*extra, *where.addresses), where.certificate_hash, session.table_id, session.secret)
    with contextlib.suppress(Refusal):
        link = (await dial(invite, purpose, session.node.signer)).link
        if link.peer != key:
            link.close()
        session.node.spawn(session.carry(link))
        await asyncio.sleep(0)  # Lets the session take the link up.

import asyncio

import pytest

from briscola_client.text.language import speaking
from tests.client.plain.user import User


@pytest.fixture
async def sit():
    users = []
    with speaking("en"):
        yield lambda seat: users.append(User(seat)) or users[-1]
    for user in users:
        user.sitting.cancel()
    await asyncio.gather(*(user.sitting for user in users), return_exceptions=True)

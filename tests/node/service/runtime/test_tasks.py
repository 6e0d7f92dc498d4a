import asyncio
import contextlib

from briscola_node.service.runtime.tasks import Tasks


async def test_finishing_ends_a_task_that_missed_its_cancellation_and_one_that_it_spawned():
    tasks, spawned = Tasks(), []

    async def deaf_once():
        with contextlib.suppress(asyncio.CancelledError):
            await asyncio.Event().wait()
        spawned.append(tasks.spawn(asyncio.Event().wait()))
        await asyncio.Event().wait()

    task = tasks.spawn(deaf_once())
    await asyncio.sleep(0)
    tasks.cancel()
    await tasks.finish(0.01)

    assert task.cancelled() and spawned[0].cancelled()

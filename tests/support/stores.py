"""Filling a store quickly, through the write pipeline."""

import asyncio

from postil_core.context import Context
from postil_core.store.home import Home
from postil_core.store.store import Store
from postil_core.writing.drafts import draft
from postil_core.writing.pipeline import save_all
from postil_core.writing.policy import Policy


def fill(postil, texts, **fields):
    async def save():
        context = Context(Store(Home(postil.home)), postil.cwd)
        try:
            scope = await context.write_scope()
            async with context.write() as writer:
                drafts = [draft(text, scope, "agent", **fields) for text in texts]
                return await save_all(writer, drafts, Policy(keep_similar=True))
        finally:
            await context.store.close()

    assert {result.status for result in asyncio.run(save())} == {"saved"}

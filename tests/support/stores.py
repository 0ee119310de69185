"""Filling a store quickly, with no search for duplicates."""

import asyncio

from postil_core.api.table import hooks
from postil_core.base.home import Home
from postil_core.engine.context import Context
from postil_core.engine.writing.drafts import draft
from postil_core.engine.writing.writer import writing
from postil_core.model.admit import admit
from postil_core.model.policy import Policy
from postil_core.store.store import Store


def fill(postil, texts, **fields):
    async def save():
        context = Context(Store(Home(postil.home)), hooks, postil.cwd)
        try:
            scope = await context.write_scope()
            async with writing(context) as writer:
                drafts = [admit(draft(text, scope, "agent", **fields), Policy()) for text in texts]
                await writer.create(await writer.named(drafts))
        finally:
            await context.store.aclose()

    asyncio.run(save())

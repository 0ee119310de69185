"""The memories that bear on one task."""

from postil_core.context import Context
from postil_core.memories.memory import Memory
from postil_core.recall.finding import find
from postil_core.store.db import Db
from postil_core.store.memories import Filter

_MATCHES = 8


async def focus(context: Context, db: Db, task: str) -> list[Memory]:
    found = await find(
        context, db, task, Filter(await context.scopes(), with_secrets=False), _MATCHES, topics=False
    )
    return [hit.memory for hit in found.hits if not hit.memory.is_work_record][:_MATCHES]

"""Counting what a store holds."""

from pydantic import Field

from postil_core.base.files import stat_of
from postil_core.base.json_models import Model, Request
from postil_core.engine.context import Context
from postil_core.store import health, memories
from postil_core.store.memories import Filter


class Stats(Model):
    memories: int = Field(description="The active ones, in the whole store.")
    pinned: int
    retired: int = Field(description="Expired ones too.")
    purged: int
    revisions: int
    by_scope: dict[str, int]
    by_type: dict[str, int]
    by_source: dict[str, int]
    size_bytes: int


async def stats(context: Context, request: Request) -> Stats:
    db = await context.read(all_projects=True)
    files = (stat_of(file) for file in context.home.root.rglob("*") if file.is_file())
    return Stats(
        memories=await memories.count(db, Filter()),
        pinned=await memories.count(db, Filter(pinned=True)),
        retired=await memories.count(db, Filter(life="ended")),
        purged=await health.row_count(db, "tombstones"),
        revisions=await health.row_count(db, "revisions"),
        by_scope=await health.active_by(db, "scope"),
        by_type=await health.active_by(db, "type"),
        by_source=await health.active_by(db, "source"),
        size_bytes=sum(file.st_size for file in files if file),
    )

"""Rebuilding what is derived. A feature joins in through a hook."""

from postil_core.base.json_models import Model, Request
from postil_core.engine.context import Context
from postil_core.engine.writing.writer import writing
from postil_core.store import health
from postil_core.store.search.index import SearchIndex


class ReindexResult(Model):
    indexed: int


async def reindex(context: Context, request: Request) -> ReindexResult:
    if not context.store.exists() and not context.home.memory_dir("global").parent.exists():
        await context.read()  # Reports a lost database, and otherwise makes no store just to index it.
        return ReindexResult(indexed=0)
    context.progress("Rebuilding the graph", None, None)
    async with writing(context) as writer:
        await health.rebuild_links(writer.db)
    context.progress("Rebuilding the search index", None, None)
    indexed = await context.store.singleton(SearchIndex).rebuild()
    for rebuild in context.hooks("rebuild"):
        await rebuild(context)
    return ReindexResult(indexed=indexed)

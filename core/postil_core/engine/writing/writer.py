"""One write: take the lock, store edits of MEMORY.md, run a transaction, then update what is derived."""

import logging
from collections.abc import AsyncIterator, Awaitable, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass, field

from postil_core.base import clock
from postil_core.base.errors import explain
from postil_core.engine.context import Context
from postil_core.engine.memory_md.folder import version_of
from postil_core.engine.naming import present_name, with_names
from postil_core.engine.projects import identify
from postil_core.engine.writing.store_edits import store_edits
from postil_core.model.memory import Memory, new_id
from postil_core.model.revision import revision_of
from postil_core.model.write_result import WriteResult, WriteWarning
from postil_core.store import backups, memories, memory_md_state, revisions
from postil_core.store.db import Db
from postil_core.store.search.index import SearchIndex

log = logging.getLogger(__name__)


@dataclass
class Writer:
    context: Context
    db: Db
    warnings: list[WriteWarning] = field(default_factory=list)
    """What failed after the commit. Read it once the `async with` has ended."""
    _published: set[str] = field(default_factory=set)

    async def named(self, drafts: Sequence[Memory]) -> list[Memory]:
        return await with_names(self.db, drafts)

    async def create(self, memories: Sequence[Memory]) -> None:
        """Store memories that have passed the pipeline."""
        await revisions.append(self.db, [revision_of(memory, [], self.context.actor) for memory in memories])
        self._published.update(memory.scope for memory in memories)

    async def revise(self, before: Memory, after: Memory) -> Memory:
        """Store a change that has passed the pipeline."""
        revised = after.model_copy(update={"rev": new_id(), "updated": clock.stamp()})
        if before.local_only and not after.local_only:
            # Its name goes out with it, and may tell of a wording that stays here.
            history = await revisions.history(self.db, [before.id])
            revised.name = present_name(revised, [each.snapshot for each in history])
        await revisions.append(self.db, [revision_of(revised, [before.rev], self.context.actor)])
        if after.local_only and not before.local_only:
            # They are its earlier wordings, and being retired they take no `update` of their own.
            for earlier in await memories.superseded_by(self.db, [before.id]):
                if not earlier.local_only:
                    await self.revise(earlier, earlier.model_copy(update={"local_only": True}))
        return revised

    async def supersede(self, before: Memory, after: Memory, successor: Memory) -> None:
        await self.create([successor])
        await self.revise(before, after)

    async def is_at(self, memory: Memory, rev: str) -> bool:
        return memory.is_same_text(rev)

    def with_warnings(self, result: WriteResult) -> WriteResult:
        return result.model_copy(update={"warnings": [*result.warnings, *self.warnings]})

    def publish(self, scope: str) -> None:
        """Have this scope's MEMORY.md written, even if nothing in it is pinned."""
        self._published.add(scope)


@asynccontextmanager
async def writing(context: Context) -> AsyncIterator[Writer]:
    """One transaction under the write lock. Do slow work before it: other processes are waiting."""
    context.store.require_writable()
    project = await context.project() if context.has_project else None
    async with context.store.writer() as db:
        writer = Writer(context, db)
        if project and project.news:
            async with db.transaction():
                await identify.record(db, project)
        settled = [scope for scope in await context.scopes() if version_of(context.home.memory_dir(scope))]
        for scope in settled:
            await _follow(None, "summary", store_edits(context, db, scope))
        async with db.transaction():
            yield writer
        await _follow(writer, "summary", identify.move_topic_files(db))
        for scope in {*await memory_md_state.behind(db), *(writer._published - set(settled))}:
            await _follow(writer, "summary", store_edits(context, db, scope))
        if backups.is_due(context.home):
            await _follow(writer, "backup", backups.take(db, "daily"))
    await _follow(writer, "index", context.store.singleton(SearchIndex).follow())
    for after_write in context.hooks("after_write"):
        await _follow(writer, "index", after_write(context))


async def _follow(writer: Writer | None, what: str, step: Awaitable[None]) -> None:
    """The save stands whatever happens to what follows it, and the next use catches up."""
    try:
        await step
    except Exception as error:
        cause = explain(error)
        log.info("The %s was not brought up to date: %s", what, cause)
        if writer:
            message = f"Saved, but the {what} is behind, and will catch up on next use. {cause}"
            warning = WriteWarning(
                code=f"{what}_stale_after_write", message=message, durable_write_committed=True
            )
            writer.warnings.append(warning)

"""A work tree's facts for a read, such as a focused prime: up to date if possible, and never an error."""

import asyncio
import os
from contextlib import suppress

from postil_core.base.errors import PostilError
from postil_core.base.workers import run_in_worker
from postil_core.engine.context import Context
from postil_core.features.repo_index.index import WAITING, IndexJob, index_dir, load_index, work_tree_state
from postil_core.store.repo_facts import FactsFile

# Of CPU time. A large repository is indexed over several reads, and none of them waits for all of it.
_PARSING_S = 3.0


async def current_facts(context: Context) -> FactsFile:
    project, store = await context.project(), context.home.root.resolve()
    folder = index_dir(context.home, project)
    facts = FactsFile(folder)
    if context.store.exists() and project.tree.git_dir and os.access(store, os.W_OK):
        with suppress(PostilError, OSError):
            state, index = await asyncio.to_thread(work_tree_state, project.root, store), load_index(folder)
            if not (index and index.complete and index.work_tree_state == state and facts.path.exists()):
                budget = context.settings.llm.max_input_bytes
                job = IndexJob(
                    project.root, folder, store, "refresh", index.since if index else None, budget, _PARSING_S
                )
                await run_in_worker(_refresh, job)
    return facts


def _refresh(job: IndexJob) -> None:
    from postil_core.features.repo_index.build import update_index

    update_index(job, _never_wait)


def _never_wait(message: str, done: int | None, total: int | None) -> None:
    """Whoever holds the lock is making the same index, and may take minutes over it."""
    if message == WAITING:
        raise PostilError("store_busy", message)

"""Starting the process that makes vectors, which nobody waits for."""

from contextlib import suppress

from postil_core.base.children import Child
from postil_core.base.errors import PostilError
from postil_core.base.locks import locked
from postil_core.base.workers import start_detached
from postil_core.engine.context import Context
from postil_core.features.recall.semantic.location import find_model
from postil_core.store import changelog
from postil_core.store.changelog import START
from postil_core.store.store import Store
from postil_core.store.vectors import VectorFile

# Loading the model costs as much as encoding a hundred notes, so a query encodes this many for itself.
TAIL = 32


class Embedder:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._process: Child | None = None

    async def start_if_behind(self) -> None:
        store = self._store
        if (files := find_model(store)) is None or (self._process and self._process.poll() is None):
            return
        position = VectorFile(store.home, files.version).position() or START
        if await changelog.count_since(await store.reader(), position) in range(TAIL):
            return
        with suppress(PostilError, OSError):
            async with locked(store.home, "vectors", wait_s=0):
                pass  # Nobody is at it, and the folder can be written.
            job = "postil_core.features.recall.semantic.embedding:catch_up_once"
            self._process = start_detached(job, store.home, folder=store.home.root)


async def after_write(context: Context) -> None:
    await context.store.singleton(Embedder).start_if_behind()

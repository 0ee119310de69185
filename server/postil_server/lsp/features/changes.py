"""Telling the editor when any process has changed the store, and storing what is typed into MEMORY.md."""

import asyncio
import logging
import math
import time
from pathlib import Path

from postil_core.base.errors import explain
from postil_core.base.home import GLOBAL
from postil_core.engine.change_watch import ChangeWatch
from postil_core.engine.context import Context
from postil_core.engine.in_place.view import WorkTrees
from postil_core.engine.memory_md.folder import seconds_since_saved
from postil_core.engine.memory_md.pending import has_unstored_edits
from postil_core.store import changelog
from postil_core.store.changelog import Position
from postil_server.lsp.open_documents import Document
from postil_server.lsp.server import Sidecar

log = logging.getLogger(__name__)

_POLL_S = 0.25
_FIND_PROJECTS_S = 5.0
# Storing an edit writes the file, and an editor complains if that happens under somebody's hands.
# Reads see the edit meanwhile, so waiting costs nothing. Of another editor, only its saves can be seen.
_TYPING_PAUSE_S = 60.0
_SAVING_PAUSE_S = 3.0


def register(server: Sidecar) -> None:
    follower = _Follower(server)
    server.on("started")(follower.run)
    server.on("folders_changed")(follower.forget_projects)
    server.on("changed")(follower.note_typing)
    server.on("closed")(follower.note_closing)


class _Follower:
    def __init__(self, server: Sidecar) -> None:
        self._server = server
        self._folders: dict[str, Path | None] = {}
        self._found_at = 0.0
        self._typed_at = -math.inf
        self._unsettled: set[str] = set()
        self._positions: list[Position] = []
        self._complaint = ""

    async def run(self) -> None:
        while True:
            try:
                await self._look()
            except Exception as error:
                complaint = explain(error).message
                if complaint != self._complaint:
                    log.warning("%s", complaint)
                self._complaint = complaint
            await asyncio.sleep(_POLL_S)

    async def forget_projects(self) -> None:
        self._found_at = 0.0

    async def note_typing(self, document: Document) -> None:
        if document.path and document.path.name == "MEMORY.md":
            self._typed_at = time.monotonic()

    async def note_closing(self, document: Document) -> None:
        if document.path and document.path.name == "MEMORY.md":
            self._typed_at = -math.inf

    async def _look(self) -> None:
        server, watch = self._server, self._server.store.singleton(ChangeWatch)
        if not self._found_at or time.monotonic() - self._found_at > _FIND_PROJECTS_S:
            await self._find_projects()
        changed = await watch.changed_scopes(list(self._folders))
        if await self._have_files_changed():
            server.protocol.notify("memory/didChange", {"scopes": ["project"]})
            server.emit("store_changed")
        if changed:
            scopes = sorted({"global" if scope == GLOBAL else "project" for scope in changed})
            server.protocol.notify("memory/didChange", {"scopes": scopes})
            server.emit("store_changed")
            self._unsettled |= changed
        elif self._unsettled and time.monotonic() - self._typed_at > _TYPING_PAUSE_S:
            for scope in sorted(self._unsettled):
                if seconds_since_saved(server.store.home.memory_dir(scope)) > _SAVING_PAUSE_S:
                    self._unsettled.remove(scope)
                    await self._settle(scope)

    async def _have_files_changed(self) -> bool:
        """Those that are read in place, whichever request was the first to read them again."""
        layers = [
            each for tree in self._server.store.singleton(WorkTrees).open.values() for each in tree.layers
        ]
        for layer in layers:
            await layer.refresh("idle")
        before, self._positions = (
            self._positions,
            [await changelog.latest(each.db) for each in layers if each.db],
        )
        return before != self._positions

    async def _find_projects(self) -> None:
        self._found_at = time.monotonic()
        contexts = [self._context(folder) for folder in self._server.folders] or [self._context(None)]
        folders = {scope: context.folder for context in contexts for scope in await context.scopes()}
        self._unsettled |= folders.keys() - self._folders.keys()
        self._folders = folders

    async def _settle(self, scope: str) -> None:
        context = self._context(self._folders.get(scope))
        if not context.store.read_only and await has_unstored_edits(await context.store.reader(), scope):
            # Here, since it brings the search index, which hover does not need.
            from postil_core.engine.writing.writer import writing

            async with writing(context) as writer:
                writer.publish(scope)

    def _context(self, folder: Path | None) -> Context:
        return self._server.launch.context(self._server.store, folder, actor="person")

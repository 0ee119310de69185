"""On a read: laying the edits in MEMORY.md that are not stored yet over the record."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from postil_core.engine.memory_md import folder
from postil_core.model.memory import Memory
from postil_core.store import changelog, memory_md_state, overlay
from postil_core.store.changelog import Position
from postil_core.store.db import Db
from postil_core.store.store import Store


@dataclass(frozen=True)
class _Looked:
    version: folder.FolderVersion
    position: Position
    edits: list[Memory]


async def has_unstored_edits(db: Db, scope: str) -> bool:
    """Whether there is, or should be, a MEMORY.md that differs from the record."""
    path, state = db.home.memory_dir(scope), await memory_md_state.state(db, scope)
    data = folder.read_memory_md(path).data
    if not data and state == memory_md_state.NEVER_WRITTEN:
        return False
    return state.digest != folder.digest_of(data, folder.version_of(path))


class PendingEdits:
    def __init__(self, store: Store) -> None:
        self._home = store.home
        self._db: Db | None = None
        self._folders: dict[str, Path] = {}
        self._looked: dict[str, _Looked] = {}
        self._lock = asyncio.Lock()

    def edits(self, db: Db) -> list[Memory]:
        """What is laid over this connection."""
        return (
            [edit for looked in self._looked.values() for edit in looked.edits]
            if db.layers[0] is self._db
            else []
        )

    async def overlay(self, db: Db, scopes: Sequence[str]) -> None:
        async with self._lock:
            if db is not self._db:
                self._db, self._looked = db, {}
            with_edits = [scope for scope, looked in self._looked.items() if looked.edits]
            stale = [scope for scope in {*scopes, *with_edits} if await self._is_stale(db, scope)]
            if stale:
                # A cancelled hover must not leave the views half made.
                await asyncio.shield(self._look_again(db, stale, bool(with_edits)))

    async def _look_again(self, db: Db, scopes: list[str], overlaid: bool) -> None:
        if overlaid:
            await overlay.show(db, [])
        for scope in scopes:
            self._looked[scope] = await self._look(db, scope)
        if edits := self.edits(db):
            await overlay.show(db, edits)

    async def _is_stale(self, db: Db, scope: str) -> bool:
        looked = self._looked.get(scope)
        if looked is None or looked.version != folder.version_of(self._folders[scope]):
            return True
        return bool(looked.edits) and looked.position != await changelog.latest(db)

    async def _look(self, db: Db, scope: str) -> _Looked:
        path = self._folders[scope] = self._home.memory_dir(scope)
        position, version = await changelog.latest(db), folder.version_of(path)
        file = folder.read_memory_md(path)
        edits = []
        if file.data and (await memory_md_state.state(db, scope)).digest != folder.digest_of(
            file.data, version
        ):
            from postil_core.engine.memory_md.reconcile import reconcile

            edits = (await reconcile(db, scope, file.text)).merge.changes
        return _Looked(version, position, edits)

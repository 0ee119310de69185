"""Keeping the index up with the changelog, and covering the tail that it has not reached."""

import asyncio
import logging
import shutil
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Protocol, TypeVar
from weakref import WeakKeyDictionary

from postil_core.base.errors import PostilError
from postil_core.base.files import make_private_dir, stamp_of, write_atomically
from postil_core.base.home import Home
from postil_core.base.locks import WAIT_S, locked
from postil_core.model.memory import new_id
from postil_core.store import changelog, memories
from postil_core.store.changelog import START, Position
from postil_core.store.db import Db
from postil_core.store.search.entries import LooseEntries, entry_of
from postil_core.store.search.tantivy_index import DamagedIndexError, TantivyIndex, TantivyWriter, open_index
from postil_core.store.search.view import IndexView

log = logging.getLogger(__name__)

# A commit costs about as much as reading this many changes from SQLite twenty times over.
_BATCH = 32
# Past this a reader mends the index rather than cover the tail.
_LONGEST_TAIL = 2000
_PAGE = 1000

Found = TypeVar("Found")


class Indexed(Protocol):
    """A store, or what was read in place from a work tree."""

    home: Home

    def exists(self) -> bool: ...

    async def reader(self) -> Db: ...


@dataclass
class _Tail:
    start: Position
    reached: Position
    loose: LooseEntries = field(default_factory=LooseEntries)
    changed: set[str] = field(default_factory=set)


class SearchIndex:
    """The files are in `index/<generation>/`, and `index/current` names it, so a rebuild replaces them at once."""

    def __init__(self, store: Indexed) -> None:
        self._store = store
        self._pointer = store.home.index / "current"
        self._opened: tuple[object, TantivyIndex | None] = (None, None)
        # One for each connection: a writer's tail has changes that are not committed yet.
        self._tails: WeakKeyDictionary[Db, _Tail] = WeakKeyDictionary()
        self._lock = asyncio.Lock()

    async def search(
        self,
        db: Db,
        look: Callable[[IndexView], Found],
        recent: IndexView | None = None,
        beside: Sequence[tuple["SearchIndex", Db]] = (),
    ) -> Found:
        """Look at everything that these connections have stored. Damage that shows only now is mended on the way."""
        parts = [(self, db.layers[0]), *beside]
        for index, _ in beside:
            # No writer follows a pull, so the index does that here.
            if index._store.exists():
                with suppress(OSError, PostilError, DamagedIndexError):
                    await index.follow()
        try:
            return look(recent or IndexView.joined([await index._view(db) for index, db in parts]))
        except DamagedIndexError as error:
            log.info("The index is damaged: %s", error)
            for index, _ in parts:
                index._opened = (index._opened[0], None)
            return look(IndexView.joined([await index._view(db) for index, db in parts]))

    async def follow(self) -> None:
        """After a write: index the changes once there are enough of them."""
        if await self.lag() not in range(_BATCH):
            try:
                await self._catch_up(wait_s=0)
            except PostilError as error:
                if error.code != "store_busy":
                    raise

    async def lag(self) -> int | None:
        """How many changes the index is behind; None if it is missing, damaged, or from another history."""
        db, on_disk = await self._store.reader(), self._on_disk()
        return await changelog.count_since(db, on_disk.position) if on_disk else None

    async def rebuild(self) -> int:
        """Make it anew, and return how many memories it holds."""
        async with locked(self._store.home, "index"):
            await self._build(await self._store.reader())
        on_disk = self._on_disk()
        return on_disk.size if on_disk else 0

    async def _view(self, db: Db) -> IndexView:
        """Takes no lock between processes unless the index needs mending."""
        async with self._lock:
            on_disk = self._on_disk()
            tail = (
                await self._tail(db, on_disk, _LONGEST_TAIL) if on_disk or not self._store.exists() else None
            )
            if tail is None and not self._store.exists():
                tail = await self._tail(db, None, -1)
            if tail is None:
                try:
                    await self._catch_up(wait_s=WAIT_S)
                except (OSError, PostilError, DamagedIndexError) as error:
                    log.info("Searching without the index: %s", error)
                on_disk = self._on_disk()
                tail = await self._tail(db, on_disk, -1)
            if tail is None:
                on_disk, tail = None, await self._tail(db, None, -1)
            assert tail is not None
            return IndexView([on_disk] if on_disk else [], [tail.loose], tail.changed)

    def _on_disk(self) -> TantivyIndex | None:
        folder = self._folder()
        version = folder and (folder, stamp_of(f"{folder}/meta.json"))
        if version != self._opened[0]:
            try:
                self._opened = version, open_index(folder) if folder else None
            except DamagedIndexError as error:
                log.info("The index cannot be opened: %s", error)
                self._opened = version, None
        return self._opened[1]

    def _folder(self) -> Path | None:
        try:
            name = self._pointer.read_bytes().decode("ascii", "replace")
        except OSError:
            return None
        return self._pointer.with_name(name) if name.isalnum() else None

    async def _tail(self, db: Db, on_disk: TantivyIndex | None, limit: int) -> _Tail | None:
        """None if it is longer than the limit, or the index's position is not in this changelog."""
        start = on_disk.position if on_disk else START
        tail = self._tails.get(db)
        changes = await changelog.since(db, tail.reached, limit) if tail and tail.start == start else None
        if tail is None or changes is None:
            tail = self._tails[db] = _Tail(start, start)
            changes = await changelog.since(db, start, limit)
        if changes is None or 0 <= limit <= len(changes):
            return None
        if changes:
            ids = {change.memory_id for change in changes}
            found = await memories.searchable(db, ids)
            for id_ in ids:
                tail.loose.remove(id_)
            for memory in found:
                tail.loose.put(entry_of(memory))
            tail.changed |= ids
            tail.reached = changes[-1].position
        return tail

    async def _catch_up(self, wait_s: float) -> None:
        async with locked(self._store.home, "index", wait_s):
            # Always from the reader, which sees only what is committed.
            db, on_disk, folder = await self._store.reader(), self._on_disk(), self._folder()
            changes = await changelog.since(db, on_disk.position) if on_disk else None
            if changes is None or folder is None:
                await self._build(db)
            elif changes:
                ids = list({change.memory_id for change in changes})
                try:
                    await _write(db, TantivyWriter(folder, on_disk), ids, changes[-1].position)
                except DamagedIndexError:
                    await self._build(db)

    async def _build(self, db: Db) -> None:
        root = self._store.home.index
        if root.is_file():
            root.unlink()
        folder = make_private_dir(root / new_id())
        try:
            position = await changelog.latest(db)
            await _write(db, TantivyWriter(folder, None), await memories.searchable_ids(db), position)
            write_atomically(self._pointer, folder.name.encode(), durable=False)
        finally:
            for old in root.iterdir():
                if old.is_dir() and old != self._folder():
                    shutil.rmtree(old, ignore_errors=True)


async def _write(db: Db, writer: TantivyWriter, ids: list[str], position: Position) -> None:
    try:
        for start in range(0, len(ids), _PAGE):
            page = ids[start : start + _PAGE]
            await asyncio.to_thread(writer.replace, page, map(entry_of, await memories.searchable(db, page)))
        await asyncio.to_thread(writer.commit, position)
    finally:
        await asyncio.to_thread(writer.close)

"""Keeping what is known of one kind of file in step with one work tree."""

import asyncio
import os
import shutil
import time
import zlib
from collections.abc import Collection, Iterable
from hashlib import blake2b
from typing import Literal

from postil_core.base.errors import PostilError
from postil_core.base.files import stamp_of
from postil_core.engine.in_place.kinds import Kind, Listing
from postil_core.engine.projects.identify import Project
from postil_core.formats.document_kinds import Role
from postil_core.git import facts
from postil_core.model.finding import FileProblem
from postil_core.store.store import Store
from postil_core.store.tree_db import FileRows, HistoryState, TreeDb

Haste = Literal["now", "when_cheap", "idle"]

# Raised when the same files would now be read differently, so that old caches are passed over.
_FORMAT = 1
# Looking at every file is put off until this many times its cost has passed. A change by git shows at once.
_RESTS: dict[Haste, int] = {"now": 0, "when_cheap": 20, "idle": 200}
# So few stamps cost less than a query does, and are looked at every time.
_FEW_FILES = 64
# A read makes no store. But with none, more than this would be too slow to read again in every command.
_BYTES_WORTH_KEEPING = 16 * 1024
_FILE_COST_BYTES = 400


class Layer:
    def __init__(self, store: Store, project: Project, kind: Kind) -> None:
        self.kind, self.project = kind, project
        self.db: TreeDb | None = None
        """None until the work tree has had such a file."""
        self.stamps: dict[str, int] = {}
        self.roles: dict[str, Role | None] = {}
        self.telltales: dict[str, int] | None = None
        self.changes = 0
        """Goes up whenever something was read again."""
        self._store, self.root = store, project.root
        tree_key = blake2b(os.fsencode(project.root), digest_size=6).hexdigest()
        self.folder = store.home.runtime(project.id) / "in-place" / tree_key / f"{kind.origin}-{_FORMAT}"
        self._head_stamp = ""
        self._listed = self._swept = (0.0, 0.0)
        """When that was last done, and what it cost."""
        self._turn = asyncio.Lock()

    async def refresh(self, haste: Haste, also: Collection[str] = ()) -> None:
        """`also` are files that this process has just written. It is whole even if the caller is cancelled."""
        if also or self._turn.locked() or self._is_due(haste):
            await asyncio.shield(self._refresh(haste, also))

    async def problems(self) -> list[FileProblem]:
        return await self.db.problems() if self.db else []

    async def opened(self) -> TreeDb:
        """For a write, which may bring the first such file."""
        return self.db or await self._open(on_disk=self._is_worth_keeping(()))

    def _is_due(self, haste: Haste) -> bool:
        if self._needs_listing(haste) or (self.db and self.db.has_failed):
            return True
        if len(self.stamps) > _FEW_FILES:
            return _has_rested(self._swept, haste) or self._head_stamp != facts.head_stamp(self.project.tree)
        is_changed = self._stamped(self.stamps) != self.stamps
        return bool(self.stamps) and (is_changed or self._head_stamp != facts.head_stamp(self.project.tree))

    def _needs_listing(self, haste: Haste) -> bool:
        if self.telltales is None or self._stamped(self.telltales) != self.telltales:
            return True
        return haste == "now" or (haste != "idle" and time.monotonic() - self._listed[0] > self._relisting_s)

    @property
    def _relisting_s(self) -> float:
        """The telltales miss a file that git does not track yet, in a folder that had none."""
        return max(2.0, 100 * self._listed[1])

    async def _refresh(self, haste: Haste, also: Collection[str]) -> None:
        async with self._turn:
            if not also and not self._is_due(haste):
                return
            head_stamp, telltales = facts.head_stamp(self.project.tree), self.telltales
            roles = self.roles
            if also or self._needs_listing(haste):
                started, before = time.monotonic(), self._stamped(self.telltales or ())
                listing: Listing = await asyncio.to_thread(self.kind.listing, self.root)
                # As they were before the listing, so that a change meanwhile leaves it stale and never wrong.
                telltales = {
                    path: before.get(path, now) for path, now in self._stamped(listing.telltales).items()
                }
                roles, self._listed = listing.files, _since(started)
            started = time.monotonic()
            stamps = await asyncio.to_thread(self._stamped, roles) if roles else {}
            self._swept = _since(started)
            is_same = (stamps, head_stamp, roles) == (self.stamps, self._head_stamp, self.roles) and not also
            self.roles = roles
            if (stamps or self.db) and not (is_same and self.db and not self.db.has_failed):
                await self._read_or_start_again(stamps, head_stamp, also)
                self.changes += 1
            self.stamps, self.telltales, self._head_stamp = stamps, telltales, head_stamp

    async def _read_or_start_again(
        self, stamps: dict[str, int], head_stamp: str, also: Collection[str]
    ) -> None:
        db = self.db or await self._open(on_disk=self._is_worth_keeping(stamps))
        try:
            await self._read(db, stamps, head_stamp, also)
        except PostilError:
            if not db.is_on_disk:
                raise
            db.has_failed = True
        if db.has_failed:
            shutil.rmtree(self.folder, ignore_errors=True)
            await self._read(await self._open(on_disk=False), stamps, head_stamp, also)

    async def _open(self, *, on_disk: bool) -> TreeDb:
        self.db = await TreeDb.at(self.folder, self.kind.origin, on_disk=on_disk)
        self._store.others.append(self.db)
        return self.db

    async def _read(self, db: TreeDb, stamps: dict[str, int], head_stamp: str, also: Collection[str]) -> None:
        known, before = await db.stamps(), await db.history()
        # A document is read differently once another includes it.
        stamps = {path: stamp ^ zlib.crc32(repr(self.roles[path]).encode()) for path, stamp in stamps.items()}
        stale = {path for path, stamp in stamps.items() if known.get(path) != stamp or path in also}
        history = before
        if before.stamp != head_stamp:
            history, touched = await asyncio.to_thread(self._follow_history, before, head_stamp)
            stale |= stamps.keys() if touched is None else touched & stamps.keys()
        rows: list[FileRows] = []
        if stale:
            from postil_core.engine.in_place.reading import read_files

            # A few notes are read sooner than another process has started.
            is_quick = self.kind.origin == "shared" and len(stale) <= _FEW_FILES
            run = asyncio.to_thread if is_quick else self._store.offload.run
            wanted = {path: (stamps[path], self.roles[path]) for path in sorted(stale)}
            rows = await run(read_files, self.root, self.project.id, self.kind, wanted, history.edges or "")
        if rows or history != before or known.keys() - stamps.keys():
            await db.replace(rows, known.keys() - stamps.keys(), history)

    def _follow_history(self, before: HistoryState, stamp: str) -> tuple[HistoryState, set[str] | None]:
        """Where git stands, and the files whose commits are other ones now. None means all of them."""
        from postil_core.git.authorship import shallow_edges, touched_between
        from postil_core.git.runner import Git

        now = HistoryState(stamp, Git(self.root).commit("HEAD"), " ".join(shallow_edges(self.root)))
        if not (before.head and now.head) or before.edges != now.edges:
            return now, None
        return now, touched_between(self.root, before.head, now.head, self.kind.folder)

    def _is_worth_keeping(self, paths: Collection[str]) -> bool:
        if self._store.exists() or self.folder.exists() or len(paths) > _FEW_FILES:
            return True
        sizes = (file.stat().st_size for path in paths if (file := self.root / path).is_file())
        return sum(sizes) + _FILE_COST_BYTES * len(paths) > _BYTES_WORTH_KEEPING

    def _stamped(self, paths: Iterable[str]) -> dict[str, int]:
        root = str(self.root)
        return {path: stamp_of(os.path.join(root, path)) for path in paths}  # noqa: PTH118 - a Path costs more


def _since(started: float) -> tuple[float, float]:
    now = time.monotonic()
    return now, now - started


def _has_rested(last: tuple[float, float], haste: Haste) -> bool:
    return time.monotonic() - last[0] >= _RESTS[haste] * last[1]

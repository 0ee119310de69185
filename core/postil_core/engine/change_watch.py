"""For a process that stays running: noticing that any process, or a person's editor, changed the store."""

from collections.abc import Sequence

from postil_core.base.files import stat_of
from postil_core.engine.memory_md import folder
from postil_core.store import changelog
from postil_core.store.changelog import START
from postil_core.store.store import Store


class ChangeWatch:
    """Polled: that costs less than file watches, which run out and miss a store that is not yet made."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._files = (str(store.home.database), f"{store.home.database}-wal")
        self._at_start = self._file_times()
        self._commits: object = None
        self._position = START
        self._folders: dict[str, folder.FolderVersion] = {}

    async def changed_scopes(self, scopes: Sequence[str]) -> set[str]:
        """Which of these scopes changed since the last call. The first counts from when this was made."""
        changed = set()
        for scope in scopes:
            version = folder.version_of(self._store.home.memory_dir(scope))
            if self._folders.get(scope, version) != version:
                changed.add(scope)
            self._folders[scope] = version
        return changed | await self._changed_in_record(scopes)

    async def _changed_in_record(self, scopes: Sequence[str]) -> set[str]:
        db = await self._store.reader()
        before, self._commits = self._commits, (db, await changelog.commit_count(db))
        since, self._position = self._position, await changelog.latest(db)
        if before is None:
            return set(scopes) if self._file_times() != self._at_start else set()
        if before == self._commits:
            return set()
        named = await changelog.scopes_since(db, since) if await changelog.contains(db, since) else []
        # A proposal or a use count leaves no entry, and could be in any scope.
        return set(scopes) & set(named or scopes)

    def _file_times(self) -> list[tuple[int, int]]:
        # Opening the database makes an empty WAL, which is no change.
        return [
            (found.st_size, found.st_mtime_ns)
            for found in map(stat_of, self._files)
            if found and found.st_size
        ]

"""One connection to SQLite, whose failures come out as errors that say what to do."""

import asyncio
import json
import sqlite3
from collections.abc import AsyncIterator, Iterable, Iterator, Sequence
from contextlib import asynccontextmanager, contextmanager, suppress
from pathlib import Path
from typing import Any, Self

import aiosqlite

from postil_core.errors import PostilError
from postil_core.store.home import Home

BUSY_TIMEOUT_S = 30
EACH = "(SELECT value FROM json_each(?))"

Row = tuple[Any, ...]


class Db:
    def __init__(self, connection: aiosqlite.Connection, home: Home) -> None:
        self.connection = connection
        self.home = home

    @classmethod
    async def open(cls, home: Home, file: Path | None, options: str = "mode=rw") -> Self:
        """Connect to a file that exists or, with no file, to an empty database in memory."""
        uri = f"{file.as_uri()}?{options}" if file else ":memory:"
        with _explained(home):
            connection = await aiosqlite.connect(uri, uri=True, isolation_level=None, timeout=BUSY_TIMEOUT_S)
        return cls(connection, home)

    async def all(self, sql: str, *params: object) -> list[Row]:
        with _explained(self.home):
            return list(await self.connection.execute_fetchall(sql, params))  # type: ignore[arg-type]

    async def column(self, sql: str, *params: object) -> list[Any]:
        return [row[0] for row in await self.all(sql, *params)]

    async def value(self, sql: str, *params: object) -> Any:
        return next(iter(await self.column(sql, *params)), None)

    async def run(self, sql: str, *params: object) -> None:
        await self.all(sql, *params)

    async def run_many(self, sql: str, rows: Sequence[Sequence[object]]) -> None:
        if rows:
            with _explained(self.home):
                await self.connection.executemany(sql, rows)

    async def run_script(self, sql: str) -> None:
        with _explained(self.home):
            await self.connection.executescript(sql)

    async def expect_many_writes(self) -> None:
        """For the rest of a long job. Ids are random, so each batch touches pages all over a large file."""
        await self.run("PRAGMA cache_size = -256000")
        await self.run("PRAGMA wal_autocheckpoint = 50000")

    async def copy_into(self, target: "Db") -> None:
        with _explained(self.home):
            await self.connection.backup(target.connection)

    @asynccontextmanager
    async def transaction(self) -> AsyncIterator[None]:
        try:
            await self.run("BEGIN IMMEDIATE")
            yield
            await self.run("COMMIT")
        except BaseException:
            with suppress(sqlite3.Error):
                await asyncio.shield(self.connection.rollback())
            raise

    async def close(self) -> None:
        with suppress(sqlite3.Error):
            await self.connection.close()


def each(values: Iterable[str]) -> str:
    """The parameter for `IN {EACH}`, which takes a list of any length."""
    return json.dumps(list(values))


def damaged(home: Home, cause: str) -> PostilError:
    newest = max(home.backups.glob("*.db"), default=None)
    remedy = (
        f"To restore it, close your editors and agents, move memory.db, memory.db-wal and memory.db-shm "
        f"aside, and copy {newest} to {home.database}."
        if newest
        else "There is no backup: put back a copy of your own, or move the file aside to start again from "
        "what the MEMORY.md files hold."
    )
    message = f"The database {home.database} is damaged ({cause}), and was left as it is. {remedy}"
    return PostilError("store_damaged", message, backup=str(newest) if newest else None)


@contextmanager
def _explained(home: Home) -> Iterator[None]:
    try:
        yield
    except sqlite3.Error as error:
        match getattr(error, "sqlite_errorcode", 0) & 0xFF:
            case sqlite3.SQLITE_CORRUPT | sqlite3.SQLITE_NOTADB:
                raise damaged(home, str(error)) from error
            case sqlite3.SQLITE_FULL | sqlite3.SQLITE_IOERR:
                code, remedy = "disk_full", "The disk is full or failing. Free some space and try again."
            case sqlite3.SQLITE_READONLY | sqlite3.SQLITE_CANTOPEN | sqlite3.SQLITE_PERM:
                code, remedy = "permission_denied", "Check its permissions, or choose another with --home."
            case sqlite3.SQLITE_BUSY:
                code, remedy = "store_busy", "Another program is holding it. Try again."
            case _:
                raise
        raise PostilError(code, f"Could not use the store at {home.root} ({error}). {remedy}") from error

"""The order in which memories changed. All that is derived records its position here, and catches up."""

from typing import NamedTuple

from postil_core.store.db import Db


class Position(NamedTuple):
    seq: int
    mark: str

    def __str__(self) -> str:
        return f"{self.seq}-{self.mark}"

    @classmethod
    def parse(cls, text: str) -> "Position":
        seq, _, mark = text.partition("-")
        return cls(int(seq), mark)


START = Position(0, "0")


class ChangelogRow(NamedTuple):
    position: Position
    memory_id: str
    scope: str


async def latest(db: Db) -> Position:
    rows = await db.all("SELECT seq, mark FROM changelog ORDER BY seq DESC LIMIT 1")
    return Position(*rows[0]) if rows else START


async def contains(db: Db, position: Position) -> bool:
    """False for a position reached in another history: before a backup was restored, or rolled back."""
    return await count_since(db, position) is not None


async def since(db: Db, position: Position, limit: int = -1) -> list[ChangelogRow] | None:
    """The changes after a position, or None if this changelog never had that position."""
    rows = await db.all(
        "SELECT seq, mark, memory_id, scope FROM changelog WHERE seq >= ? ORDER BY seq LIMIT ?",
        position.seq,
        limit if limit < 0 else limit + 1,
    )
    changes = [ChangelogRow(Position(seq, mark), memory_id, scope) for seq, mark, memory_id, scope in rows]
    if position == START:
        return changes
    return changes[1:] if changes and changes[0].position == position else None


async def count_since(db: Db, position: Position) -> int | None:
    """None if this changelog never had that position."""
    count: int | None = await db.value(
        "SELECT (SELECT coalesce(max(seq), 0) FROM changelog) - ?1"
        " WHERE ?1 = 0 OR EXISTS (SELECT 1 FROM changelog WHERE seq = ?1 AND mark = ?2)",
        *position,
    )
    return count


async def scopes_since(db: Db, position: Position) -> list[str]:
    return await db.column("SELECT DISTINCT scope FROM changelog WHERE seq > ?", position.seq)


async def commit_count(db: Db) -> int:
    """Moves whenever another connection has committed anything, a proposal or a use count too."""
    count: int = await db.value("PRAGMA data_version")
    return count

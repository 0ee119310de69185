"""The tables behind sync: which scopes travel, how far it got, and what waits for a decision."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from postil_core.base import clock
from postil_core.base.home import GLOBAL
from postil_core.model.memory import Memory
from postil_core.model.revision import Revision
from postil_core.store.db import EACH, Db, each


class LookAlike(NamedTuple):
    id: str
    arrived_id: str
    other_id: str


async def choices(db: Db) -> dict[str, bool]:
    """Whether each scope that was decided on is included."""
    return {scope: bool(included) for scope, included in await db.all("SELECT * FROM sync_scopes")}


async def choose(db: Db, scopes: Collection[str], *, included: bool) -> None:
    await db.run_many("INSERT OR REPLACE INTO sync_scopes VALUES (?, ?)", [(s, included) for s in scopes])


async def state(db: Db) -> str | None:
    body: str | None = await db.value("SELECT body FROM sync_state")
    return body


async def record_state(db: Db, body: str) -> None:
    await db.run("INSERT OR REPLACE INTO sync_state VALUES (1, ?)", body)


async def scopes_in_use(db: Db) -> set[str]:
    """Those that have ever had a memory that could be used."""
    return set(await db.column("SELECT DISTINCT scope FROM main.tallies"))


async def all_ids(db: Db) -> list[str]:
    """Of every memory, the purged ones too."""
    return await db.column("SELECT id FROM main.memories UNION ALL SELECT memory_id FROM tombstones")


async def private_ids(db: Db) -> list[str]:
    """Of the memories that are local only or hold a secret."""
    return await db.column(
        "SELECT id FROM main.memories WHERE secret OR json_extract(snapshot, '$.localOnly')"
    )


async def purged_ids(db: Db) -> list[str]:
    return await db.column("SELECT memory_id FROM tombstones")


async def purge_scopes(db: Db, memory_ids: Collection[str]) -> dict[str, str]:
    return dict(
        await db.all(f"SELECT memory_id, scope FROM tombstones WHERE memory_id IN {EACH}", each(memory_ids))
    )


async def forked_ids(db: Db) -> list[str]:
    """The memories that have several heads."""
    return await db.column("SELECT id FROM main.memories INDEXED BY memories_ambiguous WHERE heads > 1")


async def namesakes(db: Db) -> list[list[Memory]]:
    """Each group of active memories that share a scope and a name, in the order of their ids."""
    snapshots = await db.column(
        "SELECT snapshot FROM main.memories WHERE id IN (SELECT b.id FROM namesakes n"
        " CROSS JOIN main.memories a ON a.id = n.memory_id"
        " CROSS JOIN main.memories b INDEXED BY memories_by_name ON b.name = a.name AND b.scope = a.scope) ORDER BY id"
    )
    now = clock.stamp()
    groups: dict[tuple[str, str], list[Memory]] = {}
    for memory in map(Memory.model_validate_json, snapshots):
        if memory.is_active(now):
            groups.setdefault((memory.scope, memory.name), []).append(memory)
    return [group for group in groups.values() if len(group) > 1]


async def arrival_order(db: Db, memory_ids: Collection[str]) -> list[str]:
    """These memories' revs, in the order in which this store came to have them."""
    return await db.column(
        f"SELECT rev FROM revisions WHERE memory_id IN {EACH} ORDER BY rowid", each(memory_ids)
    )


async def resolutions(db: Db) -> list[Revision]:
    bodies = await db.column(
        "SELECT body FROM revisions WHERE instr(body, '\"resolves\"') AND json_extract(body, '$.resolves') IS NOT NULL"
    )
    return [Revision.model_validate_json(body) for body in bodies]


async def held_back(db: Db) -> list[Memory]:
    """The active memories whose current revision is a suspected secret."""
    snapshots = await db.column(
        "SELECT snapshot FROM revisions r INDEXED BY revisions_held CROSS JOIN main.memories m ON m.id = r.memory_id"
        " WHERE held AND m.retired = 0 AND json_extract(snapshot, '$.rev') = r.rev"
    )
    return [Memory.model_validate_json(snapshot) for snapshot in snapshots]


async def look_alikes(db: Db) -> list[LookAlike]:
    return [LookAlike(*row) for row in await db.all("SELECT * FROM look_alikes")]


async def add_look_alikes(db: Db, pairs: Sequence[LookAlike]) -> None:
    await db.run_many("INSERT OR IGNORE INTO look_alikes VALUES (?, ?, ?)", pairs)


async def remove_look_alike(db: Db, id_: str) -> None:
    await db.run("DELETE FROM look_alikes WHERE id = ?", id_)


async def count_global(db: Db, memory_ids: Collection[str]) -> int:
    count: int = await db.value(
        f"SELECT count(*) FROM memories WHERE id IN {EACH} AND +scope = ?", each(memory_ids), GLOBAL
    )
    return count

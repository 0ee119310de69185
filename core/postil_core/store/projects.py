"""Projects, the keys that they answer to, and their checkouts on this machine."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from postil_core.store import revisions
from postil_core.store.db import Db


@dataclass(frozen=True)
class KnownProject:
    id: str
    name: str
    first_commit: str | None
    keys: Sequence[str]
    merged_into: str | None = None

    @property
    def has_remote(self) -> bool:
        return any(key.startswith("remote:") for key in self.keys)


class Checkout(NamedTuple):
    root: str
    project_id: str
    config_digest: str
    first_commit: str | None


async def known(db: Db) -> dict[str, KnownProject]:
    """Every project by id, those that were linked into another too."""
    keys: dict[str, list[str]] = {}
    for project_id, key in await db.all("SELECT project_id, key FROM project_keys ORDER BY key"):
        keys.setdefault(project_id, []).append(key)
    rows = await db.all("SELECT id, name, first_commit, merged_into FROM projects ORDER BY id")
    return {id_: KnownProject(id_, name, first, keys.get(id_, []), into) for id_, name, first, into in rows}


async def checkouts(db: Db) -> list[Checkout]:
    return [Checkout(*row) for row in await db.all("SELECT * FROM checkouts ORDER BY root")]


async def checkout_at(db: Db, root: str) -> Checkout | None:
    return next(
        (Checkout(*row) for row in await db.all("SELECT * FROM checkouts WHERE root = ?", root)), None
    )


async def register(db: Db, project: KnownProject) -> None:
    """Add a project, or add to one that is known its keys and its first commit."""
    await db.run(
        "INSERT INTO projects VALUES (?1, ?2, ?3, NULL)"
        " ON CONFLICT DO UPDATE SET first_commit = coalesce(first_commit, ?3)",
        *(project.id, project.name, project.first_commit),
    )
    await db.run_many(
        "INSERT OR IGNORE INTO project_keys SELECT ?, coalesce(merged_into, id) FROM projects WHERE id = ?",
        [(key, project.id) for key in project.keys],
    )


async def record_checkout(db: Db, checkout: Checkout) -> None:
    await db.run("INSERT OR REPLACE INTO checkouts VALUES (?, ?, ?, ?)", *checkout)


async def merge(db: Db, project_id: str, into: str) -> int:
    """Make one project answer for another, and return how many memories it gained.

    No revision is written: theirs keep the old id, which now leads to the new one.
    """
    await db.run("UPDATE projects SET merged_into = ?1 WHERE id = ?2 OR merged_into = ?2", into, project_id)
    await db.run("UPDATE OR REPLACE project_keys SET project_id = ? WHERE project_id = ?", into, project_id)
    await db.run("UPDATE checkouts SET project_id = ? WHERE project_id = ?", into, project_id)
    # Any feature's rows follow, as long as it calls the column `scope`.
    for table in await db.column(
        "SELECT m.name FROM sqlite_master m, pragma_table_info(m.name) c WHERE m.type = 'table'"
        " AND c.name = 'scope' AND m.name NOT IN ('changelog', 'summaries', 'memories', 'links', 'tallies')"
    ):
        await db.run(f"UPDATE OR IGNORE {table} SET scope = ? WHERE scope = ?", into, project_id)
    moved = await db.column("SELECT id FROM memories WHERE scope = ?", project_id)
    await revisions.project(db, moved)
    return len(moved)

"""What other stores are told of this store's projects."""

from collections.abc import Collection

from postil_core.formats.records import ProjectRecord
from postil_core.model.privacy import why_withheld
from postil_core.store import projects
from postil_core.store.db import Db


async def project_records(db: Db, scopes: Collection[str]) -> list[ProjectRecord]:
    """Each under the first of its ids in alphabetical order, on which all machines agree."""
    known = (await projects.known(db)).values()
    records = []
    for project in known:
        if project.id in scopes and not project.merged_into:
            first, *aliases = sorted(p.id for p in known if project.id in (p.id, p.merged_into))
            keys = [key for key in project.keys if not why_withheld(key, "store")]
            records.append(
                ProjectRecord(
                    id=first, name=project.name, first_commit=project.first_commit, keys=keys, aliases=aliases
                )
            )
    return records

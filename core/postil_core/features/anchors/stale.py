"""The anchors whose code has changed or is gone. Unlike `check`, it asks git for no commits."""

from postil_core.code.following.resolve import Placed
from postil_core.engine.context import Context
from postil_core.features.anchors.locate import shown_memories
from postil_core.features.anchors.placement_cache import placements_of
from postil_core.model.anchor import Location
from postil_core.model.excerpt import excerpt


class StaleAnchor(Location):
    id: str
    name: str
    excerpt: str


async def stale_anchors(context: Context, *, alarms_only: bool) -> list[StaleAnchor]:
    """The suspect and the detached ones first, and then in the order of the code."""
    if not context.has_project or not (placements := await placements_of(context)).root.is_dir():
        return []

    def is_wanted(place: Placed) -> bool:
        return place.is_alarm or (place.state == "changed" and not alarms_only)

    db = await context.read()
    await placements.refresh(db, freshness="now")
    entries = [*placements.saved.by_id.items(), *placements.unsaved.by_id.items()]
    ids = {id_ for id_, entry in entries if any(map(is_wanted, entry.places))}
    memories = await shown_memories(context, db, ids)
    await placements.update(memories)
    found = [
        StaleAnchor(**dict(place.location), id=memory.id, name=memory.name, excerpt=excerpt(memory.content))
        for memory in memories
        for place in filter(is_wanted, placements.places(memory))
    ]
    return sorted(found, key=lambda each: (not each.is_alarm, each.path, each.line or 0, each.name))

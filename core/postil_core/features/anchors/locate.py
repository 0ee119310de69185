"""Which memories are shown on code, and where that code is now. With the cache warm this loads no parser."""

import re
from collections.abc import Collection, Sequence
from datetime import datetime
from typing import Any, NamedTuple

from postil_core.base import clock
from postil_core.code.following.resolve import Placed
from postil_core.engine.context import Context
from postil_core.engine.disputes import disputes_of
from postil_core.engine.in_place.duplicates import drop_imported_duplicates
from postil_core.features.anchors.placement_cache import placements_of
from postil_core.model.anchor import Anchor, Location
from postil_core.model.card import Card, card_fields
from postil_core.model.memory import TRUST, Memory
from postil_core.store import memories
from postil_core.store.db import Db

# After a large pull, a query follows this many files and leaves the rest to the next.
_FILES_FOR_A_QUERY = 150


class PlacedAnchor(NamedTuple):
    """One of a note's anchors, and where its code is now."""

    memory: Memory
    anchor: Anchor
    place: Placed
    line: int | None = None
    """The first line of its code that a change touched."""
    baselines: Sequence[Anchor] = ()
    """All the note's anchors, with the code that each is held against."""


async def locate(context: Context, memories: Sequence[Memory]) -> dict[str, list[Location]]:
    """By memory id. Those of another project, or of one with no checkout here, are unknown."""
    anchored = [memory for memory in memories if memory.anchors and memory.origin != "document"]
    located = {
        memory.id: [
            Location(state="unknown", path=a.path, line=a.line, symbol=a.symbol) for a in memory.anchors
        ]
        for memory in anchored
    }
    if anchored and context.has_project and (placements := await placements_of(context)).root.is_dir():
        ours = [memory for memory in anchored if memory.scope == placements.scope]
        await placements.update(ours)
        located |= {memory.id: [place.location for place in placements.places(memory)] for memory in ours}
    return located


async def ids_renamed_to(context: Context, words: Sequence[str]) -> set[str]:
    """The ids of the memories whose code has been renamed to one of these words."""
    if not context.has_project or not (placements := await placements_of(context)).root.is_dir():
        return set()
    await placements.refresh(await context.store.reader(), most_files=_FILES_FOR_A_QUERY)
    names = re.findall(r"\w+", " ".join(words))
    return {
        id_
        for name in names
        for entries in (placements.saved, placements.unsaved)
        for id_ in entries.renamed_to(name)
    }


async def cards(context: Context, memories: Sequence[Memory]) -> list[Card]:
    locations = await locate(context, memories)
    disputes = await disputes_of(await context.store.reader(), memories)
    return [Card(**card_fields(m, locations.get(m.id, []), disputes.get(m.id))) for m in memories]


async def shown_memories(
    context: Context, db: Db, ids: Collection[str], *, documents: bool = False
) -> list[Memory]:
    """The active ones that this caller may see, less the watcher's records of work; the most trusted first."""
    now = clock.stamp()
    found = [
        memory
        for memory in (await memories.by_ids(db, ids)).values()
        if memory.is_active(now)
        and not memory.is_work_record
        and (documents or memory.origin != "document")
        and not (memory.holds_secret and context.hides_secrets)
    ]
    return await drop_imported_duplicates(db, sorted(found, key=rank))


def rank(memory: Memory) -> tuple[Any, ...]:
    """Sorts the most trusted first. Of two documents that say the same, the one nearer the root is cited."""
    if (item := memory.in_file) and item.origin == "document":
        return (
            -TRUST[memory.source],
            -memory.confidence,
            1,
            item.file.count("/"),
            item.file[0] == ".",
            item.file,
            item.line,
        )
    newest_first = -datetime.fromisoformat(memory.updated).timestamp()
    return -TRUST[memory.source], -memory.confidence, 0, -memory.importance, newest_first

"""The `at` operation: the memories that are anchored at a place."""

from pathlib import Path
from typing import NamedTuple

from pydantic import AliasChoices, Field

from postil_core.base.json_models import Model, Request
from postil_core.code.following.resolve import Placed
from postil_core.engine.context import Context
from postil_core.engine.disputes import disputes_of
from postil_core.features.anchors.documents import is_shown, link_documents, rules_for
from postil_core.features.anchors.locate import shown_memories
from postil_core.features.anchors.new_anchors import root_and_folder, tree_for
from postil_core.features.anchors.placement_cache import placements_of
from postil_core.features.anchors.placement_index import covers_file
from postil_core.model.anchor import Place
from postil_core.model.card import Card, card_fields


class AtRequest(Request):
    place: Place = Field(
        validation_alias=AliasChoices("place", "at"),
        description="A file or folder, path:LINE, path:FIRST-LAST or path::Class.method.",
    )


class AtResult(Model):
    results: list[Card] = Field(
        description="In the order of the code; then, for a file or folder, its rules, nearest first."
    )
    root: str = Field(description="The folder that the anchors' paths start from.")
    symbol: str | None = Field(description="The symbol that the place means, if it means one.")


class _Region(NamedTuple):
    path: str
    spans: list[tuple[int, int]]
    symbol: str | None = None
    is_folder: bool = False

    def holds(self, place: Placed) -> bool:
        if self.is_folder:
            return self.path == "." or f"{place.path}/".startswith(f"{self.path}/")
        if not self.spans:
            return place.path == self.path or covers_file(place, self.path)
        if place.path != self.path or place.line is None or place.state == "detached":
            return False
        return any(
            place.line <= last and first <= (place.last_line or place.line) for first, last in self.spans
        )


async def at(context: Context, request: AtRequest) -> AtResult:
    root, folder = await root_and_folder(context)
    region: _Region = await context.offload.run(_region, root, folder, request.place)
    placements, db = await placements_of(context), await context.read()
    await link_documents(context, db, [] if region.is_folder else [region.path])
    await placements.refresh(db, files="now")
    ids = set(placements.saved.by_id) if region.is_folder else placements.near(region.path)
    ids = {id_ for id_ in ids if any(map(region.holds, placements.last_places(id_)))}
    memories = await shown_memories(context, db, ids, documents=not region.is_folder)
    await placements.update(memories)
    found = [(m, [place for place in placements.places(m) if is_shown(m, place)]) for m in memories]
    found = [
        (memory, places)
        for memory, places in found
        if memory.origin != "document" or any(map(region.holds, places))
    ]
    found.sort(
        key=lambda pair: min(((p.path, p.line or 0) for p in pair[1] if region.holds(p)), default=("", 0))
    )
    if not region.spans:
        rules = await rules_for(db, region.path, is_folder=region.is_folder)
        found += [(rule, []) for rule in rules if all(rule.id != memory.id for memory, _ in found)]
    disputes = await disputes_of(db, memories)
    results = [
        Card(**card_fields(memory, [place.location for place in places], disputes.get(memory.id)))
        for memory, places in found
    ]
    return AtResult(results=results, root=str(root), symbol=region.symbol)


def _region(root: Path, folder: Path, place: Place) -> _Region:
    if isinstance(place, str) and (whole := _whole(root, folder / place)):
        return whole
    from postil_core.code.names.places import spots_at

    with tree_for(root, folder, [place]) as tree:
        spots = spots_at(tree, folder, place)
    spans = [spot.span for spot in spots if spot.definition or spot.lines]
    return _Region(spots[0].file.path, spans, spots[0].definition.symbol if spots[0].definition else None)


def _whole(root: Path, given: Path) -> _Region | None:
    """An agent's hook asks this for each file that it reads, so a plain path loads no parser."""
    try:
        return _Region(given.resolve(strict=True).relative_to(root).as_posix(), [], is_folder=given.is_dir())
    except (OSError, ValueError, RuntimeError):
        return None

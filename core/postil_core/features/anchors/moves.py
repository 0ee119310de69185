"""`check --fix`: rewriting the places of shared notes whose code has moved."""

from collections.abc import Sequence

from postil_core.code.following.writing_down import written_down
from postil_core.code.following.written import place_of
from postil_core.engine.context import Context
from postil_core.engine.writing.shared_writer import writing_shared
from postil_core.features.anchors.placement_cache import PlacementCache
from postil_core.model.finding import Fixed
from postil_core.model.memory import Memory


async def rewrite_places(
    context: Context, placements: PlacementCache, notes: Sequence[Memory]
) -> list[Fixed]:
    fixed, run = [], context.offload.run
    async with writing_shared(context) as writer:
        for note in notes:
            was = [str(place_of(anchor)) for anchor in note.anchors]
            if was == [str(place_of(place.location)) for place in placements.places(note)]:
                continue
            places, marks = await run(written_down, placements.root, {}, note.anchors, True)
            if places != was:
                await writer.edit(note, {"at": places, "seen": " ".join(marks)})
                fixed.append(Fixed(file=note.file or "", was=", ".join(was), now=", ".join(places)))
    return fixed

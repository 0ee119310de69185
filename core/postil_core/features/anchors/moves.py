"""`check --fix`: rewriting the places of shared notes whose code has moved."""

from collections.abc import Sequence

from postil_core.code.following.writing_down import written_down
from postil_core.code.following.written import place_of
from postil_core.engine.context import Context
from postil_core.engine.writing.shared_writer import writing_shared
from postil_core.features.anchors.locate import PlacedAnchor
from postil_core.model.finding import Fixed


async def rewrite_places(context: Context, rows: Sequence[PlacedAnchor]) -> list[Fixed]:
    moved = {
        row.memory.id: row
        for row in rows
        if row.memory.origin == "shared" and place_of(row.anchor) != place_of(row.place.location)
    }
    fixed = []
    async with writing_shared(context) as writer:
        for row in moved.values():
            note, was = row.memory, [str(place_of(anchor)) for anchor in row.memory.anchors]
            places, marks = await context.offload.run(
                written_down, writer.layer.root, {}, row.baselines, True
            )
            if places != was:
                await writer.edit(note, {"at": places, "seen": " ".join(marks)})
                fixed.append(Fixed(file=note.file or "", was=", ".join(was), now=", ".join(places)))
    return fixed

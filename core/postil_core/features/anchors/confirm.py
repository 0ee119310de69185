"""The `confirm` operation: accepting that a memory still holds for its changed code."""

from collections.abc import Mapping
from pathlib import Path
from typing import Self

from pydantic import Field, model_validator

from postil_core.base.errors import RefusedError
from postil_core.base.json_models import Model, Request
from postil_core.code.files.trees import LiveTree
from postil_core.engine.context import Context
from postil_core.engine.lookup import Addressed
from postil_core.engine.writing.changes import change
from postil_core.engine.writing.editing import writing_to
from postil_core.features.anchors.lookup import anchored_here, require_unchanged
from postil_core.features.anchors.new_anchors import root_and_folder
from postil_core.features.anchors.notes_at import Region, notes_at, with_texts
from postil_core.features.anchors.placement_cache import placements_of
from postil_core.model.anchor import Anchor
from postil_core.model.memory import Memory
from postil_core.model.policy import Policy
from postil_core.model.write_result import Status, WriteResult
from postil_core.store import memories

# Beside the author's own: enough for the branches that are alive at one time.
_CONFIRMED_KEPT = 12


class ConfirmRequest(Request):
    name: str | None = Field(None, description="The memory's name, or its id.")
    file: str | None = Field(None, description="Confirm every memory whose code changed in this file.")

    @model_validator(mode="after")
    def _one_subject(self) -> Self:
        if (self.name is None) == (self.file is None):
            raise ValueError("Give either the name of a memory, or a file with --file")
        return self


class ConfirmResult(Model):
    status: Status = Field(description="proposed if any waits for a person, else updated or unchanged.")
    results: list[WriteResult]


async def confirm(context: Context, request: ConfirmRequest) -> ConfirmResult:
    path = None
    if request.name is not None:
        memory, placements = await anchored_here(context, Addressed(name=request.name), to_write=True)
        found = [memory]
        await placements.update(found)
        if all(place.state == "detached" for place in placements.places(memory)):
            message = (
                f"The code of {memory.name} is not in this work tree. `postil attach` anchors it elsewhere."
            )
            raise RefusedError("anchor_detached", message)
    else:
        placements = await placements_of(context)
        path, found = await _changed_in(context, request.file or "")
    run, before = context.offload.run, [memory.anchors for memory in found]
    after = await run(_confirmed, placements.root, placements.buffers, before, path)
    results = []
    for origin in {memory.origin for memory in found}:
        async with writing_to(context, origin) as writer:
            current = await memories.by_ids(writer.db, [memory.id for memory in found])
            for memory, anchors in zip(found, after, strict=True):
                if memory.origin == origin:
                    require_unchanged(memory, current.get(memory.id))
                    results.append(await change(writer, memory, {"anchors": anchors}, Policy()))
        results[-1] = writer.with_warnings(results[-1])
    statuses = {result.status for result in results}
    status: Status = (
        "proposed" if "proposed" in statuses else "updated" if "updated" in statuses else "unchanged"
    )
    return ConfirmResult(status=status, results=results)


async def reconfirmed(context: Context, anchors: list[Anchor]) -> list[Anchor]:
    """For a new memory that inherits anchors: its author wrote it for the code as it is now."""
    if not anchors:
        return []
    placements, run = await placements_of(context), context.offload.run
    inherited: list[list[Anchor]] = await run(
        _confirmed, placements.root, placements.buffers, [anchors], None
    )
    return inherited[0]


async def _changed_in(context: Context, given: str) -> tuple[str, list[Memory]]:
    from postil_core.code.names.places import file_at

    root, folder = await root_and_folder(context)
    with LiveTree(root) as tree:
        path = file_at(tree, folder, given).path
    here = await notes_at(context, Region(path), "now", documents="none")
    changed = [each for each in here if each.place and each.place.state == "changed"]
    return path, [memory for memory, _ in await with_texts(context, changed)]


def _confirmed(
    root: Path, buffers: Mapping[str, str], memories: list[list[Anchor]], path: str | None
) -> list[list[Anchor]]:
    """Each anchor whose code changed gains the code of now. What was accepted before stays accepted."""
    from postil_core.code.following.follow import Follower
    from postil_core.code.following.snapshot import record

    def confirmed(anchor: Anchor) -> Anchor:
        at, spot = follower.follow(anchor)
        # A note with no mark is fresh once its file is touched, but a check of the branch wants it confirmed.
        is_marked = not (anchor.written and anchor.written.is_unseen)
        if not spot or (at.state == "fresh" and is_marked) or path not in (None, at.path):
            return anchor
        versions = [*anchor.confirmed, record(spot, tree.head)]
        return anchor.model_copy(update={"confirmed": versions[-_CONFIRMED_KEPT:]})

    with LiveTree(root, buffers) as tree:
        follower = Follower(tree)
        return [list(map(confirmed, anchors)) for anchors in memories]

"""The digest of what a person is shown of a note: its text, its alarms and its code. An approval carries it back.

It reads the noted files and needs no parser, so hover can make one.
"""

import asyncio
from collections.abc import Iterable, Mapping, Sequence
from hashlib import blake2b
from typing import Annotated

from pydantic import Field

from postil_core.code.files.trees import LiveTree
from postil_core.engine.context import Context
from postil_core.features.anchors.placement_cache import placements_of
from postil_core.model.anchor import Location
from postil_core.model.memory import Memory

Digest = Annotated[
    str | None,
    Field(description="The digest of what was shown. If that has changed since, nothing is approved."),
]

_HALF_CHARS = 6


def digest_of(tree: LiveTree | None, text: str, places: Sequence[Location]) -> str:
    """Half is of the note and half of the code. Code that only moved within its file keeps it."""
    code = [_code_at(tree, place) for place in places] if tree and has_changed_code(places) else []
    return short_hash([text, *(place.explained for place in places)]) + short_hash(code)


async def digests_for(context: Context, notes: Sequence[tuple[str, Sequence[Location]]]) -> list[str]:
    """For texts with their places, as those were last found."""
    if not (context.has_project and any(has_changed_code(places) for _, places in notes)):
        return [digest_of(None, *note) for note in notes]
    root = (await context.project()).root

    def read(buffers: Mapping[str, str]) -> list[str]:
        with LiveTree(root, buffers) as tree:
            return [digest_of(tree, *note) for note in notes]

    return await asyncio.to_thread(read, context.offload.buffers_in(root))


async def digests_as_placed(context: Context, memories: Sequence[Memory]) -> dict[str, str]:
    """By id, and with no look at whether the places still hold."""
    placements = await placements_of(context) if context.has_project else None
    notes = [
        (memory.content, [place.location for place in placements.places(memory)] if placements else [])
        for memory in memories
    ]
    return dict(zip((memory.id for memory in memories), await digests_for(context, notes), strict=True))


def has_changed_code(places: Iterable[Location]) -> bool:
    return any(place.state in ("changed", "unknown") for place in places)


def is_same_digest(given: str, digest: str, *, code_only: bool = False) -> bool:
    start = _HALF_CHARS if code_only else 0
    return given.strip().lower()[start:] == digest[start:]


def short_hash(parts: Iterable[str]) -> str:
    joined = "\0".join(parts).encode(errors="replace")
    return blake2b(joined, digest_size=_HALF_CHARS // 2).hexdigest()


def _code_at(tree: LiveTree, place: Location) -> str:
    if place.state == "detached" or not (file := tree.file(place.path)):
        return ""
    if not place.line:
        return file.digest
    first = min(place.line, len(file.lines))
    # A symbol's line is that of its name, and its decorators stand above that.
    while place.symbol and first > 1 and file.lines[first - 2].strip():
        first -= 1
    return "\n".join(file.lines[first - 1 : place.last_line or place.line])

"""Where anchors are now."""

from collections.abc import Sequence

from postil_core.anchors.anchor import Location
from postil_core.context import Context
from postil_core.memories.memory import Memory


async def locate(context: Context, memories: Sequence[Memory]) -> dict[str, list[Location]]:
    """By memory id. The memories may be of any project."""
    return {
        memory.id: [
            Location(state="unknown", path=a.path, line=a.line, symbol=a.symbol) for a in memory.anchors
        ]
        for memory in memories
        if memory.anchors
    }


async def now_called(context: Context, words: Sequence[str]) -> set[str]:
    """The ids of the memories whose code has been renamed to one of these words."""
    return set()

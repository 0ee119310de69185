"""Tying a new text to code."""

from collections.abc import Sequence

from postil_core.anchors.anchor import Anchor, Place
from postil_core.context import Context


async def anchors_for(
    context: Context, content: str, places: Sequence[Place], *, kept: Sequence[Anchor] = ()
) -> list[Anchor]:
    """The anchors of a text that is saved or edited in this project. `kept` are those that it had before."""
    paths = [place.partition(":")[0] if isinstance(place, str) else place.path for place in places]
    return [*kept, *(Anchor(path=path) for path in paths)]

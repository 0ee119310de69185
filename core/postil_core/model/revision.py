"""A change to a memory. Revisions never change, and are all that stores exchange."""

from collections.abc import Mapping, Sequence

from pydantic import Field

from postil_core.base.json_models import Stored
from postil_core.model.memory import Actor, Memory


class Revision(Stored):
    rev: str
    memory_id: str
    parents: list[str]
    snapshot: Memory
    actor: Actor
    depth: int = Field(0, description="One more than the deepest parent's: an order that needs no clock.")
    resolves: str | None = Field(
        None, description="The ambiguity that it settles.", exclude_if=lambda value: value is None
    )
    lowered: bool = Field(
        False,
        description="An agent imported it, so it lost a person's trust.",
        exclude_if=lambda value: not value,
    )


def revision_of(snapshot: Memory, parents: Sequence[str], actor: Actor) -> Revision:
    """The store fills in the depth."""
    return Revision(
        rev=snapshot.rev, memory_id=snapshot.id, parents=list(parents), snapshot=snapshot, actor=actor
    )


def heads_of(history: Mapping[str, Revision]) -> list[Revision]:
    followed = {parent for revision in history.values() for parent in revision.parents}
    return [history[rev] for rev in sorted(history.keys() - followed)]


def leading(heads: Sequence[Revision]) -> Revision:
    """The head that is shown while a memory has several. Every machine picks the same one."""
    return max(heads, key=lambda h: (h.snapshot.protected, h.depth, h.snapshot.retired is None, h.rev))

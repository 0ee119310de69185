"""Following ties to the memories at their other ends, and scoring those."""

import math
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field

from postil_core.base import clock
from postil_core.engine.context import Context
from postil_core.features.anchors.locate import locate
from postil_core.features.anchors.notes_at import NoteAt, Region, notes_at
from postil_core.features.recall.graph.ties import Code, Tie, ties_along, ties_of_memory
from postil_core.git.snapshot import Freshness
from postil_core.model.anchor import Location
from postil_core.model.memory import Memory
from postil_core.store import anchored, graph, memories
from postil_core.store.db import Db
from postil_core.store.repo_facts import FactsFile

# A node with more memories than this is a hub, and gives only its best few.
_HUB = 12
_FROM_A_HUB = 3
_MOST_NODES = 60


@dataclass
class Neighbour:
    memory: Memory
    locations: list[Location]
    strengths: dict[str, float] = field(default_factory=dict)
    """By reason."""

    @property
    def score(self) -> float:
        """Reasons add up as chances do, so the score stays below 1."""
        return 1 - math.prod(1 - strength for strength in self.strengths.values())

    @property
    def reasons(self) -> list[str]:
        return sorted(self.strengths, key=lambda reason: -self.strengths[reason])


async def ties_from(
    db: Db, facts: FactsFile | None, memory: Memory, locations: Sequence[Location]
) -> list[Tie]:
    ties = list(ties_of_memory(await graph.nodes_of(db, memory.id), locations))
    for each in locations:
        if facts and each.state != "detached":
            ties += ties_along(
                facts.edges_from(each.path, each.symbol), facts.edges_to(each.path, each.symbol)
            )
    return ties


async def walk(
    context: Context, db: Db, ties: Iterable[Tie], *, without: Collection[str] = ()
) -> list[Neighbour]:
    """The best first."""
    reached = await _reach(context, db, sorted(ties, key=lambda tie: -tie.weight), without)
    now = clock.stamp()
    found = await memories.by_ids(db, {id_ for _, ids, _ in reached for id_ in ids})
    usable = [
        m for m in found.values() if m.is_active(now) and not (m.holds_secret and context.hides_secrets)
    ]
    located = await locate(context, usable)
    neighbours = {memory.id: Neighbour(memory, located.get(memory.id, [])) for memory in usable}
    for tie, ids, degree in reached:
        # A link to a path is the one that its author saw, so only a workflow's script counts by that.
        by_link = isinstance(tie.to, graph.Node) and tie.to.kind == "path"
        there = [
            neighbours[id_]
            for id_ in ids
            if id_ in neighbours and not (by_link and neighbours[id_].locations)
        ]
        for neighbour in there[: _FROM_A_HUB if degree > _HUB else None]:
            strength = tie.weight / math.log2(max(degree, 2))
            neighbour.strengths[tie.reason] = max(strength, neighbour.strengths.get(tie.reason, 0))
    return sorted((each for each in neighbours.values() if each.strengths), key=lambda each: -each.score)


async def _reach(
    context: Context, db: Db, ties: list[Tie], without: Collection[str]
) -> list[tuple[Tie, list[str], int]]:
    """Each tie that leads somewhere, with the best ids at its end and how many are there."""
    scopes = await context.scopes()
    nodes = list(dict.fromkeys(tie.to for tie in ties if isinstance(tie.to, graph.Node)))
    inhabited = await graph.inhabited(db, nodes, scopes)
    at_node = {}
    for node in [node for node in nodes if node in inhabited][:_MOST_NODES]:
        at_node[node] = await graph.around(db, node, scopes, _HUB + len(without))
    in_file: dict[str, list[NoteAt]] = {}
    reached = []
    for tie in ties:
        if isinstance(tie.to, graph.Node):
            ids, degree = at_node.get(tie.to, ([], 0))
        elif context.has_project:
            if tie.to.path not in in_file:
                freshness: Freshness = "cached" if in_file else "when_cheap"
                in_file[tie.to.path] = await notes_at(
                    context, Region(tie.to.path), freshness, documents="none"
                )
            here = {each.id for each in in_file[tie.to.path] if _is_on(each, tie.to)}
            ids, degree = await anchored.best_of(db, sorted(here), _HUB + len(without)), len(here)
        else:
            continue
        if ids := [id_ for id_ in ids if id_ not in without]:
            reached.append((tie, ids, degree))
    return reached


def _is_on(note: NoteAt, code: Code) -> bool:
    if not note.place or code.symbol is None:
        return note.place is not None
    return note.place.state != "detached" and (note.place.path, note.place.symbol or "") == code

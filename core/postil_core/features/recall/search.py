"""Finding and ranking the memories for a text. Query and a focused prime both start here."""

from dataclasses import dataclass, replace
from typing import NamedTuple

from postil_core.base import clock, limits
from postil_core.base.files import printable
from postil_core.engine.context import Context
from postil_core.engine.in_place.duplicates import drop_imported_duplicates
from postil_core.engine.memory_md.pending import PendingEdits
from postil_core.features.anchors.locate import ids_renamed_to, locate
from postil_core.features.recall.meaning import with_meaning
from postil_core.features.recall.ranking import score_parts
from postil_core.features.recall.topics import TopicCache, TopicPassage
from postil_core.model.anchor import Location
from postil_core.model.memory import Memory, content_digest
from postil_core.model.words import chunks_of
from postil_core.store import memories, projects
from postil_core.store.db import Db
from postil_core.store.memories import Filter
from postil_core.store.search.entries import LooseEntries, entry_of, facets_of
from postil_core.store.search.index import SearchIndex
from postil_core.store.search.matching import Matches, match
from postil_core.store.search.view import IndexView
from postil_core.store.tree_db import TreeDb

# Trust and the rest can lift a memory past better matches, so more are ranked than were asked for.
_EXTRA_RANKED = 30
# What having the query's very words, in their order and spelling, multiplies a match by.
_VERBATIM = 1.5


class Hit(NamedTuple):
    memory: Memory
    match: float
    """From 0 to 1, beside the best."""
    parts: dict[str, float]
    locations: list[Location]
    topic: TopicPassage | None
    score: float
    """The sum of its parts."""


@dataclass(frozen=True)
class SearchResult:
    hits: list[Hit]
    """The best first; at least as many as were asked for, if there are that many."""
    total: int
    terms: dict[str, float]


async def find(
    context: Context,
    db: Db,
    text: str,
    wanted: Filter,
    count: int,
    *,
    typing: bool = False,
    topics: bool = True,
) -> SearchResult:
    limits.enforce("query", len(text), limits.QUERY_CHARS, "characters")
    text = printable(text)
    scopes = wanted.scopes or [*await context.scopes(), *await projects.known(db)]
    files = [context.store.singleton(TopicCache).of(scope) for scope in dict.fromkeys(scopes) if topics]
    matches = await _match(
        context, db, text, wanted, count + _EXTRA_RANKED, [f.entries for f in files], typing=typing
    )

    scores = dict(sorted(matches.scores.items(), key=lambda pair: (-pair[1], pair[0]))[: matches.depth])
    passages = {id_: passage for each in files for id_ in scores if (passage := each.passages.get(id_))}
    # The index holds the name that the author saw; code that was renamed since is found through its anchor.
    renamed = await ids_renamed_to(context, chunks_of(text)[:16])
    stored = await memories.by_ids(db, {*scores, *renamed})
    found = {id_: stored[id_] for id_ in scores if id_ in stored} | _new_passages(passages, stored)
    total = matches.total - (len(scores) - len(found))

    if blended := await with_meaning(context, db, text, wanted, matches, found):
        scores, more = blended
        found |= more
    for id_ in renamed & stored.keys():
        if facets_of(wanted).admit(entry_of(stored[id_])):
            scores[id_], found[id_] = max(scores.values(), default=1.0), stored[id_]
    now = clock.stamp()
    active = [memory for memory in found.values() if memory.is_active(now)]
    distinct = await drop_imported_duplicates(db, active)
    total -= len(active) - len(distinct)
    hits = await _ranked(context, text, distinct, scores, passages)
    return SearchResult(
        hits, len(hits) if matches.total <= matches.depth else max(total, len(hits)), matches.terms
    )


def _new_passages(passages: dict[str, TopicPassage], stored: dict[str, Memory]) -> dict[str, Memory]:
    """A bullet that was moved into a topic file is still a memory, and is found once."""
    said = {(each.scope, content_digest(each.content)) for each in stored.values()} if passages else set()
    return {id_: p.memory for id_, p in passages.items() if (p.memory.scope, p.memory.rev) not in said}


async def _match(
    context: Context,
    db: Db,
    text: str,
    wanted: Filter,
    limit: int,
    topics: list[LooseEntries],
    *,
    typing: bool,
) -> Matches:
    edits = context.store.singleton(PendingEdits).edits(db)
    typed = LooseEntries()
    for memory in edits:
        typed.put(entry_of(memory))
    withdrawn = {*await memories.expired_ids(db), *(memory.id for memory in edits if memory.retired)}

    def look(view: IndexView) -> Matches:
        outdated = {*view.outdated, *typed.entries}
        whole = replace(view, loose=[*view.loose, typed, *topics], outdated=outdated, withdrawn=withdrawn)
        return match(whole, text, facets_of(wanted), limit, typing=typing)

    trees = [(tree.index, tree) for tree in db.layers if isinstance(tree, TreeDb)]
    return await context.store.singleton(SearchIndex).search(db, look, beside=trees)


async def _ranked(
    context: Context,
    text: str,
    found: list[Memory],
    scores: dict[str, float],
    passages: dict[str, TopicPassage],
) -> list[Hit]:
    phrase = text.strip().casefold()
    matched = {m.id: scores[m.id] * (_VERBATIM if phrase in m.content.casefold() else 1) for m in found}
    top, now = max(matched.values(), default=1.0), clock.now()
    home_scope, located = (await context.scopes())[0], await locate(context, found)
    hits = []
    for memory in found:
        locations = located.get(memory.id, [])
        parts = score_parts(memory, matched[memory.id] / top, home_scope, locations, now)
        hits.append(
            Hit(
                memory,
                matched[memory.id] / top,
                parts,
                locations,
                passages.get(memory.id),
                sum(parts.values()),
            )
        )
    # Rounded, so that importance can break a tie that recency would break by a hair.
    return sorted(
        hits, key=lambda hit: (round(hit.score, 4), hit.memory.importance, hit.memory.updated), reverse=True
    )

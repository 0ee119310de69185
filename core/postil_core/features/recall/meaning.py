"""Adding semantic matches to the lexical ones, where there is an embedding model."""

import logging
import re
from collections.abc import Mapping

from postil_core.base.errors import PostilError
from postil_core.engine.context import Context
from postil_core.features.recall.semantic.location import find_model
from postil_core.model.memory import Memory
from postil_core.store import memories
from postil_core.store.db import Db
from postil_core.store.memories import Filter
from postil_core.store.search.entries import entry_of, facets_of
from postil_core.store.search.matching import Matches

log = logging.getLogger(__name__)

# The squared cosine counts this many times the best match of words. Squaring lets a close meaning lead, and
# leaves the order to the words where all meanings are far. On the retrieval benchmark 2.4 to 3.7 do alike.
_MEANING_WEIGHT = 3
# Cosines of all-MiniLM-L6-v2. Unrelated texts lie below the first; the nearest of thousands of unrelated
# texts seldom passes the second, which a memory needs to be found by its meaning alone.
_UNRELATED = 0.2
_RELATED = 0.33


async def with_meaning(
    context: Context, db: Db, text: str, wanted: Filter, matches: Matches, found: Mapping[str, Memory]
) -> tuple[dict[str, float], dict[str, Memory]] | None:
    """New scores, and the memories that only the meaning found. None where the words alone decide."""
    # To a model one hash or identifier is much like another.
    is_literal = not text.strip() or re.fullmatch(r"\S*(\d|_|::|/|[a-z][A-Z]|\.\w)\S*", text.strip())
    if is_literal or (files := find_model(context.store)) is None:
        return None
    from postil_core.features.recall.semantic.nearest import Meanings

    try:
        meanings = context.store.singleton(Meanings)
        cosines = await meanings.cosines(db, files, text, wanted.scopes, matches.depth, list(found.values()))
    except PostilError as error:
        log.warning("%s", error)
        return None
    near = await memories.by_ids(
        db, [id_ for id_, cosine in cosines.items() if id_ not in found and cosine > _UNRELATED]
    )
    entries = [entry for entry in map(entry_of, near.values()) if facets_of(wanted).admit(entry)]
    lexical = {entry.id: matches.score(entry) for entry in entries} | {
        id_: matches.scores[id_] for id_ in found
    }
    kept = [id_ for id_, score in lexical.items() if score or cosines[id_] >= _RELATED]
    best_words = max(lexical.values(), default=0) or 1
    best_meaning = max([_RELATED, *(cosines.get(id_, 0) for id_ in kept)])

    def fused(id_: str) -> float:
        words = lexical[id_] / best_words
        # One that has no vector yet is taken to mean what it says.
        meaning = max(0, cosines[id_]) ** 2 if id_ in cosines else words * best_meaning**2
        return words + _MEANING_WEIGHT * meaning

    return {id_: fused(id_) for id_ in kept}, {id_: near[id_] for id_ in kept if id_ in near}

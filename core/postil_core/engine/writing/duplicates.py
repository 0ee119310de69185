"""The duplicate check: does the scope already say this?"""

from collections.abc import Sequence
from functools import lru_cache

from postil_core.base import clock
from postil_core.base.secrets import redact
from postil_core.engine.writing.writer import Writer
from postil_core.model.excerpt import excerpt
from postil_core.model.memory import Memory, content_digest
from postil_core.model.policy import Policy
from postil_core.model.similarity import SIMILAR, similarity
from postil_core.model.words import words_of
from postil_core.model.write_result import Candidate
from postil_core.store import memories
from postil_core.store.search.alike import alike
from postil_core.store.search.entries import IndexEntry, LooseEntries
from postil_core.store.search.index import SearchIndex
from postil_core.store.search.view import IndexView
from postil_core.store.tree_db import TreeDb

_SHOWN = 5


class Neighbours:
    """The stored memories around a batch of drafts, and those of the batch that were accepted so far."""

    def __init__(self, writer: Writer, policy: Policy | None = None) -> None:
        self._stand_apart = policy and policy.stand_apart
        self._writer = writer
        self._by_name: dict[tuple[str, str], list[Memory]] = {}
        self._by_digest: dict[tuple[str, str], list[Memory]] = {}
        self._accepted: dict[str, Memory] = {}
        self._accepted_words = LooseEntries()
        self._view: IndexView | None = None
        self._words = lru_cache(maxsize=1)(words_of)

    async def load(self, drafts: Sequence[Memory]) -> None:
        db, now = self._writer.db, clock.stamp()
        named = await memories.by_names(db, [*{d.scope for d in drafts}], [d.name for d in drafts if d.name])
        twins = await memories.by_digests(db, [content_digest(each.content) for each in drafts])
        for memory in {memory.id: memory for memory in [*named, *twins] if memory.is_active(now)}.values():
            self._file(memory)

    def accept(self, memory: Memory, *, compared: bool) -> None:
        self._accepted[memory.id] = memory
        self._file(memory)
        if compared:
            self._accepted_words.put(
                IndexEntry.of_words(memory.id, [f"scope:{memory.scope}"], self._words(memory.content))
            )

    def is_accepted(self, memory: Memory) -> bool:
        return memory.id in self._accepted

    def namesakes(self, memory: Memory) -> list[Memory]:
        return self._by_name.get((memory.scope, memory.name), []) if memory.name else []

    def twin(self, memory: Memory) -> Memory | None:
        """A memory with the very same text. The same words about other code are another fact."""
        twins = self._by_digest.get((memory.scope, content_digest(memory.content)), [])
        twins = [twin for twin in twins if not self._is_apart(memory, twin)]
        return next((twin for twin in twins if _places(memory) <= _places(twin) or not twin.anchors), None)

    async def similar(self, memory: Memory, replacing: Memory | None = None) -> list[Candidate]:
        """With `replacing`, only the likenesses that the new text brings: the old ones were accepted before."""
        context, db = self._writer.context, self._writer.db
        ids = await self._alike(memory)
        stored = await memories.by_ids(db, [id_ for id_ in ids if id_ not in self._accepted])
        twins = self._by_digest.get((memory.scope, content_digest(memory.content)), [])
        others = (
            stored
            | {id_: self._accepted[id_] for id_ in ids if id_ in self._accepted}
            | {t.id: t for t in twins}
        )
        now = clock.stamp()
        found = [
            candidate(other, score)
            for other in others.values()
            if other.is_active(now)
            and not (other.is_work_record or self._is_apart(memory, other))
            and not (other.holds_secret and context.hides_secrets)
            if (score := likeness(memory, other)) >= SIMILAR
            if not replacing or (other.id != replacing.id and likeness(replacing, other) < SIMILAR)
        ]
        return sorted(found, key=lambda each: -each.similarity)[:_SHOWN]

    async def _alike(self, memory: Memory) -> list[str]:
        def look(view: IndexView) -> list[str]:
            self._view = view
            return alike(view, self._accepted_words, self._words(memory.content), memory.scope)

        db = self._writer.db
        index = db.index if isinstance(db, TreeDb) else self._writer.context.store.singleton(SearchIndex)
        return await index.search(db, look, self._view)

    def _is_apart(self, memory: Memory, other: Memory) -> bool:
        return bool(self._stand_apart and self._stand_apart(memory, other, self.is_accepted(other)))

    def _file(self, memory: Memory) -> None:
        self._by_name.setdefault((memory.scope, memory.name), []).append(memory)
        self._by_digest.setdefault((memory.scope, content_digest(memory.content)), []).append(memory)


def likeness(one: Memory, other: Memory) -> float:
    if one.type == other.type == "workflow":
        # Any two runbooks share their keys.
        from postil_core.model.runbook.parse import gist_of

        return similarity(gist_of(one.content), gist_of(other.content))
    return similarity(one.content, other.content)


def candidate(memory: Memory, score: float) -> Candidate:
    shown = excerpt(redact(memory.content) if memory.holds_secret else memory.content)
    return Candidate(
        id=memory.id,
        name=memory.name,
        rev=memory.rev,
        excerpt=shown,
        source=memory.source,
        similarity=round(score, 2),
        **memory.origin_fields,
    )


def _places(memory: Memory) -> set[tuple[str, str | None]]:
    return {(anchor.path, anchor.symbol) for anchor in memory.anchors}

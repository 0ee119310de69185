"""How near in meaning the memories are to a query."""

import asyncio
from collections.abc import Collection, Sequence
from dataclasses import dataclass

import numpy as np

from postil_core.base.files import stamp_of
from postil_core.features.recall.semantic.background import TAIL, Embedder
from postil_core.features.recall.semantic.embedding import embed
from postil_core.features.recall.semantic.encoder import Vector, load_encoder, unpacked
from postil_core.features.recall.semantic.location import ModelFiles
from postil_core.model.memory import Memory
from postil_core.store import changelog, memories
from postil_core.store.changelog import START, Position
from postil_core.store.db import Db
from postil_core.store.store import Store
from postil_core.store.vectors import Embedded, VectorFile


@dataclass(frozen=True)
class _Matrix:
    row_of: dict[str, int]
    ids: list[str]
    scopes: "np.typing.NDArray[np.str_]"
    vectors: Vector

    @classmethod
    def of(cls, embedded: Sequence[Embedded]) -> "_Matrix | None":
        if not embedded:
            return None
        ids = [each.id for each in embedded]
        scopes = np.array([each.scope for each in embedded])
        return cls(
            {id_: row for row, id_ in enumerate(ids)}, ids, scopes, unpacked([e.vector for e in embedded])
        )

    def cosines(
        self, query: Vector, scopes: Sequence[str], limit: int, also: Collection[str]
    ) -> dict[str, float]:
        scores = self.vectors @ query
        allowed = np.where(np.isin(self.scopes, scopes), scores, -1) if scopes else scores
        best = np.argpartition(-allowed, limit)[:limit] if limit < len(allowed) else range(len(allowed))
        rows = [
            *(row for row in best if allowed[row] > 0),
            *(self.row_of[id_] for id_ in also if id_ in self.row_of),
        ]
        return {self.ids[row]: float(scores[row]) for row in rows}


class Meanings:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._loaded: tuple[object, Position, _Matrix | None] = (None, START, None)
        self._recent: dict[str, Embedded] = {}

    async def cosines(
        self, db: Db, files: ModelFiles, text: str, scopes: Sequence[str], limit: int, also: Sequence[Memory]
    ) -> dict[str, float]:
        """For the nearest `limit` memories, and for those of `also` that have a vector or can quickly get one."""
        encoder = await asyncio.to_thread(load_encoder, files, files.version)
        position, stored = await asyncio.to_thread(self._stored, files)
        changes = await changelog.since(db, position, TAIL)
        if changes is None or len(changes) >= TAIL:
            await self._store.singleton(Embedder).start_if_behind()
        changed = {change.memory_id for change in changes or []}
        unstored = [memory for memory in also if not stored or memory.id not in stored.row_of][:TAIL]
        recent = {memory.id: memory for memory in [*await memories.searchable(db, changed), *unstored]}

        def compare() -> dict[str, float]:
            embedded = embed(encoder, list(recent.values()), self._recent)
            self._recent = dict(
                list((self._recent | {each.id: each for each in embedded}).items())[-8 * TAIL :]
            )
            query, ids = encoder.encode(text), [memory.id for memory in also]
            found = [
                matrix.cosines(query, scopes, limit, ids)
                for matrix in (stored, _Matrix.of(embedded))
                if matrix
            ]
            return {id_: cosine for each in found for id_, cosine in each.items()}

        return await asyncio.to_thread(compare)

    def _stored(self, files: ModelFiles) -> tuple[Position, _Matrix | None]:
        vectors = VectorFile(self._store.home, files.version)
        version = (files.version, stamp_of(vectors.path))
        if self._loaded[0] != version:
            position = vectors.position()
            self._loaded, self._recent = (
                (version, position or START, _Matrix.of(vectors.all() if position else [])),
                {},
            )
        return self._loaded[1:]

"""Bringing the vectors up with the changelog."""

import asyncio
import os
from collections.abc import Mapping, Sequence
from contextlib import aclosing

from postil_core.base.home import Home
from postil_core.base.locks import locked
from postil_core.base.progress import Progress, no_progress
from postil_core.features.recall.semantic.encoder import Encoder, load_encoder, packed
from postil_core.features.recall.semantic.location import ModelFiles, find_model
from postil_core.model.memory import Memory, content_digest
from postil_core.store import changelog, memories
from postil_core.store.changelog import START
from postil_core.store.store import Store
from postil_core.store.vectors import Embedded, VectorFile

_BATCH = 256


async def catch_up(
    store: Store, files: ModelFiles, *, wait_s: float, progress: Progress = no_progress
) -> None:
    vectors = VectorFile(store.home, files.version)
    async with locked(store.home, "vectors", wait_s):
        encoder = await asyncio.to_thread(load_encoder, files, files.version)
        while store.exists():
            db, position = await store.reader(), vectors.position()
            changes = await changelog.since(db, position, _BATCH) if position else None
            if changes is None:
                vectors.discard()
                vectors.replace([], [], START)
                continue
            if not changes:
                return
            progress("Embedding memories", changes[0].position.seq, (await changelog.latest(db)).seq)
            ids = list({change.memory_id for change in changes})
            embedded = await asyncio.to_thread(
                embed, encoder, await memories.searchable(db, ids), vectors.by_ids(ids)
            )
            vectors.replace(ids, embedded, changes[-1].position)


def embed(encoder: Encoder, found: Sequence[Memory], known: Mapping[str, Embedded]) -> list[Embedded]:
    """Only a text that has changed is encoded again. A vector gives away much of its text, so a secret gets none."""
    embedded = []
    for memory in found:
        if not memory.holds_secret:
            text = f"{memory.description}\n{memory.content}".strip()
            digest, before = content_digest(text), known.get(memory.id)
            vector = before.vector if before and before.digest == digest else packed(encoder.encode(text))
            embedded.append(Embedded(memory.id, memory.scope, digest, vector))
    return embedded


async def catch_up_once(home: Home) -> None:
    """In a worker of its own."""
    if hasattr(os, "nice"):
        os.nice(10)
    async with aclosing(Store(home, read_only=True)) as store:
        if files := find_model(store):
            await catch_up(store, files, wait_s=0)

"""On a write: storing the edits that were typed in MEMORY.md, then writing the file from the record."""

import asyncio
from collections.abc import Mapping
from pathlib import Path

from postil_core.base.errors import PostilError
from postil_core.base.files import is_being_written, write_atomically
from postil_core.engine.context import Context
from postil_core.engine.memory_md import folder
from postil_core.engine.memory_md.reconcile import Reconciled, reconcile
from postil_core.engine.writing.drafts import provenance_here
from postil_core.formats.memory_md.record import UNSTAMPED
from postil_core.formats.memory_md.render import render
from postil_core.model.memory import Memory
from postil_core.model.revision import revision_of
from postil_core.store import memory_md_state, revisions
from postil_core.store.db import Db

# Each round stores, writes or waits; more are needed only while someone keeps saving the file under our hands.
_ROUNDS = 8
# An editor that saves in place has finished well within this time. One that stopped in mid-line gets longer.
_SAVE_S = 0.05
_STALLED_SAVE_S = 5.0


async def store_edits(context: Context, db: Db, scope: str) -> None:
    """The caller holds the write lock, and has no transaction open."""
    path = context.home.memory_dir(scope)
    for _ in range(_ROUNDS):
        state, version = await memory_md_state.state(db, scope), folder.version_of(path)
        file = folder.read_memory_md(path)
        if state.digest == folder.digest_of(file.data, version):
            return
        reconciled = await reconcile(db, scope, file.text)
        merged = reconciled.merge
        if _may_be_half_written(path, file, reconciled):
            await asyncio.sleep(_SAVE_S)
            continue
        if merged.changes:
            await _store(context, db, scope, reconciled)
            continue
        data = file.encoded(render(reconciled.blocks, merged, scope, state.generation))
        # The record is committed first, so that a crash leaves the file behind it and never ahead.
        if data != file.data and not write_atomically(path / folder.MEMORY_MD, data, expected=file.data):
            continue
        # A refused line keeps the file from ever plainly agreeing with the record.
        digest = "" if merged.refused else folder.digest_of(data, version)
        expiries = [m.expires for m in [*merged.shown.values(), *merged.appended] if m.expires]
        if digest != state.digest:
            await memory_md_state.record(db, scope, digest, merged.expired_to, min(expiries, default=""))
        return
    raise PostilError(
        "store_busy", f"{path / folder.MEMORY_MD} keeps changing. Postil will write it next time."
    )


def _may_be_half_written(path: Path, file: folder.MemoryMdFile, reconciled: Reconciled) -> bool:
    """Replacing it then would send the rest of the editor's text to a file that no longer has a name."""
    merged = reconciled.merge
    if not (merged.changes or merged.is_cut_short or reconciled.edited_on.startswith(UNSTAMPED)):
        return False
    return (
        folder.seconds_since_saved(path) < (_STALLED_SAVE_S if merged.is_cut_short else _SAVE_S)
        or is_being_written(path / folder.MEMORY_MD)
        or folder.read_memory_md(path) != file
    )


async def _store(context: Context, db: Db, scope: str, reconciled: Reconciled) -> None:
    parents = reconciled.merge.parents
    changes = reconciled.merge.changes
    if context.has_project and scope == (await context.project()).id:
        before = {
            revision.memory_id: revision.snapshot
            for revision in await revisions.by_rev(db, [*parents.values()])
        }
        reworded = [
            each for each in changes if each.id not in before or each.content != before[each.id].content
        ]
        saved_s = context.home.memory_md_file(scope).stat().st_mtime if reworded else 0
        await _tie_to_code(context, reworded, before, saved_s)
    typed = [
        revision_of(memory, [parents[memory.id]] if memory.id in parents else [], "person")
        for memory in changes
    ]
    async with db.transaction():
        await revisions.append(db, typed, reconciled.edited_on)


async def _tie_to_code(
    context: Context, reworded: list[Memory], stored: Mapping[str, Memory], saved_s: float
) -> None:
    (relinked,) = context.hooks("relinked")
    provenance = await provenance_here(context)
    for memory, anchors in zip(reworded, await relinked(context, reworded, stored, saved_s), strict=True):
        memory.anchors = anchors
        if memory.id not in stored:
            memory.provenance = provenance

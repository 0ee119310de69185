"""Erasing a memory for good, and saying which copies could not be reached.

A feature that keeps text takes part through the hooks `scrub_record` and `scrub_files`.
`versions` are all the snapshots that the purged memories ever had.
"""

import json
import mmap
from collections.abc import Mapping, Sequence
from pathlib import Path

from postil_core.base.errors import PostilError
from postil_core.engine.context import Context
from postil_core.engine.writing.kept_copies import KeptCopy
from postil_core.engine.writing.shared_erasure import copies_made_from, erase_shared, notes_in
from postil_core.engine.writing.writer import Writer
from postil_core.model.diagnosis import RemainingCopy
from postil_core.model.memory import Memory
from postil_core.store import backups, erasing, revisions, schema
from postil_core.store.db import Db
from postil_core.store.search.index import SearchIndex

# A shorter line would be found by chance in files that never held the memory.
_TELLING_CHARS = 8


async def erase(writer: Writer, scope_of: Mapping[str, str]) -> list[Memory]:
    """The first half: put tombstones in the place of these ids. Call `scrub` with the result, after the commit."""
    versions = [revision.snapshot for revision in await revisions.history(writer.db, list(scope_of))]
    await _erase_in(writer.context, writer.db, scope_of, versions)
    return versions


async def scrub(
    context: Context, versions: Sequence[Memory], copies: Sequence[KeptCopy] = ()
) -> list[RemainingCopy]:
    """The second half: the WAL, free pages, backups, the index, the features' files and shared notes' copies."""
    copies = [*copies, *await copies_made_from(context, versions)]
    texts = [*versions, *notes_in(copies)]
    remaining = await _scrub_store(context, versions) if versions else []
    for scrub_files in context.hooks("scrub_files"):
        remaining += await scrub_files(context, texts)
    remaining += await erase_shared(context, copies)
    # Closing a second descriptor of the database would drop this process's locks on it.
    files = [file for file in context.home.root.rglob("*") if not file.name.startswith("memory.db")]
    if context.has_project:
        notes = (await context.in_place()).notes
        files += [notes.root / path for path in notes.listing.files]
    named = {copy.path for copy in remaining}
    reason = "It still holds the text, in something that is not this memory."
    return remaining + [
        RemainingCopy(path=path, reason=reason) for path in _files_holding(files, texts) if path not in named
    ]


async def _scrub_store(context: Context, versions: Sequence[Memory]) -> list[RemainingCopy]:
    home, remaining = context.home, []
    async with context.store.writer() as db:
        if not await erasing.compact(db):
            reason = "Another process was reading. The text goes when the last Postil process ends."
            remaining += [
                RemainingCopy(path=f"{home.database}{suffix}", reason=reason) for suffix in ("", "-wal")
            ]
        for file in backups.snapshots(home):
            try:
                await _scrub_backup(context, file, versions)
            except PostilError:
                remaining.append(
                    RemainingCopy(path=str(file), reason="This backup could not be rewritten. Delete it.")
                )
    try:
        # A deleted document's terms stay in their segment until the index is made anew.
        await context.store.singleton(SearchIndex).rebuild()
    except (OSError, PostilError):
        remaining.append(
            RemainingCopy(path=str(home.index), reason="The index could not be rebuilt. Delete it.")
        )
    return remaining


async def _erase_in(
    context: Context, db: Db, scope_of: Mapping[str, str], versions: Sequence[Memory]
) -> None:
    await erasing.erase(db, scope_of)
    for scrub_record in context.hooks("scrub_record"):
        await scrub_record(db, versions)


async def _scrub_backup(context: Context, file: Path, versions: Sequence[Memory]) -> None:
    db = await Db.open(context.home, file)
    try:
        if (found := await schema.format_of(db)) < schema.current_format():
            await schema.migrate(db, found)
        async with db.transaction():
            await _erase_in(context, db, {memory.id: memory.scope for memory in versions}, versions)
        await erasing.compact(db)
    finally:
        await db.close()


def _files_holding(files: Sequence[Path], versions: Sequence[Memory]) -> list[str]:
    """Search the bytes, so that the result rests on what is there and not on what should be."""
    lines = {max(memory.content.split("\n"), key=len).strip()[:200] for memory in versions}
    spellings = {form for line in lines if len(line) >= _TELLING_CHARS for form in _spellings(line)}
    return [str(file) for file in sorted(files) if file.is_file() and _holds(file, spellings)]


def _spellings(line: str) -> list[bytes]:
    return [
        line.encode(),
        json.dumps(line, ensure_ascii=False)[1:-1].encode(),
        json.dumps(line)[1:-1].encode(),
    ]


def _holds(file: Path, spellings: set[bytes]) -> bool:
    try:
        with file.open("rb") as opened, mmap.mmap(opened.fileno(), 0, access=mmap.ACCESS_READ) as data:
            return any(data.find(spelling) >= 0 for spelling in spellings)
    except (OSError, ValueError):
        return False

"""A purge's part for shared notes: their kept copies, and all that was derived from their files."""

import asyncio
import shutil
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from postil_core.base.files import sync_folders
from postil_core.engine.context import Context
from postil_core.engine.in_place.kinds import id_in_place
from postil_core.engine.in_place.notes import read_as
from postil_core.engine.writing.kept_copies import KeptCopy, all_copies, of_this_repository, project_of
from postil_core.engine.writing.shared_writer import file_name, locked_notes
from postil_core.git.runner import Git
from postil_core.model.diagnosis import RemainingCopy
from postil_core.model.memory import Memory, content_digest
from postil_core.store import revisions


async def copies_made_from(context: Context, versions: Sequence[Memory]) -> list[KeptCopy]:
    """Each copy that has the text of one of these memories, and all copies of a note that it was and that is gone."""
    copies, aliases = list(all_copies(context.home)), await revisions.aliases(await context.store.reader())
    here = await context.project() if context.has_project else None
    ids = {memory.id for memory in versions}
    texts = {(aliases.get(m.scope, m.scope), content_digest(m.content)) for m in versions}
    note_ids = {id_in_place("shared", file_name(memory.name)) for memory in versions}
    of_here = {copy.file for copy in await of_this_repository(context, copies)} if here else set()

    def project(copy: KeptCopy) -> str:
        return here.id if here and copy.file in of_here else project_of(copy, aliases)

    def is_there(copy: KeptCopy) -> bool:
        roots = [copy.header.root, here and copy.file in of_here and here.root]
        return any(Path(root, copy.header.path).exists() for root in roots if root)

    direct = [copy for copy in copies if copy.header.memory in ids or (project(copy), copy.digest) in texts]
    # 0.2.0 did not record which memory a note was shared from, so there the name and the text tell.
    linked = [copy for copy in direct if copy.header.memory in ids or copy.note_id in note_ids]
    gone = {(project(copy), copy.note_id) for copy in linked if not is_there(copy)}
    files = {copy.file for copy in direct}
    return [copy for copy in copies if copy.file in files or (project(copy), copy.note_id) in gone]


def notes_in(copies: Sequence[KeptCopy]) -> list[Memory]:
    return [
        note.model_copy(update={"scope": copy.header.project})
        for copy in copies
        for note in read_as(copy.header.path, copy.data)[0]
    ]


async def erase_shared(context: Context, copies: Sequence[KeptCopy]) -> list[RemainingCopy]:
    """The copies go last, so that a purge that is killed can be run again."""
    remaining: list[RemainingCopy] = []
    if context.has_project and (layer := (await context.in_place()).notes).root.is_dir():
        async with locked_notes(layer):
            await layer.close()
        remaining += await asyncio.to_thread(_in_git, layer.root, await of_this_repository(context, copies))
    # A deleted note's words stay in free pages and in the index's segments.
    for folder in context.home.root.glob("runtime/*/in-place/*/shared-*"):
        try:
            shutil.rmtree(folder)
        except OSError:
            reason = "It was derived from shared notes, and may hold the text. Delete it."
            remaining += [RemainingCopy(path=str(folder), reason=reason)] * folder.exists()
    half_written = [
        file for folder in {copy.file.parent for copy in copies} for file in folder.glob(".*.tmp")
    ]
    for file in [*half_written, *(copy.file for copy in reversed(copies))]:
        try:
            file.unlink(missing_ok=True)
        except OSError:
            remaining.append(
                RemainingCopy(path=str(file), reason="This copy could not be deleted. Delete it.")
            )
    for folder in {copy.file.parent for copy in copies}:
        with suppress(OSError):
            sync_folders(folder)
            folder.rmdir()
    return remaining


def _in_git(root: Path, copies: Sequence[KeptCopy]) -> list[RemainingCopy]:
    git, reason = Git(root), "Git has this note, in a commit or staged. Only git can erase that."
    return [
        RemainingCopy(path=str(root / path), reason=reason)
        for path in sorted({copy.header.path for copy in copies})
        if git.line("ls-files", "--", path) or git.line("rev-list", "-1", "--all", "--reflog", "--", path)
    ]

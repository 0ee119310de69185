"""The `export` operation."""

import json
import os
from collections import defaultdict
from collections.abc import AsyncIterator, Collection, Sequence
from pathlib import Path
from typing import Any, Literal

from pydantic import Field

from postil_core.context import Context
from postil_core.errors import NotFoundError, RefusedError
from postil_core.exports import markdown
from postil_core.exports.record import ExportedProject, as_row
from postil_core.files import private_opener
from postil_core.imports.text import from_folder
from postil_core.memories.memory import GLOBAL, Memory
from postil_core.memories.revision import Revision
from postil_core.model import Model, Request
from postil_core.store import memories, projects, revisions
from postil_core.store.db import Db

Format = Literal["jsonl", "markdown"]

_FIRST_LINE_BYTES = 8 * 1024 * 1024


class ExportRequest(Request):
    file: str | None = Field(None, description="Where to write it. Without one, the text is the result.")
    format: Format | None = Field(None, description="By default markdown for a file named *.md, else jsonl.")
    scope: Literal["auto", "project", "global", "all"] = Field(
        "auto", description="Which memories; auto is this project's and the global ones."
    )


class ExportResult(Model):
    file: str | None
    format: Format
    memories: int = 0
    withheld: int = Field(0, description="Memories that are local only or hold a secret, and stay behind.")
    text: str | None = None


async def export(context: Context, request: ExportRequest) -> ExportResult:
    path = from_folder(context.folder, request.file) if request.file else None
    is_markdown = path is not None and path.suffix.lower() in (".md", ".markdown")
    result = ExportResult(
        file=str(path) if path else None, format=request.format or ("markdown" if is_markdown else "jsonl")
    )
    parts = _parts(context, request, result)
    if path:
        await _write(path, parts)
    else:
        result.text = "".join([part async for part in parts])
    return result


async def _parts(context: Context, request: ExportRequest, result: ExportResult) -> AsyncIterator[str]:
    db = await context.read()
    known = await projects.known(db)
    everything = [*(project.id for project in known.values() if not project.merged_into), GLOBAL]
    scopes = everything if request.scope == "all" else await context.scopes(request.scope)
    total = await memories.count(db, memories.Filter(scopes=scopes, life="any"))
    if result.format == "markdown":
        yield f"{markdown.MARK}\n"
    for scope in scopes:
        owner = known.get(scope)
        project = (
            None
            if owner is None
            else ExportedProject(name=owner.name, keys=[*owner.keys], first_commit=owner.first_commit)
        )
        heading = markdown.write_heading(owner.name if owner else scope)
        async for batch in memories.batches(db, memories.Filter(scopes=[scope], life="any")):
            rows = await _rows(db, batch, project)
            result.memories += len(rows)
            result.withheld += len(batch) - len(rows)
            if result.format == "jsonl":
                yield "".join(json.dumps(row, ensure_ascii=False) + "\n" for row in rows)
            elif rows:
                yield heading + "".join(map(markdown.write_row, rows))
                heading = ""
            if result.memories + result.withheld < total:
                context.progress("Exporting", result.memories + result.withheld, total)


async def _rows(db: Db, batch: Sequence[Memory], project: ExportedProject | None) -> list[dict[str, Any]]:
    leaving = [memory for memory in batch if not _stays(memory)]
    ids = [memory.id for memory in leaving]
    held = await revisions.held_among(db, ids)
    histories = defaultdict(list)
    for revision in await revisions.history(db, ids):
        histories[revision.memory_id].append(revision)
    rows = []
    for memory in leaving:
        history = _since_the_last_that_stays(histories[memory.id], held)
        # An edit that still waits in MEMORY.md has no revision yet. It goes as a row with none.
        shown = next((revision for revision in history if revision.rev == memory.rev), None)
        if shown and shown.snapshot.model_copy(update={"scope": memory.scope}) == memory:
            rows.append(as_row(shown, [revision for revision in history if revision is not shown], project))
        else:
            rows.append(memory.as_json())
    return rows


def _stays(memory: Memory) -> bool:
    return memory.local_only or memory.holds_secret


def _since_the_last_that_stays(history: Sequence[Revision], held: Collection[str]) -> list[Revision]:
    """What came before a withheld revision goes too: with its child missing, it would pass for a head."""
    dropped: set[str] = set()
    for revision in reversed(history):
        if revision.rev in dropped or revision.rev in held or _stays(revision.snapshot):
            dropped.update((revision.rev, *revision.parents))
    return [revision for revision in history if revision.rev not in dropped]


async def _write(path: Path, parts: AsyncIterator[str]) -> None:
    """The file appears whole or not at all."""
    target = path.resolve()
    if not target.parent.is_dir():
        raise NotFoundError("file_not_found", f"There is no folder {path.parent}.", path=str(path.parent))
    if target.exists() and not _is_export(target):
        raise RefusedError("file_exists", f"{path} exists and is not an export. Choose another name.")
    scratch = target.with_name(f".{target.name}.{os.urandom(4).hex()}.tmp")
    try:
        with open(scratch, "wb", opener=private_opener) as file:
            async for part in parts:
                file.write(part.encode())
            file.flush()
            os.fsync(file.fileno())
        scratch.replace(target)
    finally:
        scratch.unlink(missing_ok=True)


def _is_export(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        first = file.readline(_FIRST_LINE_BYTES)
    return not first or first.startswith(markdown.MARK.encode()) or b'"holdsSecret": false' in first

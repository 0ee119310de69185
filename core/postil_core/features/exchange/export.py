"""The `export` operation."""

import json
from collections.abc import AsyncIterator, Sequence
from pathlib import Path
from typing import Any, Literal

from pydantic import Field

from postil_core.base.errors import NotFoundError, RefusedError
from postil_core.base.files import replacing
from postil_core.base.home import GLOBAL
from postil_core.base.json_models import Model, Request
from postil_core.engine.context import Context
from postil_core.features.exchange.sync.converge import by_memory
from postil_core.features.exchange.sync.project_records import project_records
from postil_core.formats import export_markdown
from postil_core.formats.export_row import as_row
from postil_core.formats.records import ProjectRecord
from postil_core.formats.text import from_folder
from postil_core.model.memory import Memory
from postil_core.model.privacy import as_released, why_withheld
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
        yield f"{export_markdown.MARK}\n"
    for scope in scopes:
        project = next(iter(await project_records(db, [scope])), None)
        heading = export_markdown.write_heading(project.name if project else scope)
        async for batch in memories.batches(db, memories.Filter(scopes=[scope], life="any")):
            rows = await _rows(db, batch, project)
            result.memories += len(rows)
            result.withheld += len(batch) - len(rows)
            if result.format == "jsonl":
                yield "".join(json.dumps(row, ensure_ascii=False) + "\n" for row in rows)
            elif rows:
                yield heading + "".join(map(export_markdown.write_row, rows))
                heading = ""
            if result.memories + result.withheld < total:
                context.progress("Exporting", result.memories + result.withheld, total)


async def _rows(db: Db, batch: Sequence[Memory], project: ProjectRecord | None) -> list[dict[str, Any]]:
    histories = by_memory(await revisions.history(db, [memory.id for memory in batch]))
    rows = []
    for memory in batch:
        if why_withheld(memory, "store") or why_withheld(histories.get(memory.id, []), "store"):
            continue
        history = as_released(histories.get(memory.id, []))
        shown = next((revision for revision in history if revision.rev == memory.rev), None)
        if shown and shown.snapshot.content == memory.content:
            rows.append(as_row(shown, [revision for revision in history if revision is not shown], project))
        else:
            # An edit that still waits in MEMORY.md has no revision yet.
            rows.append(memory.as_json())
    return rows


async def _write(path: Path, parts: AsyncIterator[str]) -> None:
    """The file appears whole or not at all."""
    target = path.resolve()
    if not target.parent.is_dir():
        raise NotFoundError("file_not_found", f"There is no folder {path.parent}.", path=str(path.parent))
    if target.exists() and not _is_export(target):
        raise RefusedError("file_exists", f"{path} exists and is not an export. Choose another name.")
    with replacing(target) as file:
        async for part in parts:
            file.write(part.encode())


def _is_export(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        first = file.readline(_FIRST_LINE_BYTES)
    return not first or first.startswith(export_markdown.MARK.encode()) or b'"holdsSecret": false' in first

"""The `check` operation: the state of every anchor in a project, or of those on the code that a branch touches."""

import asyncio
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from pydantic import Field

from postil_core.base.errors import RefusedError
from postil_core.base.json_models import Model, Request, optional
from postil_core.base.secrets import redact
from postil_core.code.files.repo_settings import load_settings
from postil_core.code.files.trees import LiveTree
from postil_core.code.following.resolve import Placed
from postil_core.engine.context import Context
from postil_core.engine.in_place.once import imported_from, said_once
from postil_core.features.anchors.branch import Branch
from postil_core.features.anchors.commits import commits_of
from postil_core.features.anchors.locate import shown_memories
from postil_core.features.anchors.placement_cache import PlacementCache, placements_of
from postil_core.model.anchor import Anchor, CommitSummary, Location
from postil_core.model.excerpt import excerpt
from postil_core.model.finding import FileProblem, Fixed, Reference
from postil_core.model.memory import Memory
from postil_core.model.origin import Originated

_CONTENT_CHARS = 2000


class CheckRequest(Request):
    diff: str | None = Field(
        None, description="Keep to the code that changed since this branch or commit was left."
    )
    stale: bool = Field(False, description="Leave out the anchors that are fresh.")
    fix: bool = Field(
        False,
        description="Rewrite the places of shared notes whose code has moved; with docs, also what moved in documents.",
    )
    docs: bool = Field(
        False, description="Also find the paths and symbols that documents name, and that moved or are gone."
    )


class Checked(Originated, Location):
    id: str
    name: str
    excerpt: str
    content: str = Field(description=f"Its first {_CONTENT_CHARS:,} characters.")
    commits: list[CommitSummary] = Field([], description="Those that changed the code since, newest first.")
    changed_line: int | None = optional("With diff: the first line of its code that the branch changed.")


class CheckResult(Model):
    anchors: list[Checked]
    root: str = Field(description="The folder that the paths start from.")
    problems: list[FileProblem] = Field(
        [], description="The files that could not be read, and were left out."
    )
    references: list[Reference] | None = optional("With docs: what is out of date, and was not rewritten.")
    documents: int | None = optional("With docs: how many were checked.")
    fixed: list[Fixed] = Field([], description="With fix: what was rewritten.")


class _Row(NamedTuple):
    memory: Memory
    anchor: Anchor
    place: Placed
    changed_line: int | None = None


async def check(context: Context, request: CheckRequest) -> CheckResult:
    placements, notes = await placements_of(context), (await context.in_place()).notes
    if not placements.root.is_dir():
        raise RefusedError("no_project", "This project has no checkout here. Run the check inside one.")
    await notes.refresh("now")
    rows, problems = await _rows(context, placements, request, await notes.problems())
    fixed = []
    if request.fix:
        from postil_core.features.anchors.moves import rewrite_places

        shared = {row.memory.id: row.memory for row in rows if row.memory.origin == "shared"}
        if fixed := await rewrite_places(context, placements, list(shared.values())):
            rows, problems = await _rows(context, placements, request, await notes.problems())
    rows = [row for row in rows if not request.stale or row.place.state != "fresh"]
    rows.sort(key=lambda row: (row.place.path, row.place.line or 0, row.memory.name))
    commits = await commits_of(context, placements.root, [(row.anchor, row.place.location) for row in rows])
    anchors = list(map(_checked, rows, commits))
    result = CheckResult(anchors=anchors, root=str(placements.root), problems=problems, fixed=fixed)
    if request.docs:
        await _check_documents(context, request, result)
    return result


async def _check_documents(context: Context, request: CheckRequest, result: CheckResult) -> None:
    from postil_core.features.anchors import references

    layer = (await context.in_place()).documents
    # Settings that cannot be read hide every document, and a check of none must not pass.
    load_settings(layer.root)
    await layer.refresh("now")
    context.progress("Reading the documents against history", None, None)
    folders, run = references.checked_documents(layer), context.offload.run
    stale = await run(references.stale_names, layer.root, {}, folders, request.diff)
    result.references, result.documents = references.as_references(stale), len(folders)
    result.problems += await layer.problems()
    if request.fix:
        result.fixed += references.rewrite_moved(layer.root, stale)
        result.references = [each for each in result.references if each.state == "gone"]


async def _rows(
    context: Context, placements: PlacementCache, request: CheckRequest, problems: list[FileProblem]
) -> tuple[list[_Row], list[FileProblem]]:
    db = await context.read(files="notes")
    await placements.refresh(db, files="now", progress=context.progress)
    wants_fresh = request.fix or not request.stale
    entries = placements.saved.by_id.items()
    ids = [id_ for id_, entry in entries if wants_fresh or any(p.state != "fresh" for p in entry.places)]
    memories = await shown_memories(context, db, ids)
    if any(map(imported_from, memories)):
        memories = await said_once(await context.read(), memories)
    await placements.update(memories)
    rows = [_Row(m, *pair) for m in memories for pair in zip(m.anchors, placements.places(m), strict=True)]
    if request.diff is None:
        return rows, problems
    return await asyncio.to_thread(_on_branch, placements.root, request.diff, rows, problems)


def _on_branch(
    root: Path, base: str, rows: Sequence[_Row], problems: Sequence[FileProblem]
) -> tuple[list[_Row], list[FileProblem]]:
    """A note that the branch itself brings counts too, unless all is well with it."""
    with LiveTree(root) as tree:
        branch = Branch(tree, base)
        lines = [branch.touched_at(row.anchor, row.place) for row in rows]
    touched = [
        row._replace(changed_line=line or None)
        for row, line in zip(rows, lines, strict=True)
        if line is not None or (row.memory.file in branch.paths and row.place.state != "fresh")
    ]
    return touched, [problem for problem in problems if problem.file in branch.paths]


def _checked(row: _Row, commits: list[CommitSummary]) -> Checked:
    memory = row.memory
    return Checked(
        **dict(row.place.location),
        **memory.whence,
        id=memory.id,
        name=memory.name,
        excerpt=excerpt(memory.content),
        content=redact(memory.content)[:_CONTENT_CHARS],
        commits=commits,
        changed_line=row.changed_line,
    )

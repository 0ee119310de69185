"""Listing projects, and mending one that has split in two."""

from pydantic import Field

from postil_core.base.json_models import Model, Request
from postil_core.engine.context import Context
from postil_core.engine.projects import identify
from postil_core.engine.projects.identify import merge_projects
from postil_core.engine.writing.writer import writing
from postil_core.store import health, projects


class ProjectRow(Model):
    id: str
    name: str
    keys: list[str]
    roots: list[str]
    memories: int
    current: bool


class ProjectList(Model):
    projects: list[ProjectRow]


class LinkRequest(Request):
    target: str = Field(description="The id or name of the project that this folder belongs to.")


class LinkResult(Model):
    id: str
    moved: int = Field(description="How many memories the folder's former project brought along.")


async def list_projects(context: Context, request: Request) -> ProjectList:
    db = await context.read()
    here = await context.project()
    counts, checkouts = await health.active_by(db, "scope"), await projects.checkouts(db)
    rows = [
        ProjectRow(
            id=project.id,
            name=project.name,
            keys=list(project.keys),
            roots=[checkout.root for checkout in checkouts if checkout.project_id == project.id],
            memories=counts.get(project.id, 0),
            current=project.id == here.id,
        )
        for project in (await projects.known(db)).values()
        if not project.merged_into
    ]
    return ProjectList(projects=rows)


async def link(context: Context, request: LinkRequest) -> LinkResult:
    target = await identify.named(await context.read(), request.target)
    here = await context.project()
    async with writing(context) as writer:
        moved = 0 if here.id == target.id else await merge_projects(writer.db, here.id, target.id)
    return LinkResult(id=target.id, moved=moved)

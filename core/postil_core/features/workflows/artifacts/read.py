"""Listing, showing and checking artifacts."""

from pathlib import Path

from pydantic import Field

from postil_core.base.json_models import Model, Request
from postil_core.engine.context import Context, Scope
from postil_core.features.workflows.artifacts.catalog import (
    TROUBLE,
    ArtifactAddress,
    ArtifactCard,
    ArtifactCatalog,
)
from postil_core.features.workflows.artifacts.content import as_text, read_limited
from postil_core.features.workflows.artifacts.manifest import FOLDER
from postil_core.model.diagnosis import Diagnosis, warning


class ArtifactListRequest(Request):
    scope: Scope = Field("auto", description="Where to look; auto is this project and global.")
    all_projects: bool = Field(False, description="Look in every project.")


class ArtifactList(Model):
    artifacts: list[ArtifactCard]


class ArtifactDetail(ArtifactCard):
    content: str | None = Field(description="Given in the states ok and changed.")


class ArtifactCheck(ArtifactList):
    ok: bool
    unlisted: list[str] = Field(description="Files under artifacts/ that the manifest does not have.")


async def list_artifacts(context: Context, request: ArtifactListRequest) -> ArtifactList:
    catalog, scopes = (
        await ArtifactCatalog.open(context, await context.read()),
        await context.scopes(request.scope),
    )
    paths = [
        path for path in sorted(catalog.manifest) if request.all_projects or catalog.scope_of(path) in scopes
    ]
    return ArtifactList(artifacts=[catalog.card(path) for path in paths])


async def show(context: Context, request: ArtifactAddress) -> ArtifactDetail:
    catalog = await ArtifactCatalog.open(context, await context.read())
    card = catalog.card(catalog.find(request.name, await context.scopes(request.scope)))
    content = (
        as_text(read_limited(Path(card.file))) if card.file and card.state in ("ok", "changed") else None
    )
    return ArtifactDetail(**card.model_dump(), content=content)


async def check(context: Context, request: Request) -> ArtifactCheck:
    catalog = await ArtifactCatalog.open(context, await context.read())
    cards = [catalog.card(path) for path in sorted(catalog.manifest)]
    files = [file for file in (catalog.root / FOLDER).rglob("*") if file.is_symlink() or file.is_file()]
    unlisted = sorted({file.relative_to(catalog.root).as_posix() for file in files} - catalog.manifest.keys())
    return ArtifactCheck(artifacts=cards, ok=all(card.state == "ok" for card in cards), unlisted=unlisted)


async def diagnose(context: Context) -> list[Diagnosis]:
    found = []
    for card in (await check(context, Request())).artifacts:
        if card.state != "ok":
            problem, _, remedy = TROUBLE[card.state].partition(". ")
            message = f"{card.path} {problem}."
            found.append(warning("artifacts", message, f"{remedy}."))
    return found

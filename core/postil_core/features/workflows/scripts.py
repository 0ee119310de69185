"""The scripts that a runbook names: where each one is, and whether it can be relied on."""

import os
from dataclasses import dataclass
from pathlib import Path

from postil_core.engine.context import Context
from postil_core.features.workflows.artifacts.catalog import TROUBLE, ArtifactCatalog
from postil_core.features.workflows.artifacts.manifest import checksum_of
from postil_core.model.runbook.values import Runbook, Script
from postil_core.store.db import Db

_OTHER_CHECKSUM = "does not have the checksum that the runbook gives"


@dataclass(frozen=True)
class LocatedScript:
    script: Script
    file: Path | None = None
    trouble: str | None = None
    """The rest of a sentence that begins with the script's name."""


async def find_scripts(context: Context, db: Db, runbook: Runbook, scope: str | None) -> list[LocatedScript]:
    """`scope` is the workflow's, where its artifacts are looked for first."""
    if not runbook.reusable_scripts:
        return []
    catalog, scopes = await ArtifactCatalog.open(context, db), await context.scopes()
    scopes = [scope, *scopes] if scope and scope not in scopes else scopes
    root = (await context.project()).root if context.has_project else None
    return [
        _in_repository(script, root) if script.owner == "repo" else _in_catalog(script, catalog, scopes)
        for script in runbook.reusable_scripts
    ]


def _in_catalog(script: Script, catalog: ArtifactCatalog, scopes: list[str]) -> LocatedScript:
    paths = catalog.matching(script.path, scopes)
    if not paths:
        return LocatedScript(script, trouble="is not an artifact. Add it, or give it `owner: repo`")
    card = catalog.card(paths[0])
    trouble = TROUBLE.get(card.state) or (
        None if script.checksum in (None, card.checksum) else _OTHER_CHECKSUM
    )
    return LocatedScript(script, Path(card.file) if card.file else None, trouble)


def _in_repository(script: Script, root: Path | None) -> LocatedScript:
    if (
        root is None
        or not os.path.isfile(file := root / script.path)  # noqa: PTH113 - never raises
        or not file.resolve().is_relative_to(root)
    ):
        return LocatedScript(script, trouble="is not a file in this repository")
    matches = script.checksum is None or script.checksum == checksum_of(file.read_bytes())
    return LocatedScript(script, file, None if matches else _OTHER_CHECKSUM)

"""Artifacts on their way in and out. A script is never merged line by line: nobody would have run the result."""

from collections.abc import Collection, Mapping
from pathlib import Path

from postil_core.base.files import write_atomically
from postil_core.features.exchange.sync.intake import Intake
from postil_core.features.exchange.sync.layout import Listed
from postil_core.features.exchange.sync.pages import beside
from postil_core.features.workflows.artifacts.catalog import ArtifactCatalog
from postil_core.features.workflows.artifacts.manifest import Artifact, locate
from postil_core.store import revisions

Artifacts = Mapping[str, Listed]


async def take_artifacts(intake: Intake, base: Artifacts, theirs: Artifacts) -> None:
    """Apply what the other side changed since the base. Where both did, theirs is put beside ours."""
    changed = sorted(path for path in base.keys() | theirs.keys() if base.get(path) != theirs.get(path))
    if not changed:
        return
    async with intake.context.store.writer() as db:
        catalog, aliases = await ArtifactCatalog.open(intake.context, db), await revisions.aliases(db)
        for path in changed:
            old, new = (_in_scope(each[path], aliases) if path in each else None for each in (base, theirs))
            if not any(each and each.entry.scope in intake.ignored for each in (old, new)):
                _take(intake, catalog, path, old, new)
        if catalog.manifest or base:
            catalog.save()


def artifacts_here(catalog: ArtifactCatalog, scopes: Collection[str]) -> dict[str, Listed | None]:
    """None for one that may not leave as it is."""
    paths = [path for path in catalog.manifest if catalog.scope_of(path) in scopes]
    return {path: _listed(catalog, path) if catalog.card(path).state == "ok" else None for path in paths}


def with_scope(listed: Listed, scope: str) -> Listed:
    return listed._replace(entry=listed.entry.model_copy(update={"scope": scope}))


def _in_scope(listed: Listed, aliases: Mapping[str, str]) -> Listed:
    return with_scope(listed, aliases.get(listed.entry.scope, listed.entry.scope))


def _listed(catalog: ArtifactCatalog, path: str) -> Listed:
    return with_scope(
        Listed(catalog.manifest[path], (catalog.root / path).read_bytes()), catalog.scope_of(path)
    )


def _take(
    intake: Intake, catalog: ArtifactCatalog, path: str, base: Listed | None, theirs: Listed | None
) -> None:
    file, warnings = locate(catalog.root, path), intake.arrived.warnings
    if file is None:
        warnings.append(f"{path} leads out of the store here, so the other side's was left out.")
        return
    ours = _listed(catalog, path) if path in catalog.manifest and file.is_file() else None
    if theirs in (base, ours):
        return
    if theirs is None:
        if ours == base:
            file.unlink()
            del catalog.manifest[path]
            intake.arrived.files.append(path)
        return
    if file.exists() and file.read_bytes() not in (theirs.data, base and base.data):
        if base and base.data == theirs.data:
            return
        aside = beside(path, theirs.data)
        if aside in catalog.manifest:
            return
        warnings.append(f"Both sides changed {path}. Theirs is now {aside}.")
        path, theirs = aside, theirs._replace(entry=_named(theirs.entry, Path(aside).name))
    elif ours and ours != base and ours.data == theirs.data:
        return
    _put(intake, catalog, path, theirs)


def _named(entry: Artifact, name: str) -> Artifact:
    return entry.model_copy(update={"name": name})


def _put(intake: Intake, catalog: ArtifactCatalog, path: str, artifact: Listed) -> None:
    write_atomically(catalog.root / path, artifact.data)
    if artifact.entry.kind == "script":
        (catalog.root / path).chmod(0o700)
    catalog.manifest[path] = artifact.entry
    intake.arrived.files.append(path)
    if catalog.card(path).state == "secret":
        intake.arrived.warnings.append(f"{path} came with what seems a secret. Take it out.")

"""Turning what may leave of some scopes into the layout's files."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, TypeVar

from postil_core.base.home import GLOBAL
from postil_core.base.secrets import redact
from postil_core.engine.context import Context
from postil_core.engine.memory_md.folder import MEMORY_MD, version_of
from postil_core.engine.writing.writer import writing
from postil_core.features.exchange.sync import layout, pages
from postil_core.features.exchange.sync.converge import by_memory
from postil_core.features.exchange.sync.layout import Listed, Page, SyncPayload
from postil_core.features.exchange.sync.outline import places
from postil_core.features.exchange.sync.project_records import project_records
from postil_core.features.exchange.sync.shared_artifacts import artifacts_here, with_scope
from postil_core.features.workflows.artifacts.catalog import TROUBLE, ArtifactCatalog
from postil_core.features.workflows.artifacts.manifest import locate
from postil_core.formats.memory_md.document import SHORT_ID_CHARS
from postil_core.formats.records import Purge
from postil_core.model.memory import Memory
from postil_core.model.privacy import PrivateTexts, Withheld, as_released, why_withheld
from postil_core.model.revision import Revision
from postil_core.model.run import Run
from postil_core.model.runbook.parse import check_runbook
from postil_core.store import memories, projects, revisions, sync, workflow_runs
from postil_core.store.db import Db

# Few enough that their folders fit on git's command line on any system.
BATCH = 400

Item = TypeVar("Item")
Changes = dict[str, bytes | None]
"""None removes the file."""


@dataclass
class Outbound:
    context: Context
    db: Db
    scopes: Collection[str]
    withheld: Counter[Withheld] = field(default_factory=Counter)
    warnings: list[str] = field(default_factory=list)
    _private: "_Private | None" = None

    async def memory_files(self, ids: Sequence[str], there: Collection[str] = ()) -> dict[str, bytes]:
        """These memories' revisions, runs and purges, except at the paths that the other side has."""
        aliases = await revisions.aliases(self.db)
        runs = await workflow_runs.of(self.db, ids)
        purged = await sync.purge_scopes(self.db, ids)
        records: list[Revision | Run | Purge] = [
            Purge(memory_id=id_, scope=scope) for id_, scope in purged.items() if scope in self.scopes
        ]
        for id_, history in by_memory(await revisions.history(self.db, ids)).items():
            if any(aliases.get(r.snapshot.scope, r.snapshot.scope) not in self.scopes for r in history):
                continue
            already_out = {r.rev for r in history if layout.path_of(r) in there}
            if reason := why_withheld(history, "store", already_out=already_out):
                self.withheld[reason] += 1
                continue
            records += (released := as_released(history))
            hidden = {sent.rev for sent, kept in zip(released, history, strict=True) if sent is not kept}
            for run in (run for run in runs[id_] if run.rev not in hidden):
                where = aliases.get(run.project, run.project) if run.project else None
                if (where is None or where in self.scopes) and not why_withheld(run.note, "store"):
                    records.append(run)
        return {
            path: layout.bytes_of(each) for each in records if (path := layout.path_of(each)) not in there
        }

    async def other_files(self, there: SyncPayload) -> Changes:
        """How the other side's projects, pages and artifacts must change to match ours."""
        catalog, aliases = await ArtifactCatalog.open(self.context, self.db), await revisions.aliases(self.db)
        records = await project_records(self.db, {*self.scopes} & await occupied(self.context, self.db))
        changes: Changes = {
            layout.path_of(record): layout.bytes_of(record)
            for record in records
            if record not in there.projects
        }
        for scope in sorted(self.scopes):
            ids = sorted([scope, *(alias for alias, into in aliases.items() if into == scope)])
            changes |= await self._pages(scope, ids, there)
            changes |= await self._artifacts(catalog, scope, ids, there)
        return changes

    async def _pages(self, scope: str, ids: Sequence[str], there: SyncPayload) -> Changes:
        """A project with several ids keeps its pages under the first."""
        pinned = await memories.pinned(self.db, scope)
        shared = {m.id[:SHORT_ID_CHARS] for m in pinned if not why_withheld(m, "store")}
        # A memory that was made local only after it had left keeps its place on the other machines.
        here = pages.pages_here(
            self.db.home.memory_dir(scope), shared | places(there.pages.get(Page(ids[0], MEMORY_MD), ""))
        )
        changes: Changes = {}
        # A link that leads nowhere just now, as to a disk that is not mounted, is no deletion.
        staying = {name for name, _ in version_of(self.db.home.memory_dir(scope))} - here.keys()
        for name, text in here.items():
            page = Page(ids[0], name)
            if pages.says_the_same(Page(scope, name), text, there.pages.get(page)):
                continue
            if reason := pages.why_it_stays(page, text, (await self._what_stays()).texts):
                staying.add(name)
                self.warnings.append(
                    redact(f"{self.db.home.memory_dir(scope) / name} {reason}, so it stays here.")
                )
            else:
                changes[page.path] = pages.encoded(text)
        for page in there.pages:
            if (
                page.scope in ids
                and page.name not in staying
                and (page.scope != ids[0] or page.name not in here)
            ):
                changes[page.path] = None
        return changes

    async def _artifacts(
        self, catalog: ArtifactCatalog, scope: str, ids: Sequence[str], there: SyncPayload
    ) -> Changes:
        changes: Changes = {}
        for path, artifact in there.artifacts.items():
            if artifact.entry.scope in ids and path not in catalog.manifest and locate(catalog.root, path):
                changes |= dict.fromkeys(layout.files_of(path, artifact))
        for path, listed in artifacts_here(catalog, [scope]).items():
            if listed and (sent := with_scope(listed, ids[0])) == there.artifacts.get(path):
                continue
            trouble = await self._why_it_stays(path, listed) if listed else TROUBLE[catalog.card(path).state]
            if trouble:
                self.warnings.append(redact(f"{path} stays here: it {trouble}."))
            else:
                changes |= layout.files_of(path, sent)
        return changes

    async def _why_it_stays(self, path: str, artifact: Listed) -> str | None:
        private, entry = await self._what_stays(), artifact.entry
        text = "\n".join((path, entry.name, entry.description, artifact.data.decode(errors="replace")))
        if reason := why_withheld(text, "store", private=private.texts):
            return pages.HOLDS[reason]
        if (names := {path, entry.name}) & private.scripts:
            workflows = memories.batches(self.db, memories.Filter(type="workflow"))
            leaving = [each async for batch in workflows for each in batch if not why_withheld(each, "store")]
            return None if names & _scripts_of(leaving) else "serves only a workflow that is local only"
        return None

    async def _what_stays(self) -> "_Private":
        """Read only once a file has changed, since it looks at every memory."""
        if self._private is None:
            history = await revisions.history(self.db, await sync.private_ids(self.db))
            versions = [revision.snapshot for revision in history]
            self._private = _Private(
                PrivateTexts(versions, await sync.purged_ids(self.db)), _scripts_of(versions)
            )
        return self._private


class _Private(NamedTuple):
    texts: PrivateTexts
    scripts: set[str]


def _scripts_of(some: Sequence[Memory]) -> set[str]:
    """The names and paths of the artifacts that the workflows among them use."""
    runbooks = (check_runbook(each.content)[0] for each in some if each.type == "workflow")
    return {
        script.path for each in runbooks if each for script in each.reusable_scripts if script.owner != "repo"
    }


async def all_scopes(db: Db) -> list[str]:
    return [
        GLOBAL,
        *(project.id for project in (await projects.known(db)).values() if not project.merged_into),
    ]


async def occupied(context: Context, db: Db) -> set[str]:
    """The scopes that have, or had, something of their own in this store."""
    catalog = await ArtifactCatalog.open(context, db)
    with_pages = {scope for scope in await all_scopes(db) if version_of(db.home.memory_dir(scope))}
    return with_pages | await sync.scopes_in_use(db) | set(map(catalog.scope_of, catalog.manifest))


async def store_hand_edits(context: Context) -> None:
    """What was typed into any MEMORY.md becomes revisions. An ordinary write does so for two scopes only."""
    async with writing(context) as writer:
        for scope in await all_scopes(writer.db):
            if version_of(context.home.memory_dir(scope)):
                writer.publish(scope)


def batches(items: Sequence[Item]) -> Iterator[Sequence[Item]]:
    return (items[start : start + BATCH] for start in range(0, len(items), BATCH))

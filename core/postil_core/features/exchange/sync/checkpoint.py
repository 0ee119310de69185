"""One round with the repository: take in what the remote's tip has, then commit the store on top of it.

With a remote there is only ever one commit that it lacks, made anew each round. So what was purged, excluded or
made local only since an earlier round is in no commit that a push could send.
"""

from collections.abc import AsyncIterator, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass

from pydantic import ValidationError

from postil_core import __version__
from postil_core.base.json_models import Model
from postil_core.engine.context import Context
from postil_core.features.exchange.sync import layout, scopes
from postil_core.features.exchange.sync.intake import Intake
from postil_core.features.exchange.sync.layout import MEMORIES, Files, SyncPayload
from postil_core.features.exchange.sync.merging import take_all
from postil_core.features.exchange.sync.outbound import BATCH, Changes, Outbound, batches
from postil_core.features.exchange.sync.repository import ROOT, CommitDraft, Repository, drafting
from postil_core.store import changelog, revisions, sync, workflow_runs
from postil_core.store.changelog import Position
from postil_core.store.db import Db

_OTHER_FOLDERS = ("projects", "pages", "artifacts", "manifest")


class State(Model):
    """How far the last round got. Where any of it no longer holds, the next looks at everything."""

    version: str
    checkpoint: str
    tip: str | None
    position: str
    run_seq: int
    included: list[str]
    excluded: list[str]
    aliases: dict[str, str]


@dataclass
class Round:
    context: Context
    repository: Repository
    state: State | None
    head: str | None
    tip: str | None
    """The remote's. None if it is empty, or there is none."""
    has_remote: bool

    async def run(self, intake: Intake) -> tuple[State, Outbound]:
        state = self.state
        # Not from HEAD, which a `git pull` by hand would have moved without anything being merged.
        base = await self.repository.merge_base(state.checkpoint, self.tip) if state else None
        follows = state and (state.version, state.checkpoint, state.tip) == (__version__, self.head, base)
        listed = await self.repository.files(self.tip, _OTHER_FOLDERS)
        theirs = layout.read(await self.repository.read(listed))
        await intake.projects(theirs.projects)
        await scopes.include_newcomers(self.context, theirs.projects)
        db = await self.context.store.reader()
        choice = await scopes.choice(db)
        intake.ignored = choice.excluded
        since = state if follows and state and (state.included, state.excluded) == choice else None

        news = _folders(await self.repository.changed(base if since else None, self.tip))
        aliases = await revisions.aliases(db)
        at_base = theirs if base == self.tip else await self._other_files(base)
        before = (
            _without_unreadable(_applied(at_base, state, aliases), theirs, listed) if state else SyncPayload()
        )
        await take_all(intake, self._memory_files(intake, news), base=before, theirs=theirs)
        outbound = Outbound(self.context, await self.context.store.reader(), choice.included)
        position, run_seq, checkpoint = await self._commit(outbound, since, news, theirs)
        reached = State(
            version=__version__,
            checkpoint=checkpoint,
            tip=self.tip,
            position=str(position),
            run_seq=run_seq,
            aliases=aliases,
            **choice._asdict(),
        )
        return reached, outbound

    async def _other_files(self, commit: str | None) -> SyncPayload:
        return layout.read(await self.repository.read(await self.repository.files(commit, _OTHER_FOLDERS)))

    async def _memory_files(self, intake: Intake, news: Sequence[str]) -> AsyncIterator[Files]:
        sources = [(self.tip, news)]
        if self.head not in (None, self.tip, self.state and self.state.checkpoint):
            # The database was put back from a backup, and our own checkpoint has what came after.
            await intake.projects((await self._other_files(self.head)).projects)
            sources.append((self.head, _folders(await self.repository.changed(None, self.head))))
        for commit, folders in sources:
            for index, batch in enumerate(batches(folders)):
                self.context.progress("Merging", index * BATCH, len(folders))
                yield await self.repository.read(await self.repository.files(commit, batch))

    async def _commit(
        self, outbound: Outbound, since: State | None, news: Sequence[str], theirs: SyncPayload
    ) -> tuple[Position, int, str]:
        db = outbound.db
        # Noted before anything is read, so that what is saved meanwhile is looked at again.
        position = await changelog.latest(db)
        changes = await changelog.since(db, Position.parse(since.position)) if since else None
        run_seq = since.run_seq if since else 0
        runs = await workflow_runs.since(db, run_seq)
        ids = await sync.all_ids(db) if changes is None else [change.memory_id for change in changes]
        folders = sorted({*news, *map(layout.folder_of, [*ids, *(run.memory_id for _, run in runs)])})
        others = await outbound.other_files(theirs)
        checkpoint = self.head
        if not (checkpoint and checkpoint == self.tip) or folders or others or changes is None:
            checkpoint = await self._draft(outbound, folders, others, on_head=changes is not None)
        if checkpoint != self.head:
            await self.repository.move_to(checkpoint)
        return position, max((seq for seq, _ in runs), default=run_seq), checkpoint

    async def _draft(
        self, outbound: Outbound, folders: Sequence[str], others: Changes, *, on_head: bool
    ) -> str:
        """With `on_head`, the folders that are not named stay as the last checkpoint has them."""
        repository = self.repository
        with drafting() as draft:
            tip_tree, kept = await repository.find_all(
                self.tip and f"{self.tip}^{{tree}}", self.head and f"{self.head}:{ROOT}/{MEMORIES}"
            )
            draft.begin_with(tip_tree)
            if on_head and kept:
                draft.link(MEMORIES, "040000", kept)
            for index, batch in enumerate(batches(folders)):
                self.context.progress("Committing", index * BATCH, len(folders))
                await self._redo(draft, outbound, batch)
            draft.put(layout.FORMAT_FILE, layout.as_json({"format": layout.FORMAT}))
            for path, data in others.items():
                draft.put(path, data)
            made = await repository.commit(draft, self.tip if self.has_remote else self.head, "Sync memories")
        return await self._unless_redundant(made, tip_tree)

    async def _redo(self, draft: CommitDraft, outbound: Outbound, folders: Sequence[str]) -> None:
        """A memory's folder holds what the remote has, and whatever else of it may leave now."""
        there = await self.repository.files(self.tip, folders)
        ours = await outbound.memory_files(
            [id_ for folder in folders if (id_ := layout.memory_id_in(folder))], there
        )
        purged = set(_folders(path for path in ours if path.endswith(layout.PURGED)))
        for folder in folders:
            draft.put(folder, None)
        for path, blob in there.items():
            if path.rpartition("/")[0] not in purged:
                draft.link(path, blob.mode, blob.id)
        for path, data in ours.items():
            draft.put(path, data)

    async def _unless_redundant(self, made: str, tip_tree: str | None) -> str:
        tree, head_tree, parent = await self.repository.find_all(
            f"{made}^{{tree}}", self.head and f"{self.head}^{{tree}}", self.head and f"{self.head}^"
        )
        if self.tip and tree == tip_tree:
            return self.tip
        if self.head and tree == head_tree and (not self.has_remote or parent == self.tip):
            return self.head
        return made


async def last_state(db: Db) -> State | None:
    try:
        return State.model_validate_json(await sync.state(db) or "")
    except ValidationError:
        return None


async def record_state(context: Context, state: State) -> None:
    async with context.store.writer() as db:
        await sync.record_state(db, state.model_dump_json())


def _applied(base: SyncPayload, then: State, aliases: Mapping[str, str]) -> SyncPayload:
    """The part of the base that had reached this store's files. Only that can have been deleted from them."""

    def reached(scope: str) -> bool:
        here = then.aliases.get(scope, scope)
        return here not in then.excluded and here == aliases.get(scope, scope)

    return SyncPayload(
        pages={page: text for page, text in base.pages.items() if reached(page.scope)},
        artifacts={path: each for path, each in base.artifacts.items() if reached(each.entry.scope)},
    )


def _without_unreadable(base: SyncPayload, theirs: SyncPayload, paths: Collection[str]) -> SyncPayload:
    """A file that the other side has, but that is damaged, too large or a link, was not deleted there."""
    return SyncPayload(
        pages={
            page: text for page, text in base.pages.items() if page in theirs.pages or page.path not in paths
        },
        artifacts={
            path: each
            for path, each in base.artifacts.items()
            if path in theirs.artifacts or not any(file in paths for file in layout.files_of(path, each))
        },
    )


def _folders(paths: Iterable[str]) -> list[str]:
    return sorted({"/".join(path.split("/")[:3]) for path in paths if path.startswith(f"{MEMORIES}/")})

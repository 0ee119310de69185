"""`sync` and `sync init`: fetch, merge, commit, and push if asked to."""

from collections.abc import Sequence
from typing import Literal

from pydantic import Field

from postil_core.base.errors import PostilError
from postil_core.base.home import GLOBAL
from postil_core.base.json_models import Model, Request
from postil_core.base.locks import locked
from postil_core.engine.context import Context
from postil_core.features.exchange.sync import layout, remote, scopes
from postil_core.features.exchange.sync.checkpoint import Round, State, last_state, record_state
from postil_core.features.exchange.sync.intake import Intake
from postil_core.features.exchange.sync.merging import stage, withheld_warnings
from postil_core.features.exchange.sync.movement import Incoming, Movement, incoming, movement_of
from postil_core.features.exchange.sync.outbound import Outbound, batches, occupied, store_hand_edits
from postil_core.features.exchange.sync.remote import Tip
from postil_core.features.exchange.sync.repository import ROOT, Repository
from postil_core.git.store_runner import without_credentials
from postil_core.model.diagnosis import RemainingCopy
from postil_core.model.memory import Memory
from postil_core.store import revisions

Status = Literal["local_only", "up_to_date", "merged", "pushed"]

_PUSH_ATTEMPTS = 4


class SyncRequest(Request):
    push: bool = Field(False, description="Send this store's changes to the remote too.")
    dry_run: bool = Field(False, description="Show what would move, and change nothing.")


class InitRequest(SyncRequest):
    url: str = Field(description="A git repository that is empty, or that another machine syncs with.")


class SyncResult(Model):
    status: Status
    dry_run: bool
    remote: str | None
    incoming: Incoming
    outgoing: Movement = Field(
        description="What was pushed or waits for a push; with no remote, what was committed."
    )
    ambiguities: int = Field(description="How many are pending afterwards.")
    included: list[str] = Field(description="The scopes that sync.")
    not_included: list[str] = Field(
        description="Projects that have something to send, once they are included."
    )
    warnings: list[str]


async def sync(context: Context, request: SyncRequest) -> SyncResult:
    return await _staged(context, request, None)


async def init(context: Context, request: InitRequest) -> SyncResult:
    return await _staged(
        context, request, remote.checked_url(request.url, context.folder or context.home.root)
    )


async def copies_in_git(context: Context, versions: Sequence[Memory]) -> list[RemainingCopy]:
    """A purge's hook."""
    repository = Repository(context.home.root)
    folders = sorted({f"{ROOT}/{layout.folder_of(memory.id)}" for memory in versions})
    for batch in batches(folders if repository.folder.exists() else []):
        try:
            holds = (await repository.git("rev-list", "-1", "--all", "--reflog", "--", *batch)).output
        except PostilError:
            holds = b"git cannot be asked"
        if holds:
            reason = "A purge does not rewrite git history, here or on the remote."
            return [RemainingCopy(path=str(repository.folder), reason=reason)]
    return []


async def _staged(context: Context, request: SyncRequest, new_url: str | None) -> SyncResult:
    async with stage(context, dry_run=request.dry_run) as target:
        await store_hand_edits(target)
        repository = Repository(target.home.root)
        if request.dry_run:
            Repository(context.home.root).share_objects_with(repository)
        async with locked(target.home, "sync"):
            await repository.prepare()
            result = await _Sync(target, repository, request).run(new_url)
    result.warnings = [
        each.replace(str(target.home.root), str(context.home.root)) for each in result.warnings
    ]
    return result


class _Sync:
    def __init__(self, context: Context, repository: Repository, request: SyncRequest) -> None:
        self.context = context
        self.repository = repository
        self.request = request
        self.intake = Intake(context, keeps_trust=True)

    async def run(self, new_url: str | None) -> SyncResult:
        repository = self.repository
        old_url, began_at = await remote.url_of(repository), await repository.head()
        url = new_url or old_url
        # A new address is kept only once it has answered.
        tip = await remote.fetch(repository, new_url) if new_url else await self._fetch(url)
        if new_url and new_url != old_url:
            await remote.set_url(repository, new_url)
            if old_url:
                self.intake.arrived.warnings.append(
                    f"The remote was {without_credentials(old_url)} until now."
                )
        is_beginning = self.context.has_project and bool(new_url or began_at is None)
        await scopes.include_undecided(
            self.context, await self.context.scopes() if is_beginning else [GLOBAL]
        )

        for _ in range(_PUSH_ATTEMPTS):
            state, outbound = await self._round(tip.commit, has_remote=bool(url))
            pushes = self.request.push and state.checkpoint != tip.commit
            if not (url and pushes) or await self._push(url, tip, state):
                return await self._result(
                    url, state, outbound, tip.commit if url else began_at, pushed=pushes
                )
            tip = await remote.fetch(repository, url)
        raise remote.rejected(url or "", "other machines kept pushing first")

    async def _fetch(self, url: str | None) -> Tip:
        if url is None:
            return Tip()
        self.context.progress("Fetching", None, None)
        try:
            return await remote.fetch(self.repository, url)
        except PostilError:
            # The checkpoint is made all the same, on the tip as it was last seen.
            state = await last_state(await self.context.store.reader())
            if state and state.checkpoint == await self.repository.head():
                await self._round(state.tip, has_remote=True)
            raise

    async def _round(self, tip: str | None, *, has_remote: bool) -> tuple[State, Outbound]:
        last, head = await last_state(await self.context.store.reader()), await self.repository.head()
        state, outbound = await Round(self.context, self.repository, last, head, tip, has_remote).run(
            self.intake
        )
        await record_state(self.context, state)
        return state, outbound

    async def _push(self, url: str, tip: Tip, state: State) -> bool:
        if self.request.dry_run:
            return True
        self.context.progress("Pushing", None, None)
        accepted = await remote.push(self.repository, url, tip, state.checkpoint)
        if accepted:
            await record_state(self.context, state.model_copy(update={"tip": state.checkpoint}))
        return accepted

    async def _result(
        self, url: str | None, state: State, outbound: Outbound, before: str | None, *, pushed: bool
    ) -> SyncResult:
        db, arrived = await self.context.store.reader(), self.intake.arrived
        came = await incoming(db, arrived)
        paths = await self.repository.changed(before, state.checkpoint, "AM")
        removed = await self.repository.changed(before, state.checkpoint, "D") if before else []
        aliases = await revisions.aliases(db)
        with_remote: Status = "pushed" if pushed else "up_to_date" if came.is_empty else "merged"
        return SyncResult(
            status=with_remote if url else "local_only",
            dry_run=self.request.dry_run,
            remote=url and without_credentials(url),
            incoming=came,
            outgoing=await movement_of(
                db, [*paths, *(path for path in removed if not layout.memory_id_in(path))]
            ),
            ambiguities=arrived.ambiguities,
            included=state.included,
            not_included=sorted(
                await occupied(self.context, db) - {*state.included, *state.excluded, *aliases}
            ),
            warnings=list(dict.fromkeys([*arrived.warnings, *withheld_warnings(outbound)])),
        )

"""Merging another store into this one, whether it lies in a folder or comes as files."""

from collections.abc import AsyncIterable, AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from typing import Literal

from pydantic import Field

from postil_core.base.errors import NotFoundError, RefusedError
from postil_core.base.home import Home
from postil_core.base.json_models import Model, Request
from postil_core.engine.context import Context
from postil_core.features.exchange.sync import layout
from postil_core.features.exchange.sync.dry_run import throwaway_copy
from postil_core.features.exchange.sync.intake import Arrived, Intake
from postil_core.features.exchange.sync.layout import Files, SyncPayload
from postil_core.features.exchange.sync.movement import Incoming, incoming
from postil_core.features.exchange.sync.outbound import Outbound, all_scopes, batches, store_hand_edits
from postil_core.features.exchange.sync.pages import take_pages
from postil_core.features.exchange.sync.shared_artifacts import take_artifacts
from postil_core.features.workflows.artifacts.content import named_file
from postil_core.store import sync
from postil_core.store.store import Store


class MergeRequest(Request):
    path: str = Field(description="The other store's folder. It is only read.")
    dry_run: bool = Field(False, description="Show what would come in, and change nothing.")


class MergeResult(Model):
    status: Literal["merged", "up_to_date"]
    dry_run: bool
    incoming: Incoming
    ambiguities: int = Field(description="How many are pending afterwards.")
    warnings: list[str]


async def merge(context: Context, request: MergeRequest) -> MergeResult:
    root = named_file(context, request.path).resolve()
    other = Store(Home(root), read_only=True)
    if not (root.is_dir() and other.exists()):
        raise NotFoundError(
            "store_not_found", f"There is no store in {root}. Give the folder that holds memory.db."
        )
    if root == context.home.root.resolve():
        raise RefusedError("invalid_params", "That is this store. Give another store's folder.")
    async with AsyncExitStack() as stack:
        stack.push_async_callback(other.aclose)
        source = await stack.enter_async_context(
            settled_copy(Context(other, context.hooks, None, progress=context.progress))
        )
        db = await source.store.reader()
        outbound = Outbound(source, db, await all_scopes(db))
        result = await merge_files(
            context,
            await other_files(outbound),
            memory_files(outbound),
            keeps_trust=True,
            dry_run=request.dry_run,
        )
    result.warnings += [
        each.replace(str(source.home.root), str(root)) for each in withheld_warnings(outbound)
    ]
    return result


async def merge_files(
    context: Context, others: Files, memories: AsyncIterable[Files], *, keeps_trust: bool, dry_run: bool
) -> MergeResult:
    """Files have no known past here, so nothing counts as deleted from them."""
    async with stage(context, dry_run=dry_run) as target:
        await store_hand_edits(target)
        intake = Intake(target, keeps_trust=keeps_trust)
        cargo = layout.read(others)
        await intake.projects(cargo.projects)
        arrived = await take_all(intake, memories, base=SyncPayload(), theirs=cargo)
        came = await incoming(await target.store.reader(), arrived)
    if arrived.lowered:
        arrived.warnings.append(
            "What a person wrote came in as imported and unprotected. Import it again as a person to keep its trust."
        )
    return MergeResult(
        status="up_to_date" if came.is_empty and not came.proposed else "merged",
        dry_run=dry_run,
        incoming=came,
        ambiguities=arrived.ambiguities,
        warnings=[each.replace(str(target.home.root), str(context.home.root)) for each in arrived.warnings],
    )


async def take_all(
    intake: Intake, memories: AsyncIterable[Files], *, base: SyncPayload, theirs: SyncPayload
) -> Arrived:
    """All but the projects, which the caller has taken first."""
    intake.arrived.warnings += theirs.problems
    async for files in memories:
        cargo = layout.read(files)
        intake.arrived.warnings += cargo.problems
        await intake.purges(cargo.purges)
        await intake.revisions(cargo.revisions)
        await intake.runs(cargo.runs)
    await intake.finish()
    await take_pages(intake, base.pages, theirs.pages)
    await take_artifacts(intake, base.artifacts, theirs.artifacts)
    return intake.arrived


async def other_files(outbound: Outbound) -> Files:
    return {
        path: data for path, data in (await outbound.other_files(SyncPayload())).items() if data is not None
    }


async def memory_files(outbound: Outbound) -> AsyncIterator[Files]:
    ids = sorted(await sync.all_ids(outbound.db))
    done = 0
    for batch in batches(ids):
        yield await outbound.memory_files(batch)
        done += len(batch)
        outbound.context.progress("Reading memories", done, len(ids))


def withheld_warnings(outbound: Outbound) -> list[str]:
    reasons = {"local_only": "Left out as local only", "secret": "Left out for a secret in their history"}
    counted = [
        f"{reasons[reason]}: {count:,} of the memories."
        for reason, count in sorted(outbound.withheld.items())
    ]
    return [*counted, *outbound.warnings]


@asynccontextmanager
async def stage(context: Context, *, dry_run: bool) -> AsyncIterator[Context]:
    async with AsyncExitStack() as stack:
        yield await stack.enter_async_context(throwaway_copy(context)) if dry_run else context


@asynccontextmanager
async def settled_copy(context: Context) -> AsyncIterator[Context]:
    """The store at one moment, with what was typed into its MEMORY.md files, and without writing to it."""
    async with throwaway_copy(context) as copy:
        await store_hand_edits(copy)
        yield copy

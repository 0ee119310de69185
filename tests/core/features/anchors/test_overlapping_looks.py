"""A check that overlaps a look in the background still answers for the files as they are."""

import asyncio

import pytest

from postil_core.base.workers import Offload
from postil_core.features.anchors import placement_cache
from postil_core.features.anchors.check import CheckRequest, check
from postil_core.git import snapshot
from postil_core.store import anchored, documents, memories
from tests.support.shops import SHOPS
from tests.support.waiting import let_files_settle

SHOP = SHOPS["python"]


class Held:
    """Wraps a coroutine function. Each of its first calls does its work, then waits to be let go."""

    def __init__(self, function, calls=1):
        self.function = function
        self.done = [asyncio.Event() for _ in range(calls)]
        self.free = [asyncio.Event() for _ in range(calls)]
        self._gates = zip(self.done, self.free, strict=True)

    async def __call__(self, *arguments):
        gate = next(self._gates, None)
        result = await self.function(*arguments)
        if gate:
            gate[0].set()
            await gate[1].wait()
        return result


@pytest.fixture
def context(context, postil, repo, monkeypatch):
    # No look falls due by itself, however slow the machine is.
    monkeypatch.setitem(snapshot._RESTS, "when_cheap", 10**9)
    repo.commit({SHOP.file(): SHOP.text(Cart=["total"])})
    postil("save", "--content", "Amounts are cents", "--at", f"{SHOP.file()}::Cart.total")
    return context


async def look(context):
    await (await placement_cache.placements_of(context)).refresh(
        await context.store.reader(), freshness="now"
    )


async def stale(context):
    return [anchor.state for anchor in (await check(context, CheckRequest(stale=True))).anchors]


async def test_a_sweep_by_another_does_not_stand_in_for_its_own(context, repo):
    assert await stale(context) == []
    repo.write({SHOP.file(): SHOP.text(edited=True, Cart=["total"])})
    opened = await placement_cache.placements_of(context)
    catching_up = opened._catch_up = Held(opened._catch_up)
    context.store.offload = Offload(resolving := Held(asyncio.to_thread))

    checking = asyncio.create_task(stale(context))
    await catching_up.done[0].wait()
    looking = asyncio.create_task(look(context))
    await resolving.done[0].wait()
    catching_up.free[0].set()
    assert await checking == ["changed"]
    resolving.free[0].set()
    await looking


async def test_an_answer_from_before_an_edit_does_not_shut_out_a_later_one(context, repo):
    context.store.offload = Offload(resolving := Held(asyncio.to_thread, calls=2))

    looking = asyncio.create_task(look(context))
    await resolving.done[0].wait()
    repo.write({SHOP.file(): SHOP.text(edited=True, Cart=["total"])})
    checking = asyncio.create_task(stale(context))
    await resolving.done[1].wait()
    resolving.free[0].set()
    await looking
    resolving.free[1].set()
    assert await checking == ["changed"]


async def test_a_tree_state_from_before_an_edit_is_not_reused(context, repo, monkeypatch):
    repo.write({SHOP.file(): ""})
    assert await stale(context) == ["detached"]
    opened = await placement_cache.placements_of(context)
    asking_git = Held(asyncio.to_thread)
    monkeypatch.setattr(asyncio, "to_thread", asking_git)

    looking = asyncio.create_task(look(context))
    await asking_git.done[0].wait()
    repo.write({SHOP.file("moved"): SHOP.text(Cart=["total"])})
    catching_up = opened._catch_up = Held(opened._catch_up)
    checking = asyncio.create_task(stale(context))
    await catching_up.done[0].wait()
    asking_git.free[0].set()
    await looking
    catching_up.free[0].set()
    assert await checking == []


@pytest.fixture
def rule(context, postil, repo):
    """The id of a document's item, which another process has linked and placed."""
    repo.commit({"AGENTS.md": "- `Cart.total` must not touch the database.\n"})
    let_files_settle()
    return next(each["id"] for each in postil("at", SHOP.file())["results"] if each["origin"] == "document")


async def test_a_look_from_before_the_documents_were_read_loses_none(context, postil, rule, monkeypatch):
    postil("add", "Ship on Mondays")
    listing = Held(anchored.revs, calls=2)
    monkeypatch.setattr(anchored, "revs", listing)

    early = asyncio.create_task(look(context))
    await listing.done[0].wait()
    await context.read()
    late = asyncio.create_task(look(context))
    # Time to overtake, if it can.
    await asyncio.wait([late], timeout=0.3)
    for free, looking in zip(listing.free, (early, late), strict=True):
        free.set()
        await looking
    assert rule in (await placement_cache.placements_of(context)).near(SHOP.file())


async def test_an_item_that_is_linked_again_is_never_missing_meanwhile(context, rule):
    layer = documents.layer_of(await context.read())
    item = (await memories.by_ids(layer, [rule]))[rule]
    writing = asyncio.create_task(layer.link([item], 0, {rule: 0}))
    while not writing.done():
        assert rule in await anchored.revs(layer, item.scope)

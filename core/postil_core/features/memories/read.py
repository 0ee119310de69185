"""The `list`, `get` and `history` operations."""

import asyncio
from dataclasses import replace
from itertools import zip_longest

from pydantic import Field

from postil_core.base import clock
from postil_core.base.errors import RefusedError
from postil_core.base.json_models import Model, Request, optional
from postil_core.engine.context import Context, Scope
from postil_core.engine.disputes import disputes_of
from postil_core.engine.lookup import Addressed, find, refuse_document
from postil_core.features.anchors.digest import digests_for
from postil_core.features.anchors.locate import cards, locate
from postil_core.model.card import Card, card_fields
from postil_core.model.memory import Actor, Memory, MemoryType, Provenance, Source
from postil_core.model.origin import Origin, Originated
from postil_core.store import memories, revisions
from postil_core.store.memories import Filter

_BOOKKEEPING = ("rev", "created", "updated", "inFile")


class Filtered(Request):
    scope: Scope = Field("auto", description="Where to look; auto is this project and global.")
    all_projects: bool = Field(False, description="Look in every project.")
    type: MemoryType | None = Field(None, description="Only this type.")
    tag: list[str] = Field([], description="Only memories with every one of these tags.")
    source: Source | None = Field(None, description="Only this source.")
    cursor: str | None = Field(None, description="The nextCursor of the page before.")

    async def as_filter(self, context: Context) -> Filter:
        scopes = [] if self.all_projects else await context.scopes(self.scope)
        return Filter(scopes, self.type, self.source, self.tag, with_secrets=not context.hides_secrets)


class ListRequest(Filtered):
    limit: int = Field(50, ge=1, le=1_000_000, description="How many to give.")
    since: str | None = Field(None, description='Only those changed since a date, or "2 weeks ago".')
    pinned: bool = Field(False, description="Only those in MEMORY.md.")
    retired: bool = Field(False, description="The retired and expired ones instead.")
    origin: Origin | None = Field(
        None, description="Only those that live there; by default store and shared."
    )


class ListResult(Model):
    results: list[Card]
    total: int
    next_cursor: str | None


class Detail(Card):
    content: str
    importance: int
    provenance: Provenance
    expires: str | None
    superseded_by: str | None
    local_only: bool
    holds_secret: bool
    uses: int
    digest: str = Field(description="Of its text and its code as they are now, for `update` and `confirm`.")


class Version(Model):
    rev: str
    parents: list[str]
    actor: Actor
    author: str | None = optional("Of the commit, for a shared note.")
    time: str
    changes: list[str] = Field(
        description="What this revision did: created, retired, content, tags and so on."
    )
    content: str


class History(Originated):
    id: str
    name: str
    revisions: list[Version] = Field(description="The newest first.")


async def list_memories(context: Context, request: ListRequest) -> ListResult:
    db = await context.read(all_projects=request.all_projects)
    wanted = replace(
        await request.as_filter(context),
        since=clock.stamp(clock.parse_moment(request.since)) if request.since is not None else None,
        pinned=request.pinned,
        origins=[request.origin] if request.origin else ["store", "shared"],
        life="ended" if request.retired else "active",
    )
    updated, separator, id_ = (request.cursor or "").partition("~")
    if request.cursor and not separator:
        raise invalid_cursor()
    found = await memories.newest(db, wanted, request.limit + 1, (updated, id_) if separator else None)
    page = found[: request.limit]
    cursor = f"{page[-1].updated}~{page[-1].id}" if len(found) > len(page) else None
    return ListResult(
        results=await cards(context, page), total=await memories.count(db, wanted), next_cursor=cursor
    )


async def get(context: Context, request: Addressed) -> Detail:
    db = await context.read()
    memory = await find(context, db, request)
    locations = (await locate(context, [memory])).get(memory.id, [])
    more = {name: getattr(memory, name) for name in Detail.model_fields.keys() & Memory.model_fields.keys()}
    disputed = (await disputes_of(db, [memory])).get(memory.id)
    fields = more | card_fields(memory, locations, disputed) | {"content": memory.content}
    (digest,) = await digests_for(context, [(memory.content, locations)])
    return Detail(**fields, digest=digest, uses=await memories.use_count(db, memory.id))


async def history(context: Context, request: Addressed) -> History:
    db = await context.read()
    memory = await find(context, db, request)
    refuse_document(memory)
    if memory.file:
        return await _history_in_git(context, memory, memory.file)
    past = await revisions.history(db, [memory.id])
    held = await revisions.held_among(db, [memory.id])
    snapshots = {revision.rev: revisions.as_seen_here(revision, held, {}) for revision in past}
    versions = [
        Version(
            rev=each.rev,
            parents=each.parents,
            actor=each.actor,
            time=each.snapshot.updated,
            changes=_changes(snapshots.get(next(iter(each.parents), "")), snapshots[each.rev]),
            content=snapshots[each.rev].content,
        )
        for each in reversed(past)
    ]
    return History(id=memory.id, name=memory.name, revisions=versions)


async def _history_in_git(context: Context, memory: Memory, file: str) -> History:
    from postil_core.features.memories.shared_history import versions_of

    past = await asyncio.to_thread(versions_of, (await context.project()).root, file)
    versions = [
        Version(
            rev=each.rev,
            parents=[before.rev] if before else [],
            actor="person",
            author=each.author,
            time=each.time,
            changes=_changes(before and before.note, each.note),
            content=each.note.content,
        )
        for each, before in zip_longest(past, past[1:])
    ]
    return History(id=memory.id, name=memory.name, revisions=versions, **memory.origin_fields)


def invalid_cursor() -> RefusedError:
    return RefusedError(
        "invalid_cursor",
        "That cursor is not from this command. Pass the one that the page before gave (nextCursor).",
    )


def _changes(before: Memory | None, after: Memory) -> list[str]:
    if before is None:
        return ["created"]
    words = {
        "retired": "retired" if after.retired else "restored",
        "pinned": "pinned" if after.pinned else "unpinned",
    }
    then, now = before.as_json(), after.as_json()
    return [words.get(key, key) for key in now if key not in _BOOKKEEPING and now[key] != then.get(key)]

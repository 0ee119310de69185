"""Sync's rows in `review`: ambiguities, suspected secrets that arrived, and look-alikes."""

from collections.abc import AsyncIterator

from postil_core.base import clock
from postil_core.engine.context import Context
from postil_core.engine.writing.changes import change
from postil_core.engine.writing.writer import Writer
from postil_core.features.exchange.sync.ambiguities import Fork, Side, pending, shown, with_id
from postil_core.features.exchange.sync.resolve import settle_fork
from postil_core.model.action import Action
from postil_core.model.excerpt import excerpt
from postil_core.model.field_changes import field_changes
from postil_core.model.memory import Memory
from postil_core.model.policy import Policy
from postil_core.model.proposal import Decision, ReviewItem, decision_action, rewording
from postil_core.model.similarity import SIMILAR, similarity
from postil_core.model.write_result import WriteResult, outcome
from postil_core.store import memories, revisions, sync
from postil_core.store.db import Db

_AMBIGUOUS = {
    "edits": "It was edited in two places.",
    "retirement": "It was edited in one place and retired in another.",
    "name": "Different memories have this name.",
}
_OURS, _THEIRS = "This machine's", "The other machine's"


async def review_items(context: Context) -> list[ReviewItem]:
    db, scopes = await context.store.reader(), await context.scopes()
    items = [_ambiguity(fork) for fork in await pending(db) if fork.scope in scopes]
    items += [_suspected(memory) for memory in await sync.held_back(db) if memory.scope in scopes]
    async for id_, arrived, other in _look_alikes(db):
        if arrived.scope in scopes:
            items.append(item := _look_alike(id_, arrived, other))
            item.overtaken = ["text or fields"] * await _has_changed_since(db, other, arrived)
    return items


async def _has_changed_since(db: Db, other: Memory, arrived: Memory) -> bool:
    """Whether this store got the other's present revision after the first of the one that arrived."""
    order, (first, *_) = (
        await sync.arrival_order(db, [other.id, arrived.id]),
        await sync.arrival_order(db, [arrived.id]),
    )
    return other.rev in order[order.index(first) :]


async def settle(writer: Writer, id_: str, decision: Decision, content: str | None) -> WriteResult | None:
    if fork := with_id(await pending(writer.db), id_):
        keep = None if content is not None else "theirs" if decision == "accept" else "ours"
        return await settle_fork(writer, fork, keep, content)
    for memory in await sync.held_back(writer.db):
        if memory.rev.startswith(id_):
            return await _settle_suspected(writer, memory, decision, content)
    for pair_id, arrived, other in [each async for each in _look_alikes(writer.db)]:
        if pair_id.startswith(id_):
            await sync.remove_look_alike(writer.db, pair_id)
            if decision == "reject":
                return outcome("rejected", arrived)
            await change(writer, other, {"retired": clock.stamp(), "superseded_by": arrived.id}, Policy())
            fields = {"content": arrived.content if content is None else content}
            return await change(writer, arrived, fields, Policy(keep_similar=True))
    return None


async def _settle_suspected(
    writer: Writer, memory: Memory, decision: Decision, content: str | None
) -> WriteResult:
    if decision == "accept" and content is None:
        await revisions.release(writer.db, memory.id)
        return outcome("updated", memory)
    fields = {"retired": clock.stamp()} if content is None else {"content": content}
    return await change(writer, memory, fields, Policy(keep_similar=True))


async def _look_alikes(db: Db) -> AsyncIterator[tuple[str, Memory, Memory]]:
    """A pair drops out once either was reworded or retired, here or on another machine."""
    pairs, now = await sync.look_alikes(db), clock.stamp()
    found = await memories.by_ids(db, [id_ for pair in pairs for id_ in (pair.arrived_id, pair.other_id)])
    active = {
        id_: memory for id_, memory in found.items() if memory.is_active(now) and not memory.holds_secret
    }
    for pair in pairs:
        arrived, other = active.get(pair.arrived_id), active.get(pair.other_id)
        if arrived and other and similarity(arrived.content, other.content) >= SIMILAR:
            yield pair.id, arrived, other


def _ambiguity(fork: Fork) -> ReviewItem:
    ambiguity = shown(fork)
    ours, theirs = ambiguity.sides[:2]
    had, kept = (side.snapshot for side in fork.sides[:2])
    # Whichever side is kept, a memory that was local only stays so.
    kept = kept.model_copy(update={"local_only": kept.local_only or (had.local_only and had.id == kept.id)})
    return ReviewItem(
        id=fork.id,
        kind="ambiguity",
        label="changed on two machines",
        reason=f"{_AMBIGUOUS[fork.kind]} Accepting keeps theirs, and rejecting ours.",
        explanation=f"{_AMBIGUOUS[fork.kind]} Accepting takes the other machine's side, and rejecting keeps this "
        "machine's. The history keeps both.",
        memory_id=ours.memory_id,
        name=ambiguity.name,
        current=None if ours.retired else ours.content,
        proposed=None if theirs.retired else theirs.content,
        changes=["retired" if fork.kind == "retirement" else "content"],
        fields=field_changes(had, kept),
        created=theirs.updated,
        current_title=f"{_OURS}{' (retired)' if ours.retired else ''}",
        proposed_title=f"{_THEIRS}{' (retired)' if theirs.retired else ''}",
        actions=_resolutions(fork.id, ambiguity.sides),
    )


def _resolutions(id_: str, sides: list[Side]) -> list[Action]:
    def keeping(name: str, keep: str, label: str, done: str) -> Action:
        params = {"id": id_, "keep": keep}
        return Action(
            name=name, label=label, subject=id_, operation="ambiguity resolve", params=params, done=done
        )

    def taking(name: str, side: Side, whose: str) -> Action:
        if side.retired:
            return keeping(name, side.rev, f"Retire it, as {whose} did", "Retired it.")
        action = keeping(
            name, side.rev, f"Keep {whose}'s text", f"It now says “{excerpt(side.content, 40)}”."
        )
        return action.model_copy(update={"detail": excerpt(side.content)})

    ours, *theirs = sides
    texts = [side.content for side in sides if not side.retired]
    return [
        *(taking("accept", side, "the other machine") for side in theirs),
        taking("reject", ours, "this machine"),
        *([keeping("both", "both", "Keep both", "Kept both, as two memories.")] if len(texts) > 1 else []),
        *(rewording(id_, text) for text in texts[-1:]),
    ]


def _suspected(memory: Memory) -> ReviewItem:
    return ReviewItem(
        id=memory.rev,
        kind="suspected_secret",
        label="arrived with a secret",
        reason="It seems to hold a secret, and is held back. Accepting puts it to use, and rejecting retires it.",
        memory_id=memory.id,
        name=memory.name,
        proposed=memory.content,
        fields=field_changes(None, memory.model_copy(update={"holds_secret": False})),
        created=memory.updated,
        actions=[
            decision_action("accept", memory.rev, "Use it as it is", "It is in use."),
            decision_action("reject", memory.rev, "Retire it", "Retired it."),
            rewording(memory.rev, memory.content),
        ],
    )


def _look_alike(id_: str, arrived: Memory, other: Memory) -> ReviewItem:
    return ReviewItem(
        id=id_,
        kind="look_alike",
        label="arrived, and is like another",
        reason=f"{arrived.name} arrived, and says nearly the same. Accepting keeps only that one, and rejecting both.",
        explanation="A memory arrived that says nearly the same. Accepting retires this machine's, and rejecting "
        "keeps both.",
        memory_id=other.id,
        name=other.name,
        current=other.content,
        proposed=arrived.content,
        fields=field_changes(other, arrived),
        created=arrived.updated,
        current_title=_OURS,
        proposed_title=_THEIRS,
        actions=[
            decision_action("accept", id_, "Keep only the other machine's", "Retired this machine's."),
            decision_action("reject", id_, "Keep both", "Kept both."),
            rewording(id_, arrived.content),
        ],
    )

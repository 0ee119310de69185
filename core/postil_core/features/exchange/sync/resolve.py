"""Resolving an ambiguity. A resolution is a revision, so it syncs like any other."""

from collections.abc import Sequence

from pydantic import Field

from postil_core.base import clock, limits
from postil_core.base.errors import RefusedError
from postil_core.engine.context import Context
from postil_core.engine.lookup import SHORTEST_PREFIX
from postil_core.engine.writing.writer import Writer, writing
from postil_core.features.exchange.sync.ambiguities import Fork, ShowRequest, not_found, pending, with_id
from postil_core.features.exchange.sync.join import id_from
from postil_core.model.admit import admit
from postil_core.model.memory import Memory, new_id
from postil_core.model.policy import Policy
from postil_core.model.privacy import has_secret
from postil_core.model.revision import Revision, leading, revision_of
from postil_core.model.write_result import WriteResult, outcome
from postil_core.store import revisions


class ResolveRequest(ShowRequest):
    keep: str | None = Field(None, description="ours, theirs, both, or the rev of one side.")
    content: str | None = Field(None, description="A new text, in place of every side's.")


async def resolve(context: Context, request: ResolveRequest) -> WriteResult:
    if (request.keep is None) == (request.content is None):
        raise RefusedError(
            "invalid_params", "Give either the side to keep (ours, theirs or both), or new content."
        )
    if not context.store.exists():
        raise not_found()
    async with writing(context) as writer:
        fork = with_id(await pending(writer.db), request.id)
        if fork is None:
            raise not_found()
        result = await settle_fork(writer, fork, request.keep, request.content)
    return writer.with_warnings(result)


async def settle_fork(writer: Writer, fork: Fork, keep: str | None, content: str | None) -> WriteResult:
    context, db = writer.context, writer.db
    if any(side.snapshot.protected for side in fork.sides):
        context.require_person("resolve an ambiguity about what a person wrote or confirmed")
    ids = [side.memory_id for side in fork.sides]
    held, aliases, heads = (
        await revisions.held_among(db, ids),
        await revisions.aliases(db),
        await revisions.heads(db, ids),
    )
    if fork.kind == "name" and any(len(each) > 1 for each in heads.values()):
        message = "One of these memories has an ambiguity of its own. Resolve that one first."
        raise RefusedError("invalid_params", message)

    chosen = _chosen(fork, keep)
    kept = revisions.as_seen_here(chosen, held if content is not None else (), aliases)
    others = [revisions.as_seen_here(side, (), aliases) for side in fork.sides if side is not chosen]
    if content is not None:
        kept = admit(kept.model_copy(update={"content": content, "holds_secret": False}), Policy())
    confirmed = {
        "protected": kept.protected or context.actor == "person",
        "local_only": any(each.local_only for each in [kept, *others] if each.id == kept.id),
    }
    made = [_revision(writer, fork, kept.model_copy(update=confirmed))]
    made += [_revision(writer, fork, each) for each in _fate_of(others, kept, both=keep == "both")]
    # The same choice on two machines splits off the same memory, which may since have been purged.
    gone = await revisions.purged_among(db, [each.memory_id for each in made])
    # A side that was held back keeps its text, and stays held back until someone accepts it.
    is_held = any(side.rev in held for side in fork.sides)
    suspects = {each.rev for each in made if is_held and has_secret(each)}
    await revisions.append(db, [each for each in made if each.memory_id not in gone], held=suspects)
    return outcome("retired" if kept.retired else "updated", revisions.as_seen_here(made[0], suspects, {}))


def _chosen(fork: Fork, keep: str | None) -> Revision:
    """With `both` or a new text it does not depend on the machine, so two that decide alike agree."""
    ours, *theirs = fork.sides
    if keep in (None, "both"):
        return leading([side for side in fork.sides if not side.snapshot.retired] or fork.sides)
    by_rev = [side for side in fork.sides if len(keep) >= SHORTEST_PREFIX and side.rev.startswith(keep)]
    found = {"ours": [ours], "theirs": theirs}.get(keep, by_rev)
    if len(found) != 1:
        revs = ", ".join(side.rev for side in fork.sides)
        message = f"That does not name one side. Keep ours, both, or one of these revs: {revs}."
        raise RefusedError("invalid_params", message)
    return found[0]


def _fate_of(others: Sequence[Memory], kept: Memory, *, both: bool) -> list[Memory]:
    """A rival head needs nothing: the resolution follows it, and history keeps it."""
    if not both:
        ended = {"retired": clock.stamp(), "superseded_by": kept.id}
        return [other.model_copy(update=ended) for other in others if other.id != kept.id]
    apart = []
    for other in others:
        if not other.retired:
            id_ = id_from(other.rev) if other.id == kept.id else other.id
            name = f"{other.name[: limits.NAME_CHARS - 9]}-{id_[:8]}"
            apart.append(other.model_copy(update={"id": id_, "name": name}))
    return apart


def _revision(writer: Writer, fork: Fork, memory: Memory) -> Revision:
    parents = [side.rev for side in fork.sides if side.memory_id == memory.id]
    snapshot = memory.model_copy(update={"rev": new_id(), "updated": clock.stamp()})
    return revision_of(snapshot, parents, writer.context.actor).model_copy(update={"resolves": fork.id})

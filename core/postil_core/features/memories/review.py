"""Listing and settling what waits for a person. Other features add rows through hooks."""

from pydantic import Field

from postil_core.base.errors import ConflictError, NotFoundError
from postil_core.base.json_models import Model, Request
from postil_core.engine.context import Context
from postil_core.engine.lookup import SHORTEST_PREFIX
from postil_core.engine.naming import with_names
from postil_core.engine.writing.changes import change
from postil_core.engine.writing.pipeline import screen
from postil_core.engine.writing.writer import Writer, writing
from postil_core.features.anchors.stale import StaleAnchor, stale_anchors
from postil_core.features.memories.life import refuse_if_retired
from postil_core.model.field_changes import field_changes
from postil_core.model.memory import Memory
from postil_core.model.policy import Policy
from postil_core.model.proposal import Decision, Proposal, ReviewItem, decision_action, rewording
from postil_core.model.write_result import WriteResult, outcome
from postil_core.store import memories, proposals

_LABELS = {
    "new": "suggestion",
    "update": "proposed change",
    "supersede": "proposed replacement",
    "retire": "proposed retirement",
}


class ReviewList(Model):
    items: list[ReviewItem]
    anchors: list[StaleAnchor] = Field([], description="Those that are suspect or detached, which wait too.")


class DecideRequest(Request):
    id: str = Field(description="From `review list`; its first 8 characters are enough.")


class EditRequest(DecideRequest):
    content: str = Field(description="The text to store in place of the proposed one.")


async def list_all(context: Context, request: Request) -> ReviewList:
    items = (await list_items(context, request)).items
    return ReviewList(items=items, anchors=await stale_anchors(context, alarms_only=True))


async def list_items(context: Context, request: Request) -> ReviewList:
    db = await context.read()
    pending = await proposals.pending(db, await context.scopes())
    current = await memories.by_ids(db, [each.memory_id for each in pending if each.memory_id])
    items = [_item(each, current.get(each.memory_id or "")) for each in pending]
    for more in context.hooks("review_items"):
        items += await more(context)
    return ReviewList(items=items)


async def accept(context: Context, request: DecideRequest) -> WriteResult:
    return await _decide(context, request.id, "accept", None)


async def edit(context: Context, request: EditRequest) -> WriteResult:
    return await _decide(context, request.id, "accept", request.content)


async def reject(context: Context, request: DecideRequest) -> WriteResult:
    return await _decide(context, request.id, "reject", None)


async def _decide(context: Context, id_: str, decision: Decision, content: str | None) -> WriteResult:
    context.require_person(f"{decision} a proposal")
    if not context.store.exists() or len(id_) < SHORTEST_PREFIX:
        raise _not_found()
    async with writing(context) as writer:
        result = await _settle(writer, id_, decision, content)
    return writer.with_warnings(result)


async def _settle(writer: Writer, id_: str, decision: Decision, content: str | None) -> WriteResult:
    found = await proposals.starting_with(writer.db, id_)
    if len(found) != 1:
        for settle in writer.context.hooks("settle"):
            if result := await settle(writer, id_, decision, content):
                return WriteResult.model_validate(result)
        raise _not_found()
    proposal = found[0]
    if decision == "reject":
        await proposals.reject(writer.db, proposal.id)
        return WriteResult(
            status="rejected", id=proposal.memory_id, name=None, rev=None, proposal=proposal.id
        )
    await proposals.remove(writer.db, proposal.id)
    return await _apply(writer, proposal, content)


async def _apply(writer: Writer, proposal: Proposal, content: str | None) -> WriteResult:
    # The proposal was validated when it was made; only new words need it again.
    policy = Policy(keep_similar=True, validate_workflow=content is not None)
    result = None
    if proposal.before and proposal.after:
        current = (await memories.by_ids(writer.db, [proposal.before.id]))[proposal.before.id]
        if content is not None or not proposal.after.retired:
            refuse_if_retired(current)
        if content is None and current.content != proposal.before.content:
            message = (
                "The memory has changed since this was proposed. Settle it in your own words, or reject it."
            )
            raise ConflictError("conflict", message, rev=current.rev)
        fields = proposal.wanted_fields
        if content is not None and not proposal.new:
            fields |= {"content": content, "retired": current.retired}
        result = await change(writer, current, fields, policy)
    if proposal.new:
        confirmed = {"content": proposal.new.content if content is None else content, "protected": True}
        new = proposal.new.model_copy(update={**confirmed, "scope": proposal.scope})
        if any(
            other.retired is None for other in await memories.by_names(writer.db, [new.scope], [new.name])
        ):
            new.name = ""
        created = await with_names(writer.db, [screen(writer.context, new, policy)])
        await writer.create(created)
        result = outcome("saved", created[0])
    assert result is not None
    return result


def _item(proposal: Proposal, current: Memory | None) -> ReviewItem:
    wanted = proposal.new or proposal.after
    assert wanted is not None
    for_new = "supersede" if proposal.before else "new"
    kind = for_new if proposal.new else "retire" if wanted.retired else "update"
    if current and not proposal.new:
        # Accepting sets these fields on the memory as it is by then.
        wanted = current.model_copy(update={**proposal.wanted_fields, "content": wanted.content})
    accept, reject = ("Retire it", "Keep it") if kind == "retire" else ("Accept", "Reject")
    return ReviewItem(
        id=proposal.id,
        kind=kind,
        label=_LABELS[kind],
        reason=proposal.reason,
        memory_id=proposal.memory_id,
        name=(current or wanted).name or None,
        current=current.content if current else None,
        proposed=None if kind == "retire" else wanted.content,
        changes=proposal.changed_fields,
        fields=field_changes(current, wanted),
        created=proposal.created,
        actions=[
            decision_action(
                "accept", proposal.id, accept, "Retired it." if kind == "retire" else "Accepted."
            ),
            decision_action("reject", proposal.id, reject, "Rejected. It will not be proposed again."),
            rewording(proposal.id, wanted.content),
        ],
    )


def _not_found() -> NotFoundError:
    return NotFoundError(
        "proposal_not_found", "Nothing with that id waits for review. `postil review list` gives the ids."
    )

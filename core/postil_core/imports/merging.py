"""Taking in our own exports, which come as revisions, like a merge."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from pydantic import ValidationError

from postil_core import clock
from postil_core.context import Context
from postil_core.errors import RefusedError, describe_invalid
from postil_core.exports.record import ExportedProject, Record, from_row
from postil_core.gates.secrets import find_secrets
from postil_core.imports import trust
from postil_core.imports.item import Exported
from postil_core.imports.report import Report
from postil_core.imports.scopes import Scopes
from postil_core.imports.sources import Source
from postil_core.memories.memory import Memory
from postil_core.memories.revision import Revision
from postil_core.store import memories, revisions
from postil_core.store.db import Db
from postil_core.writing.admit import admit
from postil_core.writing.policy import Policy

# Ids and scopes become file names.
_PLAIN_NAME = re.compile(r"[a-z0-9][a-z0-9-]{0,99}")
_STRUCTURE_ONLY = Policy(allow_secret=True, validate_workflow=False)


@dataclass(frozen=True)
class _Arrival:
    source: Source
    line: int
    record: Record
    suspected: set[str]
    """The revs that seem to hold a secret."""

    @property
    def shown(self) -> Memory:
        return self.record.revisions[0].snapshot


async def merge_records(
    context: Context,
    rows: Sequence[tuple[Source, Exported]],
    scopes: Scopes,
    report: Report,
    *,
    dry_run: bool,
) -> None:
    arrivals = []
    for source, row in rows:
        try:
            arrivals.append(_checked(source, row))
        except RefusedError as error:
            report.failed(source, row.line, error.code, error.message)
    if not arrivals:
        return
    if dry_run:
        await _news(context, await context.store.reader(), arrivals, report)
        return
    async with context.write() as writer:
        news = await _news(context, writer.db, arrivals, report)
        origins = {r.snapshot.scope: each.record.project for each in arrivals for r in each.record.revisions}
        for scope in {revision.snapshot.scope for revision in news}:
            report.note_scope(await scopes.adopt(writer.db, scope, origins[scope]))
        suspected = {rev for each in arrivals for rev in each.suspected}
        held = {*suspected, *map(trust.lowered_rev, suspected)}
        await revisions.receive(writer.db, news, held)
        if await _are_contested(writer.db, list({revision.memory_id for revision in news})):
            report.note("ambiguity")
    report.warn(*writer.warnings)


def _checked(source: Source, row: Exported) -> _Arrival:
    try:
        record = from_row(row.row)
        memory_id = record.revisions[0].memory_id
        for revision in record.revisions:
            _check_structure(revision, memory_id)
        _check_project(record.project)
    except ValidationError as error:
        raise RefusedError("invalid_item", f"{describe_invalid(error)}.") from None
    except (ValueError, KeyError, TypeError):
        raise RefusedError(
            "invalid_item", "Its ids, times or history are not as an export has them."
        ) from None
    suspected = {each.rev for each in record.revisions if admit(each.snapshot, _STRUCTURE_ONLY).holds_secret}
    return _Arrival(source, row.line, record, suspected)


def _check_structure(revision: Revision, memory_id: str) -> None:
    memory = revision.snapshot
    for moment in filter(None, (memory.created, memory.updated, memory.expires, memory.retired)):
        if datetime.fromisoformat(moment).tzinfo is None:
            raise ValueError
    agrees = memory.id == revision.memory_id == memory_id and memory.rev == revision.rev
    if not (
        agrees and all(map(_PLAIN_NAME.fullmatch, (memory.id, memory.rev, memory.scope, *revision.parents)))
    ):
        raise ValueError


def _check_project(project: ExportedProject | None) -> None:
    if project and any(map(find_secrets, (project.name, *project.keys))):
        raise RefusedError("secret_detected", "The name or a key of its project seems to hold a secret.")


async def _news(context: Context, db: Db, arrivals: Sequence[_Arrival], report: Report) -> list[Revision]:
    """The revisions to add. Each arrival is reported on the way."""
    ids = [each.shown.id for each in arrivals]
    purged, stored = await revisions.purged_among(db, ids), await memories.by_ids(db, ids)
    known = {revision.rev for revision in await revisions.history(db, list(stored))}
    heads = await revisions.heads(db, list(stored))
    news: list[Revision] = []
    for each in arrivals:
        here, given = stored.get(each.shown.id), each.record.revisions
        taken = given if context.actor == "person" else trust.lowered(given, known)
        new = [revision for revision in taken if revision.rev not in known and each.shown.id not in purged]
        if not new:
            report.count(each.source, "unchanged")
            continue
        if here and context.actor != "person" and here.protected:
            message = "It would change a memory that a person wrote. Import it in a terminal or an editor."
            report.failed(each.source, each.line, "person_required", message)
            continue
        if here:
            report.count(each.source, "updated")
        else:
            report.saved(each.source, each.line, "" if each.suspected else each.shown.content)
        if taken != given:
            report.note("trust_lowered")
        if each.suspected:
            report.note("secret_held")
        known.update(revision.rev for revision in new)
        news += [*new, *trust.restoring(taken, heads.get(each.shown.id, []))]
    return news


async def _are_contested(db: Db, ids: list[str]) -> bool:
    """Whether one of these memories now has two heads, or shares its name."""
    if any(len(heads) > 1 for heads in (await revisions.heads(db, ids)).values()):
        return True
    arrived, now = (await memories.by_ids(db, ids)).values(), clock.stamp()
    named = await memories.by_names(db, [*{each.scope for each in arrived}], {each.name for each in arrived})
    names = [(each.scope, each.name) for each in named if each.is_active(now)]
    return len(names) > len(set(names))

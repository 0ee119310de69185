"""Learning other stores' projects, and joining those that are one of ours under another id."""

from collections.abc import Mapping, Sequence

from postil_core.engine.projects import identify, keys
from postil_core.engine.projects.identify import merge_projects
from postil_core.engine.writing.writer import Writer
from postil_core.formats.records import ProjectRecord
from postil_core.store import projects
from postil_core.store.projects import KnownProject


async def learn_projects(writer: Writer, records: Sequence[ProjectRecord]) -> None:
    """A project keeps the id that it has on this machine, and answers to the others' too."""
    db, context = writer.db, writer.context
    here = (await context.project()).id if context.has_project else None
    checked_out = {checkout.project_id for checkout in await projects.checkouts(db)}
    known = await projects.known(db)
    for record in records:
        ids = [record.id, *record.aliases]
        same = _same_as(record, known)
        keeper = min(same, key=lambda id_: (id_ != here, id_ not in checked_out, id_), default=record.id)
        new = [id_ for id_ in ids if id_ not in known]
        if not new and same == {keeper} and set(record.keys) <= set(known[keeper].keys):
            continue
        for id_ in new:
            await projects.register(db, KnownProject(id_, record.name, record.first_commit, []))
        for other in sorted({*same, *new} - {keeper}):
            await merge_projects(db, other, keeper)
        await projects.register(db, KnownProject(keeper, record.name, record.first_commit, record.keys))
        await identify.write_metadata(db, keeper)
        known = await projects.known(db)


def _same_as(record: ProjectRecord, known: Mapping[str, KnownProject]) -> set[str]:
    by_id = {known[id_].merged_into or id_ for id_ in (record.id, *record.aliases) if id_ in known}
    return by_id | {project.id for project in known.values() if _shares_key(record, project)}


def _shares_key(record: ProjectRecord, project: KnownProject) -> bool:
    """One path may hold unrelated repositories on two machines."""
    unrelated = record.first_commit and project.first_commit and record.first_commit != project.first_commit
    shared = {*map(keys.canonical, record.keys)} & {*map(keys.canonical, project.keys)}
    return any(not (unrelated and key.startswith("path:")) for key in shared)

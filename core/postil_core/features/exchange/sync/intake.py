"""The one way in for what another store wrote: by sync, a merge, a bundle or an export."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field

from postil_core.base import locks
from postil_core.base.home import GLOBAL
from postil_core.base.secrets import redact
from postil_core.engine.context import Context
from postil_core.engine.writing import erasure
from postil_core.engine.writing.duplicates import Neighbours
from postil_core.engine.writing.proposing import propose
from postil_core.engine.writing.writer import Writer, writing
from postil_core.features.exchange.sync.ambiguities import pending
from postil_core.features.exchange.sync.converge import by_memory, converge
from postil_core.features.exchange.sync.join import id_from
from postil_core.features.exchange.sync.same_projects import learn_projects
from postil_core.formats.records import ProjectRecord, Purge
from postil_core.model.memory import Memory
from postil_core.model.privacy import has_secret
from postil_core.model.revision import Revision, leading
from postil_core.model.run import Run
from postil_core.store import memories, projects, revisions, sync, workflow_runs

_PROPOSED = ("content", "name", "description", "tags", "type", "anchors", "retired")


@dataclass
class Arrived:
    ids: set[str] = field(default_factory=set)
    """Of the memories that are new or changed here."""
    revisions: int = 0
    purges: int = 0
    runs: int = 0
    files: list[str] = field(default_factory=list)
    held: int = 0
    look_alikes: int = 0
    lowered: int = 0
    proposed: int = 0
    ambiguities: int = 0
    """All that are pending now, the older ones too."""
    warnings: list[str] = field(default_factory=list)

    @property
    def memories(self) -> int:
        return len(self.ids)


class Intake:
    """Takes checked records in batches, in any order. Each call takes the write lock, and can be repeated.

    Without `keeps_trust` nothing counts as a person's word, and nothing changes what a person wrote here.
    Whatever belongs to the `ignored` scopes is left out.
    """

    def __init__(self, context: Context, *, keeps_trust: bool, ignored: Collection[str] = ()) -> None:
        self.context = context
        self.keeps_trust = keeps_trust
        self.ignored = ignored
        self.arrived = Arrived()
        self._scopes_before: set[str] | None = None
        self._purged: list[Memory] = []

    async def projects(self, records: Sequence[ProjectRecord]) -> None:
        async with writing(self.context) as writer:
            await learn_projects(writer, records)

    async def revisions(self, batch: Sequence[Revision]) -> None:
        db = await self.context.store.reader()
        aliases = await revisions.aliases(db)
        wanted = [r for r in batch if aliases.get(r.snapshot.scope, r.snapshot.scope) not in self.ignored]
        news = await revisions.unknown(db, wanted if self.keeps_trust else list(map(_lowered, wanted)))
        if not news:
            return
        held = {revision.rev for revision in news if has_secret(revision)}
        async with writing(self.context) as writer:
            await self._store(writer, await revisions.unknown(writer.db, news), held)
        await locks.let_others_write()

    async def purges(self, purges: Sequence[Purge]) -> None:
        db = await self.context.store.reader()
        done = await revisions.purged_among(db, [each.memory_id for each in purges])
        if not (news := [each for each in purges if each.memory_id not in done]):
            return
        async with writing(self.context) as writer:
            here = await memories.by_ids(writer.db, [each.memory_id for each in news])
            aliases = await revisions.aliases(writer.db)
            scope_of = {each.memory_id: aliases.get(each.scope, each.scope) for each in news}
            scope_of |= {memory.id: memory.scope for memory in here.values()}
            for memory in here.values():
                if memory.protected and not self.keeps_trust:
                    del scope_of[memory.id]
                    self.arrived.warnings.append(
                        f"{memory.name} was purged there. Only a person can purge it here."
                    )
            scope_of = {id_: scope for id_, scope in scope_of.items() if scope not in self.ignored}
            self._purged += await erasure.erase(writer, scope_of)
            self.arrived.purges += len(scope_of)

    async def runs(self, runs: Sequence[Run]) -> None:
        """After their workflows. A note is no memory and cannot be held back, so a secret in it is blanked."""
        db = await self.context.store.reader()
        workflows = await memories.by_ids(db, {run.memory_id for run in runs})
        wanted = [id_ for id_, workflow in workflows.items() if workflow.scope not in self.ignored]
        known = {run.id for each in (await workflow_runs.of(db, wanted)).values() for run in each}
        if news := [run for run in runs if run.memory_id in wanted and run.id not in known]:
            async with writing(self.context) as writer:
                await workflow_runs.add(
                    writer.db, [run.model_copy(update={"note": redact(run.note)}) for run in news]
                )
            self.arrived.runs += len(news)

    async def finish(self) -> Arrived:
        """Heads are joined only now, since a batch may have held half of a history."""
        async with writing(self.context) as writer:
            await converge(writer.db)
            self.arrived.ambiguities = len(await pending(writer.db))
        self.arrived.warnings += [warning.message for warning in writer.warnings]
        if self._purged:
            for copy in await erasure.scrub(self.context, self._purged):
                self.arrived.warnings.append(f"A purged memory may remain in {copy.path}. {copy.reason}")
        return self.arrived

    async def _store(self, writer: Writer, news: Sequence[Revision], held: Collection[str]) -> None:
        db, arrived = writer.db, self.arrived
        if self._scopes_before is None:
            self._scopes_before = await sync.scopes_in_use(db)
        incoming = by_memory(news)
        here = await memories.by_ids(db, incoming)
        histories = by_memory(await revisions.history(db, list(here)))
        accepted: list[Revision] = []
        for id_, new in incoming.items():
            if not _follows_parents([*histories.get(id_, []), *new]):
                arrived.warnings.append(f"The history of memory {id_} runs in a circle, so it was left out.")
            elif id_ in here and here[id_].protected and not self.keeps_trust:
                await self._propose(writer, here[id_], leading(new), held)
            else:
                accepted += new
        await self._register_scopes(writer, {revision.snapshot.scope for revision in accepted})
        ids = {revision.memory_id for revision in accepted}
        await self._note_look_alikes(
            writer, [leading(incoming[id_]) for id_ in sorted(ids - here.keys())], held
        )
        await revisions.receive(db, accepted, held)
        arrived.ids |= ids
        arrived.revisions += len(accepted)
        arrived.held += len({revision.memory_id for revision in accepted if revision.rev in held})
        arrived.lowered += len({revision.memory_id for revision in accepted if revision.lowered})

    async def _propose(self, writer: Writer, before: Memory, theirs: Revision, held: Collection[str]) -> None:
        after = before.model_copy(update={name: getattr(theirs.snapshot, name) for name in _PROPOSED})
        if theirs.rev in held:
            self.arrived.warnings.append(
                f"A change to {before.name} seems to hold a secret, and was left out."
            )
        elif after != before:
            reason = "An agent imported this change to a memory that a person wrote or confirmed."
            self.arrived.proposed += bool(await propose(writer, reason, before=before, after=after))

    async def _register_scopes(self, writer: Writer, scopes: Collection[str]) -> None:
        """A project whose record is missing can still be listed and linked."""
        nameless = sorted({*scopes} - {GLOBAL} - (await projects.known(writer.db)).keys())
        await learn_projects(writer, [ProjectRecord(id=id_, name=id_.rpartition("-")[0]) for id_ in nameless])

    async def _note_look_alikes(
        self, writer: Writer, heads: Sequence[Revision], held: Collection[str]
    ) -> None:
        """Only against what was here before: those that come together were already judged together."""
        aliases, neighbours = await revisions.aliases(writer.db), Neighbours(writer)
        pairs = []
        for memory in (revisions.as_seen_here(head, held, aliases) for head in heads):
            comparable = not (memory.retired or memory.holds_secret or memory.is_work_record)
            if comparable and memory.scope in (self._scopes_before or ()):
                others = [
                    each for each in await neighbours.similar(memory) if each.id not in self.arrived.ids
                ]
                if others and others[0].name != memory.name:
                    pairs.append(sync.LookAlike(id_from(memory.id, others[0].id), memory.id, others[0].id))
        await sync.add_look_alikes(writer.db, pairs)
        self.arrived.look_alikes += len(pairs)


def _lowered(revision: Revision) -> Revision:
    memory = revision.snapshot
    if memory.source != "manual" and not memory.protected:
        return revision
    source = "import" if memory.source == "manual" else memory.source
    snapshot = memory.model_copy(update={"source": source, "protected": False})
    return revision.model_copy(update={"snapshot": snapshot, "lowered": True})


def _follows_parents(history: Sequence[Revision]) -> bool:
    """A circle would leave a memory with no head."""
    depths = {revision.rev: revision.depth for revision in history}
    return all(depths.get(parent, -1) < revision.depth for revision in history for parent in revision.parents)

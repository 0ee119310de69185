"""Answering a hook from the store, and preparing the next answer. Only derived files are written."""

import shutil
from collections.abc import Sequence
from pathlib import Path

from postil_core.base import clock
from postil_core.base.config_files import user_config_file
from postil_core.code.following.resolve import GRACE_S, Job, Placed, Task, resolve
from postil_core.engine.context import Context
from postil_core.engine.disputes import disputes_of
from postil_core.engine.memory_md.folder import version_of
from postil_core.features.anchors.placement_cache import placements_of
from postil_core.features.integrations.agents.hooks import telling
from postil_core.features.integrations.agents.hooks.documents import items_by_file
from postil_core.features.integrations.agents.hooks.events import Event, Failure
from postil_core.features.integrations.agents.hooks.file_edits import Change, change_of
from postil_core.features.integrations.agents.hooks.file_index import FileIndex
from postil_core.features.integrations.agents.hooks.prepared import Prepared, Subject, prepared_folder
from postil_core.features.integrations.agents.hooks.sessions import Session
from postil_core.features.integrations.agents.hooks.shortcut import calls_for_notes, path_in, session_of
from postil_core.features.integrations.agents.hooks.survey import Survey, key_of, note_of, spans_in
from postil_core.features.integrations.agents.hooks.telling import Note
from postil_core.model.finding import Copy
from postil_core.model.memory import Memory
from postil_core.store import anchored, memories

_PRIMED = (
    "Postil is primed and its contract is checked: do not run `postil prime` or `postil contract` again.\n"
)


class Answering:
    """One call of a hook. Code that has not been followed by the `deadline` is unknown, and left for the next."""

    def __init__(self, context: Context, event: Event, prepared: Prepared) -> None:
        self._context, self._event, self._prepared = context, event, prepared
        self._session: Session = session_of(context.home, event)
        self._deadline = context.offload.deadline or 0

    async def on_start(self) -> str:
        from postil_core.features.integrations.agents.wiring import guidance
        from postil_core.features.recall.budget import smaller_budget
        from postil_core.features.recall.prime import PrimeRequest, prime_block

        # Cursor has no file of instructions for all projects, so it gets the policy here.
        head = (f"{guidance('policy.md')}\n" if self._event.agent == "cursor" else "") + _PRIMED
        room = telling.REPLY_BYTES - len(head)
        budget: int | None = min(self._context.settings.prime.budget, room)
        while budget:
            block, weighed = await prime_block(self._context, PrimeRequest(budget=budget))
            budget = smaller_budget(block.text, room)
        placed = (await placements_of(self._context)).saved.by_id
        is_whole = not any(placed[id_].is_put_off for id_ in weighed if id_ in placed)
        # So that the session's first read takes the shortcut too.
        survey, _ = await self._survey([])
        saved, root = survey.placements.saved, survey.placements.root
        entries = [saved.by_id[id_] for id_ in weighed | saved.unsettled() if id_ in saved.by_id]
        shown = await memories.by_ids(await self._context.read(), weighed)
        ages_s = [clock.age_holds_until(each.updated).timestamp() for each in shown.values()]
        states = list({entry.tree_state for entry in entries if entry.tree_state})
        files = [f"{root}/{path}" for entry in entries for path in entry.stamps]
        if is_whole:
            await self._keep(
                "start", {"text": head + block.text, "tree_states": states}, files, min(ages_s, default=None)
            )
        return head + block.text if telling.start_session(self._session, self._event) else ""

    async def on_tool(self) -> str:
        event, root = self._event, (await self._context.project()).root
        if not calls_for_notes(event):
            return ""
        if event.failure:
            return await self._after_failure(event.failure)
        if event.read:
            if (path := path_in(root, event.read)) is None or not event.read.is_file():
                return ""
            _, index = await self._survey([path])
            notes = [each.note for each in index.notes_on(path)]
            return telling.after_read(self._session, event.read.name, notes)
        changes = {path: change_of(edit) for edit in event.edits if (path := path_in(root, edit.file))}
        survey, index = await self._survey(list(changes))
        touched = [
            (note, change.is_new_file)
            for path, change in changes.items()
            for note in await self._touched(survey, index, path, change)
        ]
        return telling.after_edit(self._session, touched)

    async def _touched(self, survey: Survey, index: FileIndex, path: str, change: Change) -> list[Note]:
        if change.before == change.after and not change.is_new_file:
            return []
        placements = survey.placements
        # Code that this edit took out of the file may be found in another by now.
        near = [memory for memory in survey.memories if path in survey.entry(memory).stamps]
        earlier: dict[str, Sequence[Placed]] = {}
        if change.before is not None:
            rows = await anchored.anchors_json(await self._context.read(), [memory.id for memory in near])
            # With time of its own: other files may have used up the rest.
            job = Job(
                placements.root,
                [Task(*row[1:]) for row in rows],
                {path: change.before},
                self._deadline + GRACE_S,
            )
            earlier = {
                row[0]: entry.places
                for row, entry in zip(rows, resolve(job), strict=True)
                if not entry.is_put_off
            }
        on_lines = [
            survey.note(memory, path)
            for memory in near
            if survey.entry(memory).is_put_off
            or _is_touched(change, path, earlier.get(memory.id), placements.places(memory))
        ]
        whole = [each.note for each in index.notes_on(path) if each.note.extent != "lines"]
        return list({note.key: note for note in (*whole, *on_lines)}.values())

    async def _after_failure(self, failure: Failure) -> str:
        from postil_core.features.recall.known_errors import known_errors
        from postil_core.model.error_quotes import MOST_TOLD, Output

        known, placements = await known_errors(self._context), await placements_of(self._context)
        await self._keep("errors", [(key_of(memory), quotes) for memory, quotes in known])
        output = Output(failure.output, failure.command, str(placements.root))
        found = [memory for memory, quotes in known if output.has(quotes)][:MOST_TOLD]
        await placements.update([memory for memory in found if memory.anchors and memory.name])
        disputes = await disputes_of(await self._context.read(), found)
        notes = [
            note_of(
                memory, placements.places(memory) if memory.name else [], disputes.get(memory.id, [])
            )._replace(key=key_of(memory))
            for memory in found
        ]
        return telling.after_failure(self._session, notes)

    async def _survey(self, paths: Sequence[str]) -> tuple[Survey, FileIndex]:
        items = await items_by_file(self._context, self._event.agent)
        earlier = self._prepared.load("files")
        survey = Survey(
            await placements_of(self._context), earlier and FileIndex(self._prepared.root, earlier)
        )
        await survey.take(self._context, paths)
        index = survey.index(self._prepared.settled_ns, items)
        await self._keep("files", index.data)
        return survey, index

    async def _keep(
        self, subject: Subject, value: object, more_files: Sequence[str] = (), until: float | None = None
    ) -> None:
        context = self._context
        if context.store.read_only or (await context.project()).root != self._prepared.root:
            return
        if stamps := self._prepared.stamps_of([*await _sources(context), *more_files]):
            self._prepared.keep(subject, value, stamps, until)


def _is_touched(change: Change, path: str, before: Sequence[Placed] | None, after: Sequence[Placed]) -> bool:
    if before is not None:
        return change.touches(spans_in(before, path), spans_in(after, path))
    here = [place for place in after if place.path == path and (place.line or place.symbol)]
    # Without the text before, what is still as its author saw it was at least not changed.
    drifted = [place for place in here if place.state != "fresh"]
    return any(place.state == "detached" for place in here) or change.touches([], spans_in(drifted, path))


async def _sources(context: Context) -> list[str]:
    """The files and folders, other than the record and the code, that an answer rests on."""
    project = await context.project()
    files = [Path(__file__), context.home.config, user_config_file()]
    for folder in map(context.home.memory_dir, await context.scopes()):
        files += [folder, *(folder / name for name, _ in version_of(folder))]
    return [
        *map(str, files),
        *project.tree.telltales(project.root),
        *(await context.in_place()).watched_files(),
    ]


async def scrub_files(context: Context, versions: Sequence[Memory]) -> list[Copy]:
    await rebuild(context)
    reason = "It was prepared for an agent's hook, and may quote the memory. Delete it."
    return [Copy(path=str(file), reason=reason) for file in prepared_folder(context.home).glob("*")]


async def rebuild(context: Context) -> None:
    shutil.rmtree(prepared_folder(context.home), ignore_errors=True)

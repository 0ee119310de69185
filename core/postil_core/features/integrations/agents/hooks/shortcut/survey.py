"""Leaving under `runtime/` what the shortcut answers from: the start block, the known errors, the notes by file."""

import json
import re
import shutil
from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from pathlib import Path

from postil_core.base import clock
from postil_core.base.config_files import user_config_file
from postil_core.code.files import globs
from postil_core.code.files.trees import is_inside
from postil_core.code.following.basis import Reach
from postil_core.code.following.resolve import Placed, Placement
from postil_core.code.names.meaning import word_of
from postil_core.engine.context import Context
from postil_core.engine.disputes import disputes_of
from postil_core.engine.in_place.duplicates import drop_imported_duplicates
from postil_core.engine.memory_md.folder import version_of
from postil_core.features.anchors.document_links import link_documents, nearness
from postil_core.features.anchors.locate import rank, shown_memories
from postil_core.features.anchors.placement_cache import PlacementCache, placements_of
from postil_core.features.integrations.agents.hooks.events import Event, text_of
from postil_core.features.integrations.agents.hooks.sessions import short_digest
from postil_core.features.integrations.agents.hooks.shortcut.file_index import (
    FileIndex,
    Listed,
    as_clues,
    lines_of,
    passage_at,
)
from postil_core.features.integrations.agents.hooks.shortcut.prepared import (
    Prepared,
    Subject,
    prepared_folder,
)
from postil_core.features.integrations.agents.hooks.telling import note_of
from postil_core.git.snapshot import ALL_FILES, HEAD, INDEX
from postil_core.model.diagnosis import RemainingCopy
from postil_core.model.dispute import Dispute
from postil_core.model.memory import Memory
from postil_core.store import documents, memories

# Listing costs some 100 microseconds a memory, and a hook waits for it.
_MOST_LISTED = 2000
_CLUE_LINES, _CLUE_CHARS = 8, 12


class Survey:
    """Make it before the work whose result it is to keep."""

    def __init__(self, context: Context, event: Event) -> None:
        self._context, self._agent = context, event.agent
        self._prepared = Prepared(context.home, event)

    async def save_start(self, text: str, weighed: set[str]) -> None:
        placements, db = await placements_of(self._context), await self._context.read()
        saved = placements.saved
        is_whole = not any(saved.by_id[id_].timed_out for id_ in weighed if id_ in saved.by_id)
        # So that the session's first read takes the shortcut too.
        await placements.refresh(db, freshness="now")
        await self.save_files([])
        saved = placements.saved
        entries = [saved.by_id[id_] for id_ in weighed | saved.searched() if id_ in saved.by_id]
        ages_s = [
            clock.age_holds_until(m.updated).timestamp()
            for m in (await memories.by_ids(db, weighed)).values()
        ]
        all_files = list({entry.inputs[ALL_FILES] for entry in entries if ALL_FILES in entry.inputs})
        if is_whole:
            inputs = [name for entry in entries for name in entry.inputs]
            await self.save(
                "start", {"text": text, "all_files": all_files}, inputs, min(ages_s, default=None)
            )

    async def save_files(self, paths: Sequence[str]) -> None:
        """The memories on `paths` are listed however many there are in all."""
        earlier = self._prepared.load("files")
        placements = await placements_of(self._context)
        listing = _Listing(placements, earlier and FileIndex(self._prepared.root, earlier), self._agent)
        await listing.read(self._context, paths)
        await self.save("files", listing.index(self._prepared.settled_ns, await self._items()))

    async def save(
        self, subject: Subject, value: object, inputs: Sequence[str] = (), until: float | None = None
    ) -> None:
        context, project = self._context, await self._context.project()
        if context.store.read_only or project.root != self._prepared.root:
            return
        tree, files = project.tree, [Path(__file__), context.home.config, user_config_file()]
        for folder in map(context.home.memory_dir, await context.scopes()):
            files += [folder, *(folder / name for name, _ in version_of(folder))]
        names = {
            *(await context.in_place()).inputs,
            *inputs,
            *tree.identity_files(tree.root),
            *tree.head_files(),
        }
        files += [tree.root / name for name in names - {HEAD, INDEX, ALL_FILES}]
        files += [tree.git_dir / "index"] if tree.git_dir and INDEX in names else []
        if stamps := self._prepared.stamps_of(list(map(str, files))):
            self._prepared.save(subject, value, stamps, until)

    async def _items(self) -> list[tuple[Memory, float, str]]:
        """The documents' rules and decision records, each with its nearness and a regular expression for its paths."""
        if not (layer := documents.layer_of(db := await self._context.read())):
            return []
        await link_documents(self._context, db, None)
        rules = await documents.rules_in(layer, None, with_general=False)
        records = await memories.newest(
            layer, memories.Filter(tags=["kind:decision"], origins=["document"]), -1
        )
        found: list[tuple[Memory, float, str]] = []
        for memory in await drop_imported_duplicates(db, sorted([*rules, *records], key=rank)):
            item = memory.in_file
            assert item
            found += [
                (memory, nearness(item, p), each) for p in item.patterns for each in globs.expressions(p)
            ]
            if item.folder and not item.patterns:
                found.append((memory, nearness(item), f"^{re.escape(item.folder)}/"))
            if "kind:decision" in memory.tags:
                found += [(memory, 0, f"^{re.escape(anchor.path)}$") for anchor in memory.anchors]
        return found


async def scrub_files(context: Context, versions: Sequence[Memory]) -> list[RemainingCopy]:
    await rebuild(context)
    reason = "It was prepared for an agent's hook, and may quote the memory. Delete it."
    return [RemainingCopy(path=str(file), reason=reason) for file in prepared_folder(context.home).glob("*")]


async def rebuild(context: Context) -> None:
    shutil.rmtree(prepared_folder(context.home), ignore_errors=True)


class _Listing:
    """The memories of a work tree, each placed as well as the time allowed."""

    def __init__(self, placements: PlacementCache, earlier: FileIndex | None, agent: str | None) -> None:
        self.placements, self._earlier, self._agent = placements, earlier, agent
        self.memories: list[Memory] = []
        self._disputes: dict[str, list[Dispute]] = {}
        self._marks: dict[str, str] = {}
        self._unread: dict[str, str | None] = {}
        """For the paths whose memories were not all read, the earlier sheet if it still holds."""
        self._lines_of = cache(lambda path: lines_of(text_of(placements.root / path)))
        self._watched = {key: ids for key, ids in placements.saved.watched.items() if is_inside(key[0])}

    async def read(self, context: Context, paths: Sequence[str]) -> None:
        db = await context.read()
        self.memories = await shown_memories(context, db, self._to_read(paths))
        self._disputes = await disputes_of(db, self.memories)

    def _to_read(self, paths: Sequence[str]) -> set[str]:
        saved, on_path = self.placements.saved, defaultdict[str, set[str]](set)
        for (path, _), ids in self._watched.items():
            on_path[path] |= ids
        for path, ids in on_path.items():
            entries = [(id_, saved.by_id[id_]) for id_ in sorted(ids)]
            self._marks[path] = short_digest(json.dumps([(id_, *e[:3], e.reach) for id_, e in entries]))
        kept = {
            path: self._earlier.sheet_marked(path, mark) if self._earlier else None
            for path, mark in self._marks.items()
        }
        outdated = {id_ for path, ids in on_path.items() if not kept[path] for id_ in ids}
        wanted = {id_ for id_, entry in saved.by_id.items() if any(place.is_whole for place in entry.places)}
        wanted.update(
            saved.unplaced(),
            saved.searched(),
            *map(self.placements.near, paths),
            *(on_path.get(p, ()) for p in paths),
        )
        wanted.update(outdated if len(outdated) <= _MOST_LISTED else ())
        self._unread = {path: kept[path] for path, ids in on_path.items() if ids - wanted}
        return wanted

    def entry(self, memory: Memory) -> Placement:
        return self.placements.saved.by_id.get(memory.id, Placement(""))

    def index(self, surveyed_ns: int, items: Sequence[tuple[Memory, float, str]]) -> dict[str, object]:
        sheets: dict[str, list[Listed]] = defaultdict(list)
        around, unsettled = [], []
        for memory in self.memories:
            entry = self.entry(memory)
            places, content_hashes = self.placements.places(memory), _content_hashes(memory, entry)
            for path in dict.fromkeys([*(place.path for place in places), *entry.paths]):
                sheets[path].append(listed := self._listed(memory, entry, path, content_hashes))
                for place in (each for each in places if each.path == path and each.is_whole):
                    as_rule = listed._replace(note=listed.note._replace(extent="folder"), passages=None)
                    around += [(pattern, as_rule) for pattern in self._patterns(place)]
            if entry.reach > Reach.FILES:
                unsettled.append(listed)
        for item, near, pattern in items:
            assert item.in_file
            # After all that is on the file's own code.
            order = ["\U0010ffff", -near, item.file, item.in_file.line]
            around.append(
                (pattern, Listed(note_of(item, [], [], "", self._agent), order, True, None, [], True, []))
            )
        # Entries that were stamped at different times leave a stamp that no file has.
        stamps: dict[str, int] = {}
        for path, stamp in self._watched:
            stamps[path] = stamp if stamps.get(path, stamp) == stamp else -1
        return {
            "stamps": stamps,
            "sheets": {path: json.dumps(rows) for path, rows in sheets.items()} | self._unread,
            "marks": self._marks,
            "around": around,
            "unsettled": json.dumps(unsettled),
            "surveyed_ns": surveyed_ns,
        }

    def _listed(self, memory: Memory, entry: Placement, path: str, content_hashes: list[int]) -> Listed:
        here = [place for place in self.placements.places(memory) if place.path == path]
        spans = [(p.line, p.last_line or p.line) for p in here if p.line and p.state != "detached"]
        is_all_there = here and len(spans) == len(here) and not entry.timed_out
        return Listed(
            note_of(
                memory, self.placements.places(memory), self._disputes.get(memory.id, []), path, self._agent
            ),
            [path, min((place.line or 0 for place in here), default=0), *rank(memory)],
            is_here=bool(here),
            passages=[passage_at(self._lines_of(path), span) for span in spans] if is_all_there else None,
            paths=entry.paths,
            is_settled=entry.reach == Reach.FILES,
            content_hashes=content_hashes,
        )

    def _patterns(self, place: Placed) -> list[str]:
        if place.glob:
            return globs.expressions(place.path)
        if not (self.placements.root / place.path).is_dir():
            return []
        return ["" if place.path == "." else f"^{re.escape(place.path)}/"]


def _content_hashes(memory: Memory, entry: Placement) -> list[int]:
    """Its names, and its longest lines. Code that has none of them left is not followed to another file."""
    pieces = []
    for seen in (each for anchor in memory.anchors for each in anchor.versions):
        lines = sorted((seen.code or "").split("\n"), key=lambda line: -len(line.strip()))
        pieces += [line for line in lines[:_CLUE_LINES] if len(line.strip()) >= _CLUE_CHARS]
        pieces.append(word_of(seen.symbol) if seen.symbol else seen.path.rpartition("/")[2])
    return sorted(as_clues([*pieces, *(word_of(place.symbol) for place in entry.places if place.symbol)]))

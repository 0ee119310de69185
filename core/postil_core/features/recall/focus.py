"""The memories that bear on one task: those that match it, and their neighbours and its code's."""

import math
import re
from dataclasses import replace
from itertools import chain
from pathlib import Path, PurePosixPath

from postil_core.base import limits
from postil_core.engine.context import Context
from postil_core.features.anchors.notes_at import Region, notes_at, with_texts
from postil_core.features.recall.graph.ties import ties_along, ties_of_name
from postil_core.features.recall.graph.walk import ties_from, walk
from postil_core.features.recall.search import find
from postil_core.features.repo_index.current import current_facts
from postil_core.model.memory import Memory
from postil_core.model.mentions import mentions
from postil_core.store.db import Db
from postil_core.store.memories import Filter
from postil_core.store.search.matching import STOP_WORDS

_MATCHES = 8
_WALKED_FROM = 3
_MOST = 16
# Below this a memory is no closer to the task than any other, and takes its turn in the sections.
_WEAKEST = 0.2
_WORDS_READ = 40
_ON_FILE, _ON_FOLDER = 0.9, 0.6


async def focus(context: Context, db: Db, task: str, scopes: list[str]) -> list[Memory]:
    """The most pertinent first."""
    folders = [(await context.project()).root, *filter(None, [context.folder])] if context.has_project else []
    paths, words = _files_and_words(task, folders)
    # Of a path only the file's own name is searched for: its folders and its suffix would match anything.
    asked = " ".join([words, *(PurePosixPath(path).stem for path in paths)])[: limits.QUERY_CHARS]
    wanted = Filter(scopes, with_secrets=False)
    hits = (await find(context, db, asked, wanted, _MATCHES, topics=False)).hits[:_MATCHES]
    scored = {hit.memory.id: (hit.score * hit.match, hit.memory) for hit in hits}

    facts = await current_facts(context) if context.has_project and context.store.exists() else None
    ties = [tie for name in mentions(words) for tie in ties_of_name(name, "the task names {}")]
    if facts:
        names = [word for word in re.findall(r"\w+", words)[:_WORDS_READ] if word.lower() not in STOP_WORDS]
        ties += ties_along([*facts.edges_from_names(names), *chain(*map(facts.edges_from, paths))], [])
    for hit in hits[:_WALKED_FROM]:
        around = await ties_from(db, facts, hit.memory, hit.locations)
        ties += [replace(tie, weight=tie.weight * hit.match) for tie in around]
    for neighbour in await walk(context, db, ties):
        matched, _ = scored.get(neighbour.memory.id, (0.0, None))
        scored[neighbour.memory.id] = max(matched, neighbour.score), neighbour.memory

    for path in paths:
        here = await with_texts(context, await notes_at(context, Region(path), "now", documents="decisions"))
        on_code = [(memory, note.place) for memory, note in here if note.place]
        for memory, place in on_code:
            # Many notes on one file must not crowd out all that the task's words find.
            weight = (_ON_FILE if place.path == path else _ON_FOLDER) / math.log2(max(len(on_code), 2))
            scored[memory.id] = max(scored.get(memory.id, (_WEAKEST,))[0], weight, _WEAKEST), memory
    ranked = sorted(scored.values(), key=lambda pair: -pair[0])
    near = [memory for score, memory in ranked if score >= _WEAKEST and memory.scope in scopes]
    return [memory for memory in near if not memory.is_work_record and not memory.holds_secret][:_MOST]


def _files_and_words(task: str, folders: list[Path]) -> tuple[list[str], str]:
    """The files that the task names, from the root, which is the first folder; and the rest of it."""
    if whole := _file_named(task.strip(), folders):
        return [whole], task.partition("::")[2]
    files = {word: path for word in task.split()[:_WORDS_READ] if (path := _file_named(word, folders))}
    words = (word.partition("::")[2] if word in files else word for word in task.split())
    return list(dict.fromkeys(files.values())), " ".join(words)


def _file_named(word: str, folders: list[Path]) -> str | None:
    name = word.strip("`'\"(),;").removesuffix(".").partition("::")[0]
    for folder in reversed(folders):
        try:
            file = (folder / name).resolve()
            if file.is_file() and file.is_relative_to(folders[0]):
                return file.relative_to(folders[0]).as_posix()
        except (OSError, ValueError):
            continue
    return None

"""Topic files as things that a query can find. They are read as they are, and never stored or primed."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, datetime
from itertools import groupby
from pathlib import Path

from postil_core.base import clock
from postil_core.base.files import printable, stat_of
from postil_core.base.secrets import redact
from postil_core.engine.memory_md import folder
from postil_core.formats.memory_md import document
from postil_core.model.memory import Memory, content_digest, default_confidence
from postil_core.store.search.entries import LooseEntries, entry_of
from postil_core.store.store import Store


@dataclass(frozen=True)
class TopicPassage:
    memory: Memory
    file: Path
    line: int


@dataclass(frozen=True)
class Topics:
    passages: dict[str, TopicPassage]
    entries: LooseEntries


class TopicCache:
    def __init__(self, store: Store) -> None:
        self._home = store.home
        self._read: dict[str, tuple[object, Topics]] = {}

    def of(self, scope: str) -> Topics:
        path = self._home.memory_dir(scope)
        version = {
            name: found for name, found in folder.version_of(path) if name != folder.MEMORY_MD and found
        }
        if scope not in self._read or self._read[scope][0] != version:
            topics = Topics({}, LooseEntries())
            for name in version:
                found = stat_of(path / name)
                modified = clock.stamp(datetime.fromtimestamp(found.st_mtime if found else 0, UTC))
                whole = folder.read_topic(path / name)
                for line, heading, text in _passages("" if folder.is_copy(name, whole) else redact(whole)):
                    memory = _as_memory(scope, f"{printable(name)}:{line}", heading, text, modified)
                    topics.passages[memory.id] = TopicPassage(memory, path / name, line)
                    topics.entries.put(entry_of(memory))
            self._read[scope] = version, topics
        return self._read[scope][1]


def _passages(text: str) -> Iterator[tuple[int, str, str]]:
    """Each bullet and paragraph: its line, the heading above it, and its text."""
    heading = ""
    for is_paragraph, run in groupby(document.parse(text), _is_paragraph_line):
        blocks = list(run)
        if is_paragraph:
            yield blocks[0].line, heading, "".join(block.raw for block in blocks).strip()
            continue
        for block in blocks:
            if isinstance(block, document.Bullet):
                yield block.line, heading, block.text
            elif block.raw.startswith("#"):
                heading = block.raw.strip("# \n")


def _is_paragraph_line(block: document.Block) -> bool:
    return isinstance(block, document.Prose) and not re.match(r"\s*$|#{1,6} ", block.raw)


def _as_memory(scope: str, name: str, heading: str, text: str, modified: str) -> Memory:
    return Memory(
        id=f"topic:{scope}/{name}",
        rev=content_digest(text),
        name=name,
        content=text,
        description=heading,
        type="reference",
        scope=scope,
        source="manual",
        confidence=default_confidence("agent"),
        created=modified,
        updated=modified,
    )

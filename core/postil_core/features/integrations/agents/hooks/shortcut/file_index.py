"""The notes of a work tree by file, with enough to see, without a parser, when they may have moved.

`survey` makes it. It never follows code: whenever it cannot rule a change out, the answer is worked out anew.
"""

import json
import re
import zlib
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

from postil_core.base.files import stamp_of
from postil_core.features.integrations.agents.hooks.events import text_of
from postil_core.features.integrations.agents.hooks.telling import Note

Span = tuple[int, int]
Passage = tuple[int, int, int]
"""Some lines: the hash of the first, how many they are, and the hash of all."""


class Listed(NamedTuple):
    """A memory under one path."""

    note: Note
    order: list[Any]
    is_here: bool
    """False where the path only had a part in finding it."""
    passages: list[Passage] | None
    """Its code in this file, with the lines around that; None if it has lost some."""
    paths: list[str]
    is_settled: bool
    """Whether only a change to those paths can move it."""
    content_hashes: list[int]
    """A file that its code has moved to has one of these among its `content_hashes_in`."""


class FileIndex:
    def __init__(self, root: Path, data: dict[str, Any]) -> None:
        self.root, self.data = root, data
        self._stamps: dict[str, int] = data["stamps"]
        self._sheets: dict[str, str | None] = data["sheets"]
        """By path, as JSON, so that only those needed are read. None where a large store had it left out."""

    def notes_on(self, path: str) -> list[Listed]:
        """In the order of the code."""
        found = [each for each in self._sheet(path) if each.is_here]
        found += [_listed(row) for pattern, row in self.data["around"] if re.search(pattern, path)]
        by_key = {each.note.key: each for each in sorted(found, key=lambda each: each.order, reverse=True)}
        return sorted(by_key.values(), key=lambda each: each.order)

    def possibly_stale(self, path: str) -> list[Listed] | None:
        """Those that may have come to this file, left it or changed their state. None if any may have."""
        changed = {each for each, was in self._stamps.items() if stamp_of(f"{self.root}/{each}") != was}
        if any(self._sheets.get(each, "") is None for each in (path, *changed)):
            return None
        loose = [each for other in changed for each in self._sheet(other)]
        unsettled = list(map(_listed, json.loads(self.data["unsettled"])))
        doubted = [
            each
            for each in (*self._sheet(path), *self.notes_on(path))
            if not each.is_settled or changed.intersection(each.paths)
        ]
        if changed_since(self.root / path, self.data["surveyed_ns"]):
            loose += unsettled
        if elsewhere := [each for each in loose if path not in each.paths]:
            content_hashes = content_hashes_in(path, text_of(self.root / path))
            doubted += [
                each._replace(is_here=False)
                for each in elsewhere
                if content_hashes.intersection(each.content_hashes)
            ]
        return doubted

    def sheet_marked(self, path: str, mark: str) -> str | None:
        """For the next survey: the sheet of a path, if the placements there are still those that `mark` sums up."""
        return self._sheets.get(path) if self.data["marks"].get(path) == mark else None

    def _sheet(self, path: str) -> Iterator[Listed]:
        return map(_listed, json.loads(self._sheets.get(path) or "[]"))


def lines_of(text: str) -> list[str]:
    """With a line for each edge, so that what is added before the first or after the last is noticed."""
    return ["\0", *text.split("\n"), "\0"]


def passage_at(lines: list[str], span: Span) -> Passage:
    """It reaches to the next line with text on each side, since code that is added there may join it."""
    start = next((at for at in range(min(span[0], len(lines)) - 1, 0, -1) if lines[at].strip()), 0)
    end = next((at + 1 for at in range(span[1] + 1, len(lines)) if lines[at].strip()), len(lines))
    return _hash(lines[start]), end - start, _hash("\n".join(lines[start:end]))


def find_passage(lines: list[str], passage: Passage) -> Span | None:
    """None unless it stands there exactly once."""
    first, size, whole = passage
    starts = [at for at, line in enumerate(lines) if _hash(line) == first]
    found = [at for at in starts if _hash("\n".join(lines[at : at + size])) == whole]
    return (found[0], found[0] + size - 1) if len(found) == 1 else None


def content_hashes_in(path: str, text: str) -> set[int]:
    return as_clues({*path.split("/"), *text.split("\n"), *re.findall(r"\w+", text)})


def as_clues(pieces: Iterable[str]) -> set[int]:
    return {_hash("".join(piece.split())) for piece in pieces}


def changed_since(file: Path, time_ns: int) -> bool:
    try:
        found = file.stat()
    except OSError:
        return True
    return max(found.st_ctime_ns, found.st_mtime_ns) >= time_ns


def _listed(row: list[Any]) -> Listed:
    return Listed(Note(*row[0]), *row[1:])


def _hash(text: str) -> int:
    return zlib.crc32(text.encode("utf-8", "replace"))

"""The entries of many memories, by id, by path and by name, and their form on disk."""

import json
from collections import defaultdict
from collections.abc import Iterator

from postil_core.anchors import globs
from postil_core.anchors.outline import word_of
from postil_core.anchors.resolve import Entry, Placed
from postil_core.store.changelog import Position

# Raised when the same anchors would now resolve differently, so that old caches are dropped.
_FORMAT = 1
_GLOBS, _UNSETTLED = ("glob", ""), ("unsettled", "")


class Entries:
    def __init__(self) -> None:
        self.by_id: dict[str, Entry] = {}
        self._index: dict[tuple[str, str], set[str]] = defaultdict(set)

        self.watched: dict[tuple[str, int], set[str]] = defaultdict(set)
        """The ids whose entries hold while a path has a stamp, so that a sweep costs one look for each file."""

    def put(self, id_: str, entry: Entry | None) -> None:
        if earlier := self.by_id.pop(id_, None):
            for key in _keys(earlier):
                self._index[key].discard(id_)
            for stamped in earlier.stamps.items():
                self.watched[stamped].discard(id_)
                if not self.watched[stamped]:
                    del self.watched[stamped]
        if entry:
            self.by_id[id_] = entry
            for key in _keys(entry):
                self._index[key].add(id_)
            for stamped in entry.stamps.items():
                self.watched[stamped].add(id_)

    def unsettled(self) -> set[str]:
        """Those that were never resolved, or that any file may bring back."""
        return self._index.get(_UNSETTLED, set())

    def called(self, word: str) -> set[str]:
        return self._index.get(("word", word), set())

    def renamed_to(self, name: str) -> set[str]:
        return self._index.get(("new", name), set())

    def in_file(self, path: str) -> set[str]:
        return self._index.get(("path", path), set())

    def around_file(self, path: str) -> set[str]:
        """Those that may be on a folder or a pattern that holds the file."""
        folders = (path[:at] for at, character in enumerate(path) if character == "/")
        return self._index.get(_GLOBS, set()).union(*map(self.in_file, folders))

    def dumps(self, position: Position) -> bytes:
        return json.dumps([_FORMAT, str(position), self.by_id], separators=(",", ":")).encode()

    @classmethod
    def loads(cls, data: bytes) -> tuple["Entries", Position | None]:
        """A damaged cache is an empty one."""
        entries = cls()
        try:
            found_format, position, rows = json.loads(data)
            for id_, (rev, places, stamps, state) in rows.items() if found_format == _FORMAT else ():
                entries.put(id_, Entry(rev, [Placed(*place) for place in places], dict(stamps), state))
            return entries, Position.parse(position) if found_format == _FORMAT else None
        except (ValueError, TypeError, AttributeError):
            return cls(), None


def covers_file(place: Placed, path: str) -> bool:
    """Whether it is on the whole of this file, by its name, a folder or a pattern."""
    if place.line is not None or place.symbol:
        return False
    return globs.matcher(place.path)(path) if place.glob else f"{path}/".startswith(f"{place.path}/")


def _keys(entry: Entry) -> Iterator[tuple[str, str]]:
    if entry.tree_state or not entry.places:
        yield _UNSETTLED
    for place in entry.places:
        yield _GLOBS if place.glob else ("path", place.path)
        if place.symbol:
            yield "word", word_of(place.symbol)
        for name in place.new_names:
            yield "new", word_of(name)

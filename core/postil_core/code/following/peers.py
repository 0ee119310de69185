"""What stands near a definition, and which definitions are like it, at a cost that a long file does not raise."""

import heapq
import math
import re
from bisect import bisect_left
from collections import defaultdict
from functools import cached_property, lru_cache
from weakref import WeakKeyDictionary

from postil_core.code.files.file import File
from postil_core.code.following.sketch import sketch_of
from postil_core.code.parsing.definitions import Definition

_COMPARED = 12
_WORDS_TRIED = 24
_NAME_PARTS = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[^\W_A-Z]+")


class Peers:
    """A file's fields, or else all its other definitions. The anchors of 0.1.0 know only the second."""

    def __init__(self, definitions: list[Definition]) -> None:
        self.definitions = definitions
        self.by_symbol: dict[str, list[Definition]] = {}
        self._by_owner: dict[str, list[Definition]] = {}
        self._ranks: dict[Definition, tuple[int, int]] = {}
        for rank, definition in enumerate(definitions):
            members = self._by_owner.setdefault(definition.owner, [])
            self._ranks[definition] = rank, len(members)
            members.append(definition)
            self.by_symbol.setdefault(definition.symbol, []).append(definition)

    def around(self, definition: Definition, count: int) -> list[Definition]:
        """The nearest others in the file."""
        return [
            d for d in _window(self.definitions, self._ranks[definition][0], count + 1) if d is not definition
        ]

    def siblings(self, definition: Definition, count: int) -> list[Definition]:
        """The nearest others of the same owner."""
        members = self._by_owner[definition.owner]
        return [d for d in _window(members, self._ranks[definition][1], count + 1) if d is not definition]

    def neighbours(self, definition: Definition) -> tuple[Definition | None, Definition | None]:
        members, at = self._by_owner[definition.owner], self._ranks[definition][1]
        return members[at - 1] if at else None, members[at + 1] if at + 1 < len(members) else None


class CandidateDefinitions:
    """Definitions to choose from, in the order of their file."""

    def __init__(self, definitions: list[Definition]) -> None:
        self._definitions = definitions

    def likeliest(self, symbol: str, sketch: str, line: int) -> list[Definition]:
        """Those with the most of its rarer words; of equals, the nearest to its line."""
        if len(self._definitions) <= _COMPARED:
            return self._definitions
        known = sorted((len(self._holders[w]), w) for w in _words(symbol, sketch) if w in self._holders)
        scores: dict[Definition, float] = defaultdict(float)
        for count, word in known[:_WORDS_TRIED]:
            holders, weight = self._holders[word], math.log(1 + len(self._definitions) / count)
            for definition in self._near(holders, line):
                scores[definition] += weight
        best = heapq.nlargest(_COMPARED, scores, key=lambda d: (scores[d], -abs(d.line - line)))
        namesakes = self._near(self._holders.get(f"name {symbol.rpartition('.')[2]}", []), line)
        return list(dict.fromkeys(best + namesakes))

    @staticmethod
    def _near(holders: list[Definition], line: int) -> list[Definition]:
        return _window(holders, bisect_left(holders, line, key=lambda d: d.line), _COMPARED)

    @cached_property
    def _holders(self) -> dict[str, list[Definition]]:
        holders: dict[str, list[Definition]] = {}
        for definition in self._definitions:
            for word in _words(definition.symbol, sketch(definition)):
                holders.setdefault(word, []).append(definition)
        return holders


_peers: WeakKeyDictionary[File, dict[bool, Peers]] = WeakKeyDictionary()
_sketches: WeakKeyDictionary[Definition, str] = WeakKeyDictionary()


def peers(file: File, kind: str) -> Peers:
    if file not in _peers:
        _peers[file] = {
            is_field: Peers([d for d in file.definitions if (d.kind == "field") == is_field])
            for is_field in (False, True)
        }
    return _peers[file][kind == "field"]


@lru_cache(maxsize=32)
def only_in(file: File, other: File | None, is_field: bool, *, overloads: bool) -> CandidateDefinitions:
    """The definitions that another version of the file does not have."""
    own = peers(file, "field" if is_field else "")

    def is_absent(definition: Definition) -> bool:
        known = peers(other, definition.kind).by_symbol.get(definition.symbol, []) if other else []
        is_extra = overloads and len(own.by_symbol[definition.symbol]) > len(known)
        return not known or (is_extra and all(d.signature != definition.signature for d in known))

    return CandidateDefinitions(list(filter(is_absent, own.definitions)))


def sketch(definition: Definition) -> str:
    if definition not in _sketches:
        _sketches[definition] = sketch_of(definition.tokens, definition.symbol.split(".")[-2:])
    return _sketches[definition]


def name_parts(name: str) -> set[str]:
    return {part.lower() for part in _NAME_PARTS.findall(name)}


def _words(symbol: str, sketch: str) -> set[str]:
    parts = (f"part {part}" for part in name_parts(symbol))
    return {*sketch, *parts, f"body {sketch}", f"name {symbol.rpartition('.')[2]}"}


def _window(definitions: list[Definition], middle: int, count: int) -> list[Definition]:
    start = max(min(middle - count // 2, len(definitions) - count), 0)
    return definitions[start : start + count]

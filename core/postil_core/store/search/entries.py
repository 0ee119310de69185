"""A memory as the index holds it, and a small index in memory for those that Tantivy does not have yet."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import chain
from typing import NamedTuple

from postil_core.model.memory import Memory
from postil_core.model.words import stems_of, words_of
from postil_core.store.memories import Filter


class IndexEntry(NamedTuple):
    id: str
    facets: frozenset[str]
    words: list[str]
    terms: list[str]
    """The words' stems."""

    @classmethod
    def of_words(cls, id_: str, facets: Iterable[str], words: list[str]) -> "IndexEntry":
        return cls(id_, frozenset(facets), words, stems_of(words))


@dataclass(frozen=True)
class Facets:
    """A filter in the index's terms."""

    any_of: frozenset[str] = frozenset()
    all_of: frozenset[str] = frozenset()
    none_of: frozenset[str] = frozenset()

    def admit(self, entry: IndexEntry) -> bool:
        has = entry.facets
        return self.all_of <= has and not self.none_of & has and (not self.any_of or bool(self.any_of & has))


def entry_of(memory: Memory) -> IndexEntry:
    words = words_of(f"{memory.description}\n{memory.content}")
    places = (
        f"{anchor.path} {anchor.symbol or ''}" for anchor in memory.anchors if memory.origin != "document"
    )
    # A made name repeats the text's first words, and must not make them count twice.
    labels = words_of(" ".join([memory.name.removesuffix(memory.id[:8]), *memory.tags, *places]))
    said = set(words)
    facets = {f"scope:{memory.scope}", f"type:{memory.type}", f"source:{memory.source}"}
    facets |= {f"tag:{tag}" for tag in memory.tags} | ({"secret"} if memory.holds_secret else set())
    return IndexEntry.of_words(
        memory.id, facets, words + [word for word in dict.fromkeys(labels) if word not in said]
    )


def facets_of(wanted: Filter) -> Facets:
    required = [("type", wanted.type), ("source", wanted.source), *(("tag", tag) for tag in wanted.tags)]
    return Facets(
        any_of=frozenset(f"scope:{scope}" for scope in wanted.scopes),
        all_of=frozenset(f"{kind}:{value}" for kind, value in required if value),
        none_of=frozenset([] if wanted.with_secrets else ["secret"]),
    )


@dataclass
class LooseEntries:
    entries: dict[str, IndexEntry] = field(default_factory=dict)
    postings: dict[str, set[str]] = field(default_factory=dict)
    word_count: int = 0

    def put(self, entry: IndexEntry) -> None:
        self.remove(entry.id)
        self.entries[entry.id] = entry
        self.word_count += len(entry.words)
        for term in entry.terms:
            self.postings.setdefault(term, set()).add(entry.id)

    def remove(self, id_: str) -> None:
        if entry := self.entries.pop(id_, None):
            self.word_count -= len(entry.words)
            for term in entry.terms:
                self.postings[term].discard(id_)

    def having(self, terms: Iterable[str], at_least: int) -> list[IndexEntry]:
        counts = Counter(chain.from_iterable(self.postings.get(term, ()) for term in terms))
        return [self.entries[id_] for id_, count in counts.items() if count >= at_least]

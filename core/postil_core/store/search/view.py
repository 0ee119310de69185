"""A consistent view for one search: the Tantivy index, and the changes that it does not have yet."""

import math
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

from postil_core.store.search.entries import Facets, IndexEntry, LooseEntries
from postil_core.store.search.tantivy_index import TantivyIndex


@dataclass(frozen=True)
class IndexView:
    on_disk: Sequence[TantivyIndex]
    loose: Sequence[LooseEntries]
    """An entry in a later one replaces that in an earlier."""
    outdated: Collection[str]
    """The ids that the index has wrong."""
    withdrawn: Collection[str] = ()
    """The ids that must not be found at all."""

    @classmethod
    def joined(cls, views: Sequence["IndexView"]) -> "IndexView":
        on_disk, loose = [one for v in views for one in v.on_disk], [one for v in views for one in v.loose]
        return cls(on_disk, loose, {id_ for view in views for id_ in view.outdated})

    @property
    def size(self) -> int:
        return sum(each.size for each in self.on_disk) + sum(len(each.entries) for each in self.loose)

    @property
    def mean_length(self) -> float:
        indexed = sum(each.mean_length * each.size for each in self.on_disk)
        return max(1.0, (indexed + sum(each.word_count for each in self.loose)) / max(self.size, 1))

    def frequency(self, term: str) -> int:
        # Asked for every word of every save, where plain loops take half the time of `sum`.
        count = 0
        for index in self.on_disk:
            count += index.frequency(term)
        for layer in self.loose:
            count += len(layer.postings.get(term, ()))
        return count

    def rarity(self, frequency: int) -> float:
        """BM25's inverse document frequency."""
        return math.log(1 + (max(self.size - frequency, 0) + 0.5) / (frequency + 0.5))

    def candidates(
        self,
        weights: Mapping[str, float],
        facets: Facets,
        limit: int,
        *,
        count: bool = False,
        at_least: int = 1,
    ) -> tuple[list[IndexEntry], int]:
        """The index's best and every loose entry with `at_least` of these terms; with `count`, how many in all."""
        indexed: list[IndexEntry] = []
        total = 0
        for each in self.on_disk if weights else ():
            without = {*self.outdated, *self.withdrawn}
            best, more = each.best(weights, facets, without, limit, count=count, at_least=at_least)
            indexed, total = indexed + best, total + more
        loose = [
            entry
            for index, layer in enumerate(self.loose)
            for entry in layer.having(weights, at_least)
            if facets.admit(entry) and entry.id not in self.withdrawn
            if not any(entry.id in later.entries for later in self.loose[index + 1 :])
        ]
        return indexed + loose, total + len(loose)

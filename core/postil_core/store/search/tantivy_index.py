"""One Tantivy index on disk. Nothing else in Postil knows Tantivy."""

import json
import sys
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from functools import cache, lru_cache
from pathlib import Path

from tantivy import Document, Index, Occur, Query, Schema, SchemaBuilder, Searcher

from postil_core.model.words import INDEX_FORMAT
from postil_core.store.changelog import Position
from postil_core.store.search.entries import Facets, IndexEntry

_MARKER = "marker"
_WRITER_BYTES = 64_000_000


class DamagedIndexError(Exception):
    """The index cannot be used as it is, and has to be rebuilt."""


def _schema() -> Schema:
    builder = SchemaBuilder()
    builder.add_text_field("id", stored=True, tokenizer_name="raw", index_option="basic")
    builder.add_text_field("facets", tokenizer_name="raw", index_option="basic")
    builder.add_text_field("terms", stored=True, tokenizer_name="whitespace", index_option="freq")
    builder.add_text_field("words", stored=True, tokenizer_name="whitespace", index_option="basic")
    builder.add_bytes_field("state", stored=True)
    return builder.build()


SCHEMA = _schema()


@dataclass(frozen=True)
class TantivyIndex:
    """The index as of one commit."""

    searcher: Searcher
    position: Position
    mean_length: float
    _frequencies: dict[str, int] = field(default_factory=dict)

    @property
    def size(self) -> int:
        return self.searcher.num_docs - 1

    def frequency(self, term: str) -> int:
        if term not in self._frequencies:
            try:
                self._frequencies[term] = self.searcher.doc_freq("terms", term)
            except BaseException:
                # Entering the guard costs more than the look-up.
                with guarded():
                    raise
        return self._frequencies[term]

    def best(
        self,
        weights: Mapping[str, float],
        facets: Facets,
        without: Collection[str],
        limit: int,
        *,
        count: bool,
        at_least: int,
    ) -> tuple[list[IndexEntry], int]:
        """Of the entries with `at_least` of the terms, those that BM25 puts first; with `count`, how many."""
        terms = [Query.boost_query(_term("terms", term, "freq"), weight) for term, weight in weights.items()]
        clauses = [(Occur.Must, _any(terms, at_least)), *_filter(facets)]
        # A query for a set of terms takes a millisecond to make, ten times what the search does.
        clauses += [(Occur.MustNot, _term("id", id_)) for id_ in without]
        return self._search(Query.boolean_query(clauses), limit, count=count)

    def words_near(self, word: str) -> set[str]:
        """Some indexed words, among which are those one slip of the finger away from this one."""
        entries, _ = self._search(Query.fuzzy_term_query(SCHEMA, "words", word, distance=1), 20, count=False)
        return {each for entry in entries for each in entry.words}

    def words_starting(self, prefix: str, limit: int) -> list[str]:
        """The most frequent first."""
        with guarded():
            return [word for word, _ in self.searcher.terms_with_prefix("words", prefix, limit=limit)]

    def _search(self, query: Query, limit: int, *, count: bool) -> tuple[list[IndexEntry], int]:
        with guarded():
            found = self.searcher.search(query, min(limit, self.size + 1), count=count)
            documents = [self.searcher.doc(address) for _, address in found.hits]
        entries = [
            IndexEntry(each["id"][0], frozenset(), each["words"][0].split(), each["terms"][0].split())
            for each in documents
        ]
        return entries, found.count or 0  # type: ignore[attr-defined]


def open_index(folder: Path) -> TantivyIndex:
    with guarded():
        index = Index.open(str(folder))
        # The default reader starts a thread that polls the disk for as long as the process lives.
        index.config_reader("manual")
        searcher = index.searcher()
        ((_, address),) = searcher.search(_term("id", _MARKER), 1).hits
        index_format, position, mean_length = json.loads(searcher.doc(address)["state"][0])
    if index_format != INDEX_FORMAT:
        raise DamagedIndexError("it was made by another version of Postil")
    return TantivyIndex(searcher, Position.parse(position), mean_length)


class TantivyWriter:
    """Short-lived: Tantivy allows one writer at a time, and the caller holds the index lock."""

    def __init__(self, folder: Path, before: TantivyIndex | None) -> None:
        _return_large_blocks()
        self._folder = folder
        self._is_new = before is None
        self._entries = before.size if before else 0
        self._words = before.mean_length * before.size if before else 0.0
        with guarded():
            index = Index(SCHEMA, str(folder))
            index.config_reader("manual")
            self._writer = index.writer(_WRITER_BYTES, num_threads=1)

    def replace(self, ids: Iterable[str], entries: Iterable[IndexEntry]) -> None:
        with guarded():
            for id_ in () if self._is_new else ids:
                self._writer.delete_documents_by_term("id", id_)
            for entry in entries:
                text = {"terms": " ".join(entry.terms), "words": " ".join(entry.words)}
                self._writer.add_document(Document(id=entry.id, facets=list(entry.facets), **text))
                self._entries += 1
                self._words += len(entry.words)

    def commit(self, position: Position) -> None:
        """The position is committed with the data, so a crash cannot leave the two apart."""
        state = json.dumps([INDEX_FORMAT, str(position), self._words / max(self._entries, 1)])
        with guarded():
            self._writer.delete_documents_by_term("id", _MARKER)
            self._writer.add_document(Document(id=_MARKER, state=state.encode()))
            self._writer.commit()

    def close(self) -> None:
        with guarded():
            self._writer.wait_merging_threads()
        for file in self._folder.iterdir():
            file.chmod(0o600)


@contextmanager
def guarded() -> Iterator[None]:
    """Tantivy reports damage as a ValueError, or as a Rust panic, which is no Exception."""
    try:
        yield
    except BaseException as error:
        if isinstance(error, ValueError | IndexError) or type(error).__name__ == "PanicException":
            raise DamagedIndexError(str(error)) from error
        raise


@lru_cache(maxsize=64)
def _filter(facets: Facets) -> list[tuple[Occur, Query]]:
    required = [_term("facets", facet) for facet in facets.all_of]
    if facets.any_of:
        required.append(_any(_term("facets", facet) for facet in facets.any_of))
    clauses = [(Occur.Must, _unscored(query)) for query in required]
    return clauses + [(Occur.MustNot, _term("facets", facet)) for facet in facets.none_of]


def _term(name: str, value: str, detail: str = "basic") -> Query:
    return Query.term_query(SCHEMA, name, value, detail)


def _any(queries: Iterable[Query], at_least: int = 1) -> Query:
    return Query.boolean_query([(Occur.Should, query) for query in queries], at_least)


def _unscored(query: Query) -> Query:
    return Query.const_score_query(query, 0.0)


_M_MMAP_THRESHOLD = -3
_LARGE_BYTES = 256 * 1024


@cache
def _return_large_blocks() -> None:
    """Left to itself, glibc raises this threshold, and keeps tens of MiB after a few of Tantivy's writers."""
    if sys.platform == "linux":
        import ctypes

        with suppress(OSError, AttributeError):  # Other C libraries may have no such call.
            ctypes.CDLL(None).mallopt(_M_MMAP_THRESHOLD, _LARGE_BYTES)

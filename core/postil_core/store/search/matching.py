"""Matching a query's words: which terms to look for, and how well an entry has them."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import pairwise

from postil_core.model.words import chunks_of, is_unspaced, split_chunk, stems_of
from postil_core.store.search.entries import Facets, IndexEntry
from postil_core.store.search.view import IndexView

# BM25, with a memory's opening words, which say what it is about, counted twice. Chosen on the retrieval
# benchmark, from a plateau: 1.2 to 1.5 and 0.5 to 0.6 do about equally well.
_SATURATION = 1.5
_LENGTH_WEIGHT = 0.5
_OPENING_WORDS = 6
# What a guess at the word that was meant is worth, beside the word itself.
_GUESS = 0.6
_SHORTEST_MISTYPED = 5
_COMPLETIONS = 12
_MOST_TERMS = 64

STOP_WORDS = frozenset(
    """a about am an and any are as at be been being but by can could did do does for from had has have he her him
    his how i if in into is it its me might my of on or our she should so some than that the their them then there
    these they this those to us was we were what when where which who whom whose why will with would you your""".split()  # noqa: SIM905
)


@dataclass(frozen=True)
class Matches:
    scores: dict[str, float]
    total: int
    terms: dict[str, float]
    """What a full match of each term is worth, the most telling first."""
    mean_length: float
    depth: int
    """How many were looked for."""

    def score(self, entry: IndexEntry) -> float:
        damping = _SATURATION * (1 - _LENGTH_WEIGHT + _LENGTH_WEIGHT * len(entry.words) / self.mean_length)
        total, opening = 0.0, entry.terms[:_OPENING_WORDS]
        for term in self.terms.keys() & entry.terms:
            count = entry.terms.count(term) + opening.count(term)
            total += self.terms[term] * count * (_SATURATION + 1) / (count + damping)
        return total


def match(view: IndexView, text: str, facets: Facets, limit: int, *, typing: bool = False) -> Matches:
    """With `typing`, the last word may be only the start of one."""
    weights = _weights(view, text, typing=typing)
    counts = {term: view.frequency(term) for term in weights}
    worth = {term: weight * view.rarity(counts[term]) for term, weight in weights.items() if counts[term]}
    terms = dict(sorted(worth.items(), key=lambda pair: -pair[1])[:_MOST_TERMS])
    entries, total = view.candidates({term: weights[term] for term in terms}, facets, limit, count=True)
    # Scored again here, so that an entry scores the same before and after it reaches the index.
    matches = Matches({}, total, terms, view.mean_length, limit)
    matches.scores.update((entry.id, matches.score(entry)) for entry in entries)
    return matches


def _weights(view: IndexView, text: str, *, typing: bool) -> dict[str, float]:
    chunks = chunks_of(text)
    words = [word for chunk in chunks for word in _asked(chunk)]
    meaningful = [word for word in words if word not in STOP_WORDS] or words
    weights = dict.fromkeys(stems_of(meaningful), 1.0)
    plain = [chunk.lower() for chunk in chunks if chunk.isalpha() and len(chunk) >= _SHORTEST_MISTYPED]
    guesses = [guess for word in plain[:8] if word in meaningful for guess in _corrections(view, word)]
    # "time out" may have been written "timeout".
    guesses += [first + second for first, second in pairwise(meaningful[:16])]
    if typing and chunks and text[-1:].isalnum():
        guesses += [
            guess
            for start in {*split_chunk(chunks[-1])[:1], words[-1]}
            for guess in _completions(view, start)
        ]
    return dict.fromkeys(stems_of(guesses), _GUESS) | weights


def _asked(chunk: str) -> Iterable[str]:
    words = split_chunk(chunk)
    # A single character says too little where a pair can be had.
    return words[: len(chunk) - 1] if is_unspaced(chunk) and len(chunk) > 1 else words


def _corrections(view: IndexView, word: str) -> list[str]:
    """Only for a word that no memory has, so that an exact match is never diluted."""
    if is_unspaced(word) or view.frequency(stems_of([word])[0]):
        return []
    from rapidfuzz.distance import OSA

    near = _loose_words(view).union(*(each.words_near(word) for each in view.on_disk))
    return [other for other in near if other[0] == word[0] and OSA.distance(word, other, score_cutoff=1) <= 1]


def _completions(view: IndexView, start: str) -> list[str]:
    indexed = [word for each in view.on_disk for word in each.words_starting(start, _COMPLETIONS)]
    return indexed + sorted(word for word in _loose_words(view) if word.startswith(start))[:_COMPLETIONS]


def _loose_words(view: IndexView) -> set[str]:
    return {word for layer in view.loose for entry in layer.entries.values() for word in entry.words}

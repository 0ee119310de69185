"""Finding the few memories that are worth comparing with a new one."""

from dataclasses import replace
from itertools import accumulate

from postil_core.model.words import stems_of
from postil_core.store.search.entries import Facets, LooseEntries
from postil_core.store.search.matching import STOP_WORDS
from postil_core.store.search.view import IndexView

# A near-duplicate shares most of a text's words, so it shares some of the rarest. As many are looked up as
# stay within this many occurrences, so that the cost does not grow with the store.
_FEWEST_TERMS, _MOST_TERMS, _OCCURRENCES = 4, 8, 2000
# Among this many, one in common is mostly chance, and would crowd out the near-duplicate.
_TERMS_TO_NEED_TWO = 6
_TERMS_READ = 200
_CANDIDATES = 8
# Far below what the duplicate check calls similar: this only spares it the hopeless ones.
_SHARED = 0.35


def alike(view: IndexView, batch: LooseEntries, words: list[str], scope: str) -> list[str]:
    view = replace(view, loose=[*view.loose, batch])
    terms = set(stems_of([word for word in words if word not in STOP_WORDS] or words))
    rarest = _rarest(view, sorted(terms)[:_TERMS_READ])
    entries, _ = view.candidates(
        dict.fromkeys(rarest, 1.0),
        Facets(any_of=frozenset([f"scope:{scope}"])),
        _CANDIDATES,
        at_least=2 if len(rarest) >= _TERMS_TO_NEED_TWO else 1,
    )
    others = [(set(entry.terms), entry.id) for entry in entries]
    shares = [(len(terms & other) / min(len(terms), len(other)), id_) for other, id_ in others]
    return [id_ for share, id_ in sorted(shares, reverse=True)[:_CANDIDATES] if share >= _SHARED]


def _rarest(view: IndexView, terms: list[str]) -> list[str]:
    known = sorted((count, term) for term in terms if (count := view.frequency(term)))[:_MOST_TERMS]
    affordable = sum(total <= _OCCURRENCES for total in accumulate(count for count, _ in known))
    return [term for _, term in known[: max(_FEWEST_TERMS, affordable)]]

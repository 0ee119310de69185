"""Finding the few memories that are worth comparing with a new one."""

from dataclasses import replace

from postil_core.search.entries import Facets, LooseEntries
from postil_core.search.view import View
from postil_core.search.words import stems_of

# A near-duplicate shares most of a text's words, so it shares some of the rarest; these are cheap to look up.
_RAREST = 6
_TERMS_READ = 200
_CANDIDATES = 8
# Far below what the duplicate check calls similar: this only spares it the hopeless ones.
_SHARED = 0.35


def alike(view: View, batch: LooseEntries, words: list[str], scope: str) -> list[str]:
    view = replace(view, loose=[*view.loose, batch])
    terms = set(stems_of(words))
    known = sorted((count, term) for term in sorted(terms)[:_TERMS_READ] if (count := view.frequency(term)))
    rarest = {term: 1.0 for _, term in known[:_RAREST]}
    entries, _ = view.candidates(rarest, Facets(any_of=frozenset([f"scope:{scope}"])), _CANDIDATES)
    shares = [(len(terms & e.distinct_terms) / min(len(terms), len(e.distinct_terms)), e.id) for e in entries]
    return [id_ for share, id_ in sorted(shares, reverse=True)[:_CANDIDATES] if share >= _SHARED]

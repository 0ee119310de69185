"""Telling a rewritten note from one whose typos were mended, and which of its claims an edit leaves standing.

In doubt an edit is a typo. That confirms nothing, and the new text is still judged against the old code.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from rapidfuzz.distance import OSA, Indel

from postil_core.code.suspicion.claims import claims_of

_WORD = re.compile(r"\d+(?:\.\d+)+|\w+|[<>!=]=+|&&|\|\||(?<=\S )[<>+*/](?= )")
# Adding or dropping one of these says nothing new.
_MINOR = frozenset(
    "a an the is are be it this that to of very just really simply please also here note".split()  # noqa: SIM905
)
_OPPOSITES = ({"not", "now"}, {"never", "ever"}, {"neither", "either"}, {"nor", "or"})
# From this length a word may have two slips in it.
_LONG_WORD = 8
# Punctuation may split a claim, or join this many into one.
_MOST_JOINED = 3
# In words taken out and put in. It bounds what aligning two pasted logs costs.
_MOST_SLIPS = 200


def is_rewritten(old: str, new: str) -> bool:
    """Whether more has changed than spacing, punctuation, letter case and typos."""
    return not _is_same_wording(_words(old), _words(new))


def claims_kept(old: str, new: str) -> list[str]:
    """The clauses of the old text that the new one still has, wherever they stand in it."""
    olds, by_length = _clauses(old), defaultdict(list)
    for _, words in _runs(_clauses(new)):
        by_length[len(words)].append(words)
    kept: set[int] = set()
    for numbers, words in _runs(olds):
        near = (other for more in (0, -1, 1) for other in by_length[len(words) + more])
        if not kept.issuperset(numbers) and any(_is_same_wording(words, other) for other in near):
            kept.update(numbers)
    return [olds[number] for number in sorted(kept)]


def _clauses(text: str) -> list[str]:
    """An exception is part of the claim that it limits."""
    found: list[str] = []
    for claim in claims_of(text):
        if found and claim.text.startswith("but "):
            found[-1] += f", {claim.text}"
        else:
            found.append(claim.text)
    return found


def _runs(clauses: Sequence[str]) -> Iterator[tuple[range, list[str]]]:
    for length in range(1, _MOST_JOINED + 1):
        for first in range(len(clauses) - length + 1):
            if words := _words(" ".join(clauses[first : first + length])):
                yield range(first, first + length), words


def _words(text: str) -> list[str]:
    words = _WORD.findall(re.sub(r"(?<=\w)['’](?=\w)", "", text.casefold()))
    return [word for at, word in enumerate(words) if not at or word != words[at - 1]]


def _is_same_wording(old: list[str], new: list[str]) -> bool:
    """The lists are walked between the words that they share."""
    if old == new:
        return True
    if Indel.distance(old, new, score_cutoff=_MOST_SLIPS) > _MOST_SLIPS:
        return False
    old_at = new_at = 0
    for block in Indel.opcodes(old, new).as_matching_blocks():
        if not _is_slip(old[old_at : block.a], new[new_at : block.b]):
            return False
        old_at, new_at = block.a + block.size, block.b + block.size
    return True


def _is_slip(old: list[str], new: list[str]) -> bool:
    """With their minor words, since `teh` becomes one; and joined, since a space may be what was missing."""
    weighty = [word for word in old if word not in _MINOR], [word for word in new if word not in _MINOR]
    return any(
        _is_typo("".join(before), "".join(after))
        or (len(before) == len(after) and all(map(_is_typo, before, after)))
        for before, after in ((old, new), weighty)
    )


def _is_typo(one: str, other: str) -> bool:
    if one == other:
        return True
    if not (one.isalpha() and other.isalpha()) or {one, other} in _OPPOSITES:
        return False
    # `include` and `exclude` differ at the start, where people seldom slip.
    most = 2 if min(len(one), len(other)) >= _LONG_WORD and one[0] == other[0] else 1
    return OSA.distance(one, other, score_cutoff=most) <= most

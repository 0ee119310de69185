"""Sketches: code as one character for each token, which can be compared quickly and does not hold the text.

A sketch is a sequence of 15-bit hashes. It is part of the stored format.
"""

import base64
import re
import zlib
from collections.abc import Collection, Sequence
from functools import lru_cache

from rapidfuzz.distance import Indel, LCSseq

MAX_TOKENS = 1200
_TOKENS_AT_AN_END = 3000

_PIECES = re.compile(r"\w+|[-+*/%<>!&|^=?]+")
# Nearly all code has these, so two definitions that share them have nothing in common.
_FILLER = frozenset(
    """= -> => & * < > self this def fn func function fun local end then do return let const var mut pub
    public private protected static final void class export async await new override
    Override""".split()  # noqa: SIM905
)


def sketch_of(tokens: Sequence[str], own_names: Collection[str] = ()) -> str:
    """What is telling in a definition or a file. Its own names are left out, since those may change."""

    def marks(some: Sequence[str]) -> str:
        pieces = _PIECES.findall(" ".join(some))
        return "".join(mark(p) for p in pieces if p not in _FILLER and p not in own_names)

    # Only the two ends of a long sketch are kept, so the middle of a long file need not be read.
    if len(tokens) > 2 * _TOKENS_AT_AN_END:
        first, last = marks(tokens[:_TOKENS_AT_AN_END]), marks(tokens[-_TOKENS_AT_AN_END:])
        if min(len(first), len(last)) > MAX_TOKENS // 2:
            return shortened(first + last)
    return shortened(marks(tokens))


def shortened(sketch: str) -> str:
    return sketch if len(sketch) <= MAX_TOKENS else sketch[: MAX_TOKENS // 2] + sketch[-MAX_TOKENS // 2 :]


@lru_cache(maxsize=1 << 15)
def mark(token: str) -> str:
    return chr(zlib.crc32(token.encode(errors="replace")) & 0x7FFF)


@lru_cache(maxsize=1 << 12)
def label(*parts: str) -> str:
    """A hash that tells one name from the few hundred beside it."""
    return format(zlib.crc32("\0".join(parts).encode(errors="replace")), "08x")[:6]


def similarity(one: str, other: str) -> float:
    return float(Indel.normalized_similarity(one, other))


def evidence(one: str, other: str) -> float:
    """Similarity, less what chance explains: two short sketches prove little, however alike."""
    return 2 * int(LCSseq.similarity(one, other)) / (len(one) + len(other) + 3)


def pack(sketch: str) -> str:
    return base64.b64encode(sketch.encode("utf-16-be")).decode()


def unpack(packed: str) -> str:
    """A damaged sketch, from an import say, matches nothing."""
    try:
        return base64.b64decode(packed).decode("utf-16-be")
    except ValueError:
        return ""

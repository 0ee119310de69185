"""Recognising a range of lines, by its content and by what stands before and after it."""

import heapq
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Iterator
from functools import cache, lru_cache
from typing import NamedTuple

from postil_core.code.files.file import File, Spot
from postil_core.code.following.sketch import MAX_TOKENS, label, mark, pack, shortened, similarity, unpack
from postil_core.code.following.tree_diff import Search, TreeDiff
from postil_core.code.parsing.tokens import digest_of
from postil_core.model.anchor import Shape, Sighting

_CONTEXT_TOKENS = 24
_EDGES_TRIED = 6
_TWINS_KEPT = 50
# As a shape's signature: its tokens may be part of other lines, but no other lines are just these.
_ALONE = "alone"
# Fewer tokens than this may well stand somewhere else by chance.
_DISTINCTIVE_TOKENS = 8
# The brackets that tokens add belong to operations, which a range of lines may cut through.
_BRACKETS = frozenset("(){}")


class _Stream(NamedTuple):
    texts: list[str]
    lines: list[int]
    sketch: str

    def starts_line(self, at: int) -> bool:
        return at in (0, len(self.lines)) or self.lines[at] != self.lines[at - 1]

    def is_whole(self, start: int, end: int) -> bool:
        return self.starts_line(start) and self.starts_line(end)

    def around(self, start: int, end: int) -> tuple[str, str]:
        return self.sketch[max(start - _CONTEXT_TOKENS, 0) : start], self.sketch[end : end + _CONTEXT_TOKENS]


class _Fit(NamedTuple):
    body: float
    context: float
    start: int
    end: int

    @property
    def score(self) -> float:
        return self.body + self.context


def shape_of(file: File, first: int, last: int) -> Shape:
    """Lines that hold only comments are anchored as text."""
    for kind in ("code", "text"):
        stream = _stream(file, kind)
        start, end = bisect_left(stream.lines, first), bisect_right(stream.lines, last)
        if start < end:
            break
    body = stream.sketch[start:end]
    copies = (
        at for at in _copies(stream.sketch, body) if at != start and stream.is_whole(at, at + len(body))
    )
    twins = heapq.nsmallest(_TWINS_KEPT, copies, key=lambda at: abs(at - start)) if body else []
    before, after = stream.around(start, end)
    return Shape(
        digest=digest_of(stream.texts[start:end]),
        file_digest=file.digest,
        sketch=pack(shortened(body)),
        before=pack(before),
        after=pack(after),
        siblings=" ".join(sorted({side for at in twins for side in _sides(stream, at, at + len(body))})),
        signature="" if twins else _ALONE,
        kind=kind,
        repeated=stream.sketch.count(body) > 1,
    )


def in_place(seen: Sighting, shape: Shape, file: File) -> Spot | None:
    stream = _stream(file, shape.kind)
    fit = _best(seen, shape, stream)
    return _spot(file, stream, fit) if fit else None


def elsewhere(seen: Sighting, shape: Shape, change: TreeDiff, may_hold: Callable[[str], bool]) -> Search:
    """The one other file that has the passage now, and did not have it before."""
    body, before, after = unpack(shape.sketch), unpack(shape.before), unpack(shape.after)
    found = []
    for file in change.likely_files(seen.path, before + body + after, may_hold):
        if file.path == seen.path or not (best := _best(seen, shape, stream := _stream(file, shape.kind))):
            continue
        is_telling = change.before and len(body) >= _DISTINCTIVE_TOKENS and best.body >= 0.9
        earlier = change.earlier(file.path)
        if (is_telling or best.score >= 1.5) and not (earlier and in_place(seen, shape, earlier)):
            found.append(_spot(file, stream, best))
    return Search(found[0] if len(found) == 1 else None, {spot.file.path for spot in found})


def _best(seen: Sighting, shape: Shape, stream: _Stream) -> _Fit | None:
    body, before, after = unpack(shape.sketch), unpack(shape.before), unpack(shape.after)
    fits = _fits(stream, body, before, after, seen)
    exact = [fit for fit in fits if fit.body == 1]
    whole = [fit for fit in exact if stream.is_whole(fit.start, fit.end)]
    is_alone = not shape.repeated or shape.signature == _ALONE
    if is_alone and len(whole) == 1 and (len(body) >= 3 or whole[0].context >= 0.3):
        return whole[0]
    # Between the very same neighbours, an edited line is likelier than any twin that stands elsewhere.
    framed = [
        fit for fit in fits if fit.context == 1 and fit.body >= 0.4 and stream.is_whole(fit.start, fit.end)
    ]
    edited = [
        fit for fit in framed if fit.body < 1 and (len(framed) == 1 or stream.lines[fit.start] == seen.line)
    ]
    if len(edited) == 1:
        return edited[0]
    if len(exact) == 1 and not shape.repeated and len(body) >= _DISTINCTIVE_TOKENS:
        return exact[0]
    has_closed_up = _has_closed_up(stream.sketch, before, after)
    fits = [fit for fit in fits if not _is_twin(shape, stream, fit)]
    if not fits or (fits[0].context < 1 and has_closed_up and shape.repeated):
        return None
    best = fits[0]
    if best.body == 1:
        is_clear = all(best.score - other.score > 0.02 for other in fits[1:] if other.body == 1)
        is_sure = best.context >= (0.7 if shape.repeated else 0.3) or (len(body) >= 3 and not shape.repeated)
        return best if is_clear and is_sure else None
    return best if best.body >= 0.4 and best.score >= 1.3 and not has_closed_up else None


def _is_twin(shape: Shape, stream: _Stream, fit: _Fit) -> bool:
    """Whether on either side it has what stood beside an equal line, and not beside this one."""
    own = label(unpack(shape.before), ""), label("", unpack(shape.after))
    return any(side in shape.siblings and side not in own for side in _sides(stream, fit.start, fit.end))


def _sides(stream: _Stream, start: int, end: int) -> tuple[str, str]:
    before, after = stream.around(start, end)
    return label(before, ""), label("", after)


def _fits(stream: _Stream, body: str, before: str, after: str, seen: Sighting) -> list[_Fit]:
    """Exact copies, the lines where it was, and the spans between the likeliest first and last lines; best first."""
    if not body or not stream.sketch:
        return []
    text, lines, likeness = stream.sketch, stream.lines, cache(similarity)

    def leading(at: int) -> float:
        return likeness(before, text[max(at - (len(before) or 1), 0) : at])

    def trailing(at: int) -> float:
        return likeness(after, text[at : at + (len(after) or 1)])

    def likeliest(edges: list[int], *keys: Callable[[int], float]) -> set[int]:
        return {at for key in keys for at in heapq.nlargest(_EDGES_TRIED, edges, key=key)}

    head, tail = body[:_CONTEXT_TOKENS], body[-_CONTEXT_TOKENS:]
    breaks = _unlike(stream, (at for at in range(1, len(lines)) if lines[at] != lines[at - 1]), 0)
    starts = likeliest(
        [0, *breaks], leading, lambda at: leading(at) + likeness(head, text[at : at + len(head)])
    )
    ends = likeliest(
        [*breaks, len(text)],
        trailing,
        lambda at: trailing(at) + likeness(tail, text[max(at - len(tail), 0) : at]),
    )
    spans = {(start, end) for start in starts for end in ends if start < end}
    first, last = bisect_left(lines, seen.line or 0), bisect_right(lines, seen.last_line or 0)
    spans |= {(first, last)} if first < last else set()
    if len(body) < MAX_TOKENS:
        spans |= {(start, start + len(body)) for start in _unlike(stream, _copies(text, body), len(body))}
    fits = (
        _Fit(likeness(body, shortened(text[start:end])), (leading(start) + trailing(end)) / 2, start, end)
        for start, end in spans
    )
    return sorted(fits, key=lambda fit: (-fit.score, fit.start, fit.end))


def _unlike(stream: _Stream, starts: Iterable[int], length: int) -> list[int]:
    """Of those in the same surroundings, two are enough to show that nothing tells them apart."""
    kept: dict[tuple[str, str], list[int]] = {}
    for start in starts:
        if len(alike := kept.setdefault(stream.around(start, start + length), [])) < 2:
            alike.append(start)
    return sorted(start for alike in kept.values() for start in alike)


def _copies(text: str, body: str) -> Iterator[int]:
    at = -1
    while (at := text.find(body, at + 1)) >= 0:
        yield at


def _has_closed_up(text: str, before: str, after: str) -> bool:
    """Whether what stood before the passage now touches what stood after it."""
    if not before or not after:
        return bool(before or after) and (text.endswith(before) if before else text.startswith(after))
    return before[-_CONTEXT_TOKENS // 2 :] + after[: _CONTEXT_TOKENS // 2] in text


def _spot(file: File, stream: _Stream, fit: _Fit) -> Spot:
    lines = stream.lines[fit.start], stream.lines[fit.end - 1]
    return Spot(file, lines=lines, digest=digest_of(stream.texts[fit.start : fit.end]))


@lru_cache(maxsize=16)
def _stream(file: File, kind: str) -> _Stream:
    tokens = file.tokens if kind == "code" else file.text_tokens
    kept = [at for at, text in enumerate(tokens.texts) if kind == "text" or text not in _BRACKETS]
    texts = [tokens.texts[at] for at in kept]
    return _Stream(texts, [tokens.lines[at] for at in kept], "".join(map(mark, texts)))

"""How like some lines, as an anchor knows them, the lines of a file are: in themselves, and in their neighbours."""

import heapq
from collections.abc import Callable, Iterable
from functools import cache
from itertools import islice
from typing import NamedTuple

from postil_core.code.files.file import File
from postil_core.code.following.blocks import blocks_of
from postil_core.code.following.line_history import Span
from postil_core.code.following.sketch import MAX_TOKENS, label, shortened, similarity, unpack
from postil_core.code.following.token_stream import CONTEXT_TOKENS, TWINS_KEPT, Stream, occurrences, stream_of
from postil_core.model.anchor import Shape, Sighting

_EDGES_TRIED = 6
ALONE, ALONE_UNDER_OWNER = "alone", "alone under its owner"
"""As a shape's signature: its tokens may be part of other lines, but no other lines are just these."""


class Fit(NamedTuple):
    body: float
    context: float
    start: int
    end: int

    @property
    def score(self) -> float:
        return self.body + self.context


class Likeness:
    def __init__(self, seen: Sighting, shape: Shape, file: File) -> None:
        self._seen, self._shape, self._file = seen, shape, file
        self._stream, self._blocks = stream_of(file, shape.kind), blocks_of(file)
        self._body, self._before, self._after = map(unpack, (shape.sketch, shape.before, shape.after))
        self._is_alone = not shape.repeated or shape.signature in (ALONE, ALONE_UNDER_OWNER)
        self._is_alone_in_file = not shape.repeated or shape.signature == ALONE

    def fit(self, first: int, last: int) -> Fit:
        start, end = self._stream.on_lines(first, last)
        before, after = self._stream.around(start, end)
        context = (similarity(self._before, before) + similarity(self._after, after)) / 2
        return Fit(similarity(self._body, shortened(self._stream.sketch[start:end])), context, start, end)

    def _copies_in(self, area: list[Span]) -> list[Span]:
        stream, length = self._stream, len(self._body)
        starts = (
            at for span in area for at in occurrences(stream.sketch, self._body, *stream.on_lines(*span))
        )
        whole = (at for at in starts if length and stream.is_whole(at, at + length))
        return [self._lines(at, at + length) for at in islice(whole, TWINS_KEPT + 1)]

    def _span(self, fit: Fit | None) -> Span | None:
        return self._lines(fit.start, fit.end) if fit else None

    def _lines(self, start: int, end: int) -> Span:
        """With the whole of a string that begins on the last."""
        first, last = self._stream.span(start, end)
        while (
            self._shape.kind == "code"
            and self._file.code
            and last + 1 in self._file.code.exact_tokens.continued
        ):
            last += 1
        return first, last

    def _best(self, area: list[Span], is_alone: bool | None = None) -> Fit | None:
        shape, stream, body, fits = self._shape, self._stream, self._body, self._fits(area)
        whole = [fit for fit in fits if fit.body == 1 and stream.is_whole(fit.start, fit.end)]
        is_alone = self._is_alone if is_alone is None else is_alone
        # Between the very same neighbours, an edited line is likelier than any twin that stands elsewhere.
        framed = [
            fit
            for fit in fits
            if fit.context == 1 and fit.body >= 0.4 and stream.is_whole(fit.start, fit.end)
        ]
        edited = [
            fit
            for fit in framed
            if fit.body < 1 and (len(framed) == 1 or stream.lines[fit.start] == self._seen.line)
        ]
        if len(edited) == 1 and not any(
            edited[0].start <= fit.start < edited[0].end for fit in fits if fit.body == 1
        ):
            return edited[0]
        if is_alone and len(whole) == 1 and (len(body) >= 3 or whole[0].context >= 0.3):
            return whole[0]
        has_closed_up = _has_closed_up(stream.sketch, self._before, self._after)
        fits = [fit for fit in fits if not _is_twin(shape, stream, fit)]
        if not fits or (fits[0].context < 1 and has_closed_up and shape.repeated):
            return None
        best = fits[0]
        if best.body == 1:
            # A copy that is put beside it takes one of its sides, so it must have both to be told from one.
            rivals = [other for other in fits[1:] if other.body == 1]
            is_clear = all(
                best.score - other.score > (0.02 if best.context == 1 else 0.25) for other in rivals
            )
            is_sure = best.context >= (0.7 if shape.repeated else 0.3) or (
                len(body) >= 3 and not shape.repeated
            )
            return best if is_clear and is_sure else None
        found = stream.sketch[best.start : best.end]
        is_neighbour = self._before.endswith(found) or self._after.startswith(found)
        return (
            best if best.body >= 0.4 and best.score >= 1.3 and not (has_closed_up or is_neighbour) else None
        )

    def _fits(self, area: list[Span]) -> list[Fit]:
        """Exact copies, the lines where it was, and spans between the likeliest first and last lines; best first."""
        stream, body, before, after = self._stream, self._body, self._before, self._after
        text, likeness = stream.sketch, cache(similarity)
        ranges = [each for each in (stream.on_lines(*span) for span in area) if body and each[0] < each[1]]

        def leading(at: int) -> float:
            return likeness(before, text[max(at - (len(before) or 1), 0) : at])

        def trailing(at: int) -> float:
            return likeness(after, text[at : at + (len(after) or 1)])

        def likeliest(edges: list[int], *keys: Callable[[int], float]) -> set[int]:
            return {at for key in keys for at in heapq.nlargest(_EDGES_TRIED, edges, key=key)}

        head, tail = body[:CONTEXT_TOKENS], body[-CONTEXT_TOKENS:]
        edges = (at for low, high in ranges for at in range(low, high + 1) if stream.starts_line(at))
        breaks = _unlike(stream, edges, 0)
        starts = likeliest(
            breaks, leading, lambda at: leading(at) + likeness(head, text[at : at + len(head)])
        )
        ends = likeliest(
            breaks, trailing, lambda at: trailing(at) + likeness(tail, text[max(at - len(tail), 0) : at])
        )
        spans = {(start, end) for start in starts for end in ends}
        spans.add(stream.on_lines(self._seen.line or 0, self._seen.last_line or 0))
        if len(body) < MAX_TOKENS:
            copies = (at for low, high in ranges for at in occurrences(text, body, low, high))
            spans |= {(start, start + len(body)) for start in _unlike(stream, copies, len(body))}
        fits = (
            Fit(likeness(body, shortened(text[start:end])), (leading(start) + trailing(end)) / 2, start, end)
            for start, end in spans
            if any(low <= start < end <= high for low, high in ranges)
        )
        return sorted(fits, key=lambda fit: (-fit.score, fit.start, fit.end))


def _is_twin(shape: Shape, stream: Stream, fit: Fit) -> bool:
    """Whether on either side it has what stood beside an equal line, and not beside this one."""
    own = label(unpack(shape.before), ""), label("", unpack(shape.after))
    return any(side in shape.siblings and side not in own for side in stream.sides(fit.start, fit.end))


def _unlike(stream: Stream, starts: Iterable[int], length: int) -> list[int]:
    """Of those in the same surroundings, two are enough to show that nothing tells them apart."""
    kept: dict[tuple[str, str], list[int]] = {}
    for start in starts:
        if len(alike := kept.setdefault(stream.around(start, start + length), [])) < 2:
            alike.append(start)
    return sorted(start for alike in kept.values() for start in alike)


def _has_closed_up(text: str, before: str, after: str) -> bool:
    """Whether what stood before the passage now touches what stood after it."""
    if not before or not after:
        return bool(before or after) and (text.endswith(before) if before else text.startswith(after))
    return before[-CONTEXT_TOKENS // 2 :] + after[: CONTEXT_TOKENS // 2] in text

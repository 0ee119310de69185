"""Finding a range of lines again: by the history of its file, or else by its content and its surroundings."""

import heapq
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from itertools import islice
from typing import NamedTuple

from postil_core.code.files.file import File, Spot, per_file
from postil_core.code.following.blocks import Block, blocks_of, surroundings
from postil_core.code.following.exact_digests import cuts_a_string, exact_digest
from postil_core.code.following.line_history import Span, Trace, trace
from postil_core.code.following.sketch import MAX_TOKENS, label, mark, pack, shortened, similarity, unpack
from postil_core.code.following.tree_diff import Search, TreeDiff
from postil_core.code.parsing.tokens import digest_of
from postil_core.model.anchor import Shape, Sighting

_CONTEXT_TOKENS = 24
_EDGES_TRIED = 6
_TWINS_KEPT = 50
# As a shape's signature: its tokens may be part of other lines, but no other lines are just these.
_ALONE, _ALONE_UNDER_OWNER = "alone", "alone under its owner"
_SURROUNDINGS_KEPT = 2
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
        """A line gains a comma when another is put after it."""
        has_comma = self.texts[end : end + 1] == [","] and self.starts_line(end + 1)
        return self.starts_line(start) and (self.starts_line(end) or has_comma)

    def twins(self, start: int, end: int, low: int, high: int) -> list[int]:
        """Where the nearest equal lines begin, between two tokens."""
        body = self.sketch[start:end]

        def above() -> Iterator[int]:
            stop = min(end - 1, high)
            while (at := self.sketch.rfind(body, low, stop)) >= 0:
                yield at
                stop = at + len(body) - 1

        sides = (above(), _copies(self.sketch, body, max(start + 1, low), high)) if body else ()
        nearest = heapq.merge(*sides, key=lambda at: abs(at - start))
        return list(islice((at for at in nearest if self.is_whole(at, at + len(body))), _TWINS_KEPT))

    def on_lines(self, first: int, last: int) -> tuple[int, int]:
        return bisect_left(self.lines, first), bisect_right(self.lines, last)

    def span(self, start: int, end: int) -> Span:
        return self.lines[start], self.lines[end - 1]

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
    """Lines that hold only comments, or a part of a string, are anchored as text."""
    is_cut = file.code and cuts_a_string(file.code.exact_tokens, first, last)
    for kind in ("text",) if is_cut else ("code", "text"):
        stream = _stream(file, kind)
        start, end = stream.on_lines(first, last)
        if start < end:
            break
    body, blocks = stream.sketch[start:end], blocks_of(file)
    owner = blocks.owner(first, last)
    twins = stream.twins(start, end, 0, len(stream.sketch))
    under_owner = (stream.on_lines(*span) for span in blocks.lines_under(owner.label))
    found = (at for low, high in under_owner for at in stream.twins(start, end, low, high))
    near = [stream.span(at, at + len(body)) for at in islice(found, _TWINS_KEPT)]
    taken = {each for span in near for each in surroundings(file, *span)}
    own = surroundings(file, *stream.span(start, end), blocks_only=not near) if body else []
    before, after = stream.around(start, end)
    return Shape(
        digest=digest_of(stream.texts[start:end]),
        file_digest=file.digest,
        sketch=pack(shortened(body)),
        before=pack(before),
        after=pack(after),
        siblings=" ".join(sorted({side for at in twins for side in _sides(stream, at, at + len(body))})),
        signature="" if near else _ALONE_UNDER_OWNER if twins else _ALONE,
        kind=kind,
        repeated=bool(twins) or stream.sketch.count(body) > 1,
        exact=exact_digest(Spot(file, lines=(first, last))),
        owner=owner.label,
        namesakes=len(blocks.by_label[owner.label]) - 1,
        surroundings=" ".join([each[:8] for each in own if each not in taken][:_SURROUNDINGS_KEPT]),
    )


def words_on(file: File, first: int, last: int) -> list[str]:
    tokens = file.tokens
    texts = tokens.texts[bisect_left(tokens.lines, first) : bisect_right(tokens.lines, last)]
    return [text for text in texts if text not in "(){}"]


def digest(shape: Shape, file: File, first: int, last: int) -> str:
    stream = _stream(file, shape.kind)
    return digest_of(stream.texts[slice(*stream.on_lines(first, last))])


def in_place(seen: Sighting, shape: Shape, file: File, then: File | None = None) -> Spot | None:
    """`then` is the file as it was seen, if git has that."""
    span = seen.line or 1, seen.last_line or seen.line or 1
    if file.digest == shape.file_digest:
        return Spot(file, lines=span)
    passage = _Passage(seen, shape, file)
    found = passage.by_history(then, span) if then else passage.by_likeness()
    return Spot(file, lines=found) if found else None


def elsewhere(seen: Sighting, shape: Shape, change: TreeDiff, may_hold: Callable[[str], bool]) -> Search:
    """The one other file that has the passage now, and did not have it before."""
    body, before, after = unpack(shape.sketch), unpack(shape.before), unpack(shape.after)
    home, then = change.after.file(seen.path), change.earlier(seen.path)
    if home and _Passage(seen, shape, home).cannot_have_left():
        return Search(None, set())
    found = []
    for file in change.likely_files(seen.path, before + body + after, may_hold):
        if file.path == seen.path:
            continue
        earlier, passage = change.earlier(file.path), _Passage(seen, shape, file)
        is_renamed = then and then.digest == shape.file_digest and change.successor(seen.path) == file.path
        if not (spot := in_place(seen, shape, file, then if is_renamed else None)):
            continue
        fit = passage.fit(*spot.span)
        is_telling = change.before and len(body) >= _DISTINCTIVE_TOKENS and fit.body >= 0.9
        # While its own file is there, equal lines under another key are somebody else's.
        is_own = (
            not home or file.code or not shape.owner or blocks_of(file).owner(*spot.span).label == shape.owner
        )
        if (
            is_own
            and (is_renamed or is_telling or fit.score >= 1.5)
            and not (earlier and in_place(seen, shape, earlier))
        ):
            found.append(spot)
    return Search(found[0] if len(found) == 1 else None, {spot.file.path for spot in found})


class _Passage:
    """The search for some lines in one version of a file."""

    def __init__(self, seen: Sighting, shape: Shape, file: File) -> None:
        self._seen, self._shape, self._file = seen, shape, file
        self._stream, self._blocks = _stream(file, shape.kind), blocks_of(file)
        self._body, self._before, self._after = map(unpack, (shape.sketch, shape.before, shape.after))
        self._is_alone = not shape.repeated or shape.signature in (_ALONE, _ALONE_UNDER_OWNER)
        self._is_alone_in_file = not shape.repeated or shape.signature == _ALONE

    def by_history(self, then: File, span: Span) -> Span | None:
        """What the lines became under their own keys; or where those keys changed; or else where they moved."""
        owner = blocks_of(then).owner(*span)
        kept = [block for block in owner.outwards() if block.label in self._blocks.by_label]
        if kept[0] is owner:
            traced = trace(then, span, self._file, owner, by_owner=True)
            if traced.is_ambiguous:
                return None
            if found := self._traced(traced) or self._moved(
                [traced.item] if traced.item else self._under_owner()
            ):
                return found
        traced = trace(then, span, self._file, kept[-1] if kept[0] is owner else kept[0], by_owner=False)
        if (found := self._traced(traced)) and self._may_be_under(then, span, owner, found):
            return found
        if not (
            self._file.code
            and self._is_alone_in_file
            and (found := self._moved([(1, len(self._file.lines))]))
        ):
            return None
        is_extracted = (
            self._blocks.owner(*found).label not in blocks_of(then).by_label and self._is_telling_code()
        )
        return found if is_extracted or self._is_in_same_symbol(then, span, found) else None

    def by_likeness(self) -> Span | None:
        """Outside its own block, only the very same lines will do."""
        whole_file = [(1, len(self._file.lines))]
        if not self._shape.owner:
            return self._span(self._best(whole_file))
        if own := self._under_owner():
            copies = self._copies_in(own)
            for each in self._shape.surroundings.split() if len(copies) <= _TWINS_KEPT else ():
                found = [
                    span
                    for span in copies
                    if any(s.startswith(each) for s in surroundings(self._file, *span))
                ]
                if len(found) == 1:
                    return found[0]
            fit = self._best(own)
            # With one more block of that name, equal lines may well be the newcomer's.
            if fit and ((fit.context == 1 and fit.body < 1) or len(own) <= self._shape.namesakes + 1):
                return self._span(fit)
            if copies:
                return None
        fit = self._best(whole_file, is_alone=self._is_alone_in_file)
        if fit and own and not self._file.code:
            outer = self._blocks.owner(*self._lines(fit.start, fit.end))
            fit = fit if outer.holds(self._blocks.by_label[self._shape.owner][0]) else None
        is_framed = fit and fit.context >= (0.9 if own else 0.7)
        is_same = fit and (fit.body == 1 or (not own and fit.context >= 0.9))
        return self._span(fit) if is_same and (is_framed or self._is_telling_code()) else None

    def cannot_have_left(self) -> bool:
        """Whether its key is still here, or lines that may be these."""
        own = self._under_owner()
        has_key = own and not self._file.code and self._blocks.by_label[self._shape.owner][0].parent
        return bool(has_key or (self._is_alone and self._copies_in(own)))

    def fit(self, first: int, last: int) -> _Fit:
        start, end = self._stream.on_lines(first, last)
        before, after = self._stream.around(start, end)
        context = (similarity(self._before, before) + similarity(self._after, after)) / 2
        return _Fit(similarity(self._body, shortened(self._stream.sketch[start:end])), context, start, end)

    def _traced(self, traced: Trace) -> Span | None:
        if not traced.window:
            return traced.lines
        if fit := self._best([traced.window]):
            return self._span(fit)
        # Nothing else was there, so the lines that are most like them are what they became.
        fits = sorted(self._fits([traced.window]), key=lambda fit: -fit.body) if traced.is_all_of_it else []
        rivals = [fit for fit in fits[1:] if fit.start >= fits[0].end or fit.end <= fits[0].start]
        is_clear = fits and fits[0].body >= 0.4 and all(fits[0].body > other.body for other in rivals)
        return self._span(fits[0]) if is_clear else None

    def _moved(self, area: list[Span]) -> Span | None:
        """Lines that had no twin there, and have none."""
        copies = self._copies_in(area) if self._is_alone else []
        return copies[0] if len(copies) == 1 else None

    def _may_be_under(self, then: File, span: Span, owner: Block, found: Span) -> bool:
        """Lines may be indented or dedented, and their key renamed. They never go over to a neighbour's key."""
        old, new = blocks_of(then), self._blocks.owner(*found)
        if new.label == owner.label:
            return False  # That has been tried, with more to go by.
        if self._is_in_same_symbol(then, span, found):
            return True
        is_same = self.fit(*found).body == 1
        if owner.holds(new) or new.holds(owner):
            return is_same
        is_gone = len(self._blocks.by_label.get(owner.label, [])) < len(old.by_label[owner.label])
        if is_gone and len(self._blocks.by_label[new.label]) > len(old.by_label.get(new.label, [])):
            return True
        # A heading was put in or taken out above them.
        is_prose = is_same and self._blocks.syntax == "prose" and self._shape.signature == _ALONE
        if not is_prose:
            return False
        above, now_above = _text_above(then, span[0]), _text_above(self._file, found[0])
        was_in_text = (above and above[0][0] > owner.first) or (now_above and now_above[0][0] > new.first)
        return bool(was_in_text) and [text for _, text in above] == [text for _, text in now_above]

    def _is_in_same_symbol(self, then: File, span: Span, found: Span) -> bool:
        if not (then.code and self._file.code):
            return False
        old, new = then.code.enclosing(span[0]), self._file.code.enclosing(found[0])
        return (old and old.symbol) == (new and new.symbol)

    def _is_telling_code(self) -> bool:
        return bool(self._file.code) and self._is_alone_in_file and len(self._body) >= _DISTINCTIVE_TOKENS

    def _under_owner(self) -> list[Span]:
        return self._blocks.lines_under(self._shape.owner)

    def _copies_in(self, area: list[Span]) -> list[Span]:
        stream, length = self._stream, len(self._body)
        starts = (at for span in area for at in _copies(stream.sketch, self._body, *stream.on_lines(*span)))
        whole = (at for at in starts if length and stream.is_whole(at, at + length))
        return [self._lines(at, at + length) for at in islice(whole, _TWINS_KEPT + 1)]

    def _span(self, fit: _Fit | None) -> Span | None:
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

    def _best(self, area: list[Span], is_alone: bool | None = None) -> _Fit | None:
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

    def _fits(self, area: list[Span]) -> list[_Fit]:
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

        head, tail = body[:_CONTEXT_TOKENS], body[-_CONTEXT_TOKENS:]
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
            copies = (at for low, high in ranges for at in _copies(text, body, low, high))
            spans |= {(start, start + len(body)) for start in _unlike(stream, copies, len(body))}
        fits = (
            _Fit(likeness(body, shortened(text[start:end])), (leading(start) + trailing(end)) / 2, start, end)
            for start, end in spans
            if any(low <= start < end <= high for low, high in ranges)
        )
        return sorted(fits, key=lambda fit: (-fit.score, fit.start, fit.end))


def _text_above(file: File, line: int) -> list[tuple[int, str]]:
    """The nearest lines that are no headings, with their numbers."""
    headings = blocks_of(file).opened
    above = (n for n in range(line - 1, 0, -1) if file.lines[n - 1].strip() and headings[n].rank >= 0)
    return [(number, file.lines[number - 1].strip()) for number in islice(above, 3)]


def _is_twin(shape: Shape, stream: _Stream, fit: _Fit) -> bool:
    """Whether on either side it has what stood beside an equal line, and not beside this one."""
    own = label(unpack(shape.before), ""), label("", unpack(shape.after))
    return any(side in shape.siblings and side not in own for side in _sides(stream, fit.start, fit.end))


def _sides(stream: _Stream, start: int, end: int) -> tuple[str, str]:
    before, after = stream.around(start, end)
    return label(before, ""), label("", after)


def _unlike(stream: _Stream, starts: Iterable[int], length: int) -> list[int]:
    """Of those in the same surroundings, two are enough to show that nothing tells them apart."""
    kept: dict[tuple[str, str], list[int]] = {}
    for start in starts:
        if len(alike := kept.setdefault(stream.around(start, start + length), [])) < 2:
            alike.append(start)
    return sorted(start for alike in kept.values() for start in alike)


def _copies(text: str, body: str, start: int = 0, end: int | None = None) -> Iterator[int]:
    at = start - 1
    while (at := text.find(body, at + 1, end)) >= 0:
        yield at


def _has_closed_up(text: str, before: str, after: str) -> bool:
    """Whether what stood before the passage now touches what stood after it."""
    if not before or not after:
        return bool(before or after) and (text.endswith(before) if before else text.startswith(after))
    return before[-_CONTEXT_TOKENS // 2 :] + after[: _CONTEXT_TOKENS // 2] in text


@per_file
def _stream(file: File, kind: str) -> _Stream:
    tokens = file.tokens if kind == "code" else file.text_tokens
    kept = [at for at, text in enumerate(tokens.texts) if kind == "text" or text not in _BRACKETS]
    texts = [tokens.texts[at] for at in kept]
    return _Stream(texts, [tokens.lines[at] for at in kept], "".join(map(mark, texts)))

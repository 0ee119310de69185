"""Finding a range of lines again: by the history of its file, or else by its content and its surroundings."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable
from itertools import islice

from postil_core.code.files.file import File, Spot
from postil_core.code.following.blocks import Block, blocks_of, surroundings
from postil_core.code.following.exact_digests import cuts_a_string, exact_digest
from postil_core.code.following.likeness import ALONE, ALONE_UNDER_OWNER, Likeness
from postil_core.code.following.line_history import Span, Trace, trace
from postil_core.code.following.sketch import pack, shortened, unpack
from postil_core.code.following.token_stream import TWINS_KEPT, stream_of
from postil_core.code.following.tree_diff import Search, TreeDiff
from postil_core.code.parsing.tokens import digest_of
from postil_core.model.anchor import Shape, Sighting

_SURROUNDINGS_KEPT = 2
# Fewer tokens than this may well stand somewhere else by chance.
_DISTINCTIVE_TOKENS = 8


def shape_of(file: File, first: int, last: int) -> Shape:
    """Lines that hold only comments, or a part of a string, are anchored as text."""
    is_cut = file.code and cuts_a_string(file.code.exact_tokens, first, last)
    for kind in ("text",) if is_cut else ("code", "text"):
        stream = stream_of(file, kind)
        start, end = stream.on_lines(first, last)
        if start < end:
            break
    body, blocks = stream.sketch[start:end], blocks_of(file)
    owner = blocks.owner(first, last)
    twins = stream.twins(start, end, 0, len(stream.sketch))
    under_owner = (stream.on_lines(*span) for span in blocks.lines_under(owner.label))
    found = (at for low, high in under_owner for at in stream.twins(start, end, low, high))
    near = [stream.span(at, at + len(body)) for at in islice(found, TWINS_KEPT)]
    taken = {each for span in near for each in surroundings(file, *span)}
    own = surroundings(file, *stream.span(start, end), blocks_only=not near) if body else []
    before, after = stream.around(start, end)
    return Shape(
        digest=digest_of(stream.texts[start:end]),
        file_digest=file.digest,
        sketch=pack(shortened(body)),
        before=pack(before),
        after=pack(after),
        siblings=" ".join(sorted({side for at in twins for side in stream.sides(at, at + len(body))})),
        signature="" if near else ALONE_UNDER_OWNER if twins else ALONE,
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
    stream = stream_of(file, shape.kind)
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


class _Passage(Likeness):
    """The search for some lines in one version of a file."""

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
            for each in self._shape.surroundings.split() if len(copies) <= TWINS_KEPT else ():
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
        is_prose = is_same and self._blocks.syntax == "prose" and self._shape.signature == ALONE
        if not is_prose:
            return False
        above, now_above = _text_above(then, span[0]), _text_above(self._file, found[0])
        was_in_text = (above and above[0][0] > owner.first) or (now_above and now_above[0][0] > new.first)
        is_split = now_above and self._blocks.owners[now_above[0][0] - 1].label == owner.label
        return bool(was_in_text and (is_gone or is_split)) and [text for _, text in above] == [
            text for _, text in now_above
        ]

    def _is_in_same_symbol(self, then: File, span: Span, found: Span) -> bool:
        if not (then.code and self._file.code):
            return False
        old, new = then.code.enclosing(span[0]), self._file.code.enclosing(found[0])
        return (old and old.symbol) == (new and new.symbol)

    def _is_telling_code(self) -> bool:
        return bool(self._file.code) and self._is_alone_in_file and len(self._body) >= _DISTINCTIVE_TOKENS

    def _under_owner(self) -> list[Span]:
        return self._blocks.lines_under(self._shape.owner)


def _text_above(file: File, line: int) -> list[tuple[int, str]]:
    """The nearest lines that are no headings, with their numbers."""
    headings = blocks_of(file).opened
    above = (n for n in range(line - 1, 0, -1) if file.lines[n - 1].strip() and headings[n].rank >= 0)
    return [(number, file.lines[number - 1].strip()) for number in islice(above, 3)]

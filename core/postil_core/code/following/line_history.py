"""Which lines of a file became which, from two versions of it. Lines are compared under their own keys first."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Hashable, Sequence
from functools import cached_property
from typing import NamedTuple

from rapidfuzz import fuzz
from rapidfuzz.distance import LCSseq, Postfix, Prefix

from postil_core.code.files.file import File, per_file
from postil_core.code.following.blocks import Block, blocks_of, surroundings, text_digest

# Aligning takes a bit for each pair of lines between the first difference and the last.
_MOST_PAIRS = 20_000**2
_TWINS_TRIED = 200
_SLACK_LINES = 20
_EDITED = 50

Span = tuple[int, int]


class Trace(NamedTuple):
    """With neither, the lines are gone from their place."""

    lines: Span | None = None
    window: Span | None = None
    """Where they are, edited, if they are anywhere."""
    is_all_of_it: bool = False
    """Whether nothing else was edited in the window."""
    item: Span | None = None
    """Of several blocks of one name, the only one that they can be in."""
    is_ambiguous: bool = False
    """They have twins, and two readings of the change are as good."""


def trace(then: File, span: Span, now: File, owner: Block, *, by_owner: bool) -> Trace:
    """Among the lines under `owner`. Without `by_owner`, a line may have come under other keys."""
    items = _same_item(then, span, now, owner) if by_owner else (None, None)
    if items[0] and not items[1]:
        return Trace(item=(0, 0))
    traced = _traced(_diff(now, then, owner.label, by_owner, *items), span, by_owner=by_owner)
    return traced._replace(item=(items[1].first, items[1].last) if items[1] else None)


def _traced(diff: "_Diff", span: Span, *, by_owner: bool) -> Trace:
    rows = range(bisect_left(diff.old.numbers, span[0]), bisect_left(diff.old.numbers, span[1] + 1))
    if not rows:
        return Trace()
    if by_owner and (start := _in_the_same_block(diff, rows)) is not None:
        return Trace(diff.new.span(start, start + len(rows) - 1))
    forwards, backwards = diff.alignments
    first, last = rows[0], rows[-1]
    if first in diff.agreed and last in diff.agreed:
        return Trace(diff.new.span(forwards[first], forwards[last]))
    if any(all(row in each for row in rows) for each in (forwards, backwards)) and (
        len(diff.old.copies(diff.old.keys[first : last + 1])) > 1
        or len(diff.new.copies(diff.old.keys[first : last + 1])) > 1
    ):
        return Trace(is_ambiguous=True)
    return _in_the_gap(diff, first, last)


def is_untouched(then: File, span: Span, now: File) -> bool:
    """Whether the block that holds the lines is as it was, and has no namesake then or now."""
    old, new = blocks_of(then), blocks_of(now)
    owner = old.owner(*span)
    blocks = [*old.by_label[owner.label], *new.by_label.get(owner.label, [])]
    is_single = len(blocks) == 2 and len(old.by_label[owner.label]) == 1
    return is_single and text_digest(then, owner.first, owner.last) == text_digest(
        now, blocks[1].first, blocks[1].last
    )


class _Rows:
    """The lines under all the blocks of one label, or under those within one item, but for the blank ones."""

    def __init__(self, file: File, label: str, by_owner: bool, item: Block | None) -> None:
        self.file, self.blocks = file, blocks_of(file)
        blocks = (each for each in self.blocks.by_label.get(label, []) if not item or each.is_within(item))
        spans = (range(block.first, block.last + 1) for block in blocks)
        self.numbers = [number for span in spans for number in span if file.lines[number - 1].strip()]
        self.keys: list[Hashable] = [
            (self.blocks.owners[n - 1].label if by_owner else "", file.lines[n - 1].strip().rstrip(","))
            for n in self.numbers
        ]

    def span(self, first: int, last: int) -> Span:
        return self.numbers[first], self.numbers[last]

    def copies(self, keys: Sequence[Hashable]) -> list[int]:
        starts = self._holders.get(keys[0], [])[: _TWINS_TRIED + 1]
        return [at for at in starts if self.keys[at : at + len(keys)] == keys]

    @cached_property
    def _holders(self) -> dict[Hashable, list[int]]:
        holders: dict[Hashable, list[int]] = {}
        for at, key in enumerate(self.keys):
            holders.setdefault(key, []).append(at)
        return holders


class _Diff:
    def __init__(self, old: _Rows, new: _Rows) -> None:
        self.old, self.new = old, new

    @cached_property
    def alignments(self) -> tuple[dict[int, int], dict[int, int]]:
        """Read from the top and from the bottom. Where a line has a twin next to it, the two differ."""
        ids: dict[Hashable, int] = {}
        old, new = ([ids.setdefault(key, len(ids)) for key in rows.keys] for rows in (self.old, self.new))
        backwards = _aligned(old[::-1], new[::-1]).items()
        return _aligned(old, new), {len(old) - 1 - i: len(new) - 1 - j for i, j in backwards}

    @cached_property
    def agreed(self) -> dict[int, int]:
        forwards, backwards = self.alignments
        return {row: to for row, to in forwards.items() if backwards.get(row) == to}

    @cached_property
    def kept(self) -> list[int]:
        return sorted(self.agreed)

    @cached_property
    def taken(self) -> set[int]:
        return set(self.agreed.values())

    @cached_property
    def added(self) -> Counter[Hashable]:
        return Counter(self.new.keys) - Counter(self.old.keys)


@per_file
def _diff(now: File, then: File, label: str, by_owner: bool, old: Block | None, new: Block | None) -> _Diff:
    return _Diff(_Rows(then, label, by_owner, old), _Rows(now, label, by_owner, new))


def _same_item(then: File, span: Span, now: File, owner: Block) -> tuple[Block | None, Block | None]:
    """Among blocks that no name tells apart: the one that held the lines, and the one with most of its other lines.

    The second is None if all that are left are the others, and both are if this does not settle it.
    """
    old, new = blocks_of(then).by_label, blocks_of(now).by_label
    repeated = (
        b for b in reversed(owner.outwards()) if max(len(old[b.label]), len(new.get(b.label, []))) > 1
    )
    if not (item := next(repeated, None)) or max(len(old[item.label]), len(new[item.label])) > _TWINS_TRIED:
        return None, None
    others = {text_digest(then, each.first, each.last) for each in old[item.label] if each is not item}
    if (own := text_digest(then, item.first, item.last)) in others:
        return None, None
    noted = _lines_of(then, *span)
    rest = _lines_of(then, item.first, item.last) - noted
    ranked = []
    for each in new[item.label]:
        if (text := text_digest(now, each.first, each.last)) not in others:
            lines = _lines_of(now, each.first, each.last)
            ranked.append(((text == own, (lines & rest).total(), (lines & noted).total()), each))
    ranked.sort(key=lambda pair: pair[0], reverse=True)
    if not ranked or not (len(ranked) > 1 and ranked[0][0] == ranked[1][0]):
        return item, ranked[0][1] if ranked else None
    return None, None


def _lines_of(file: File, first: int, last: int) -> Counter[str]:
    return Counter(text for line in file.lines[first - 1 : last] if (text := line.strip().rstrip(",")))


def _aligned(old: list[int], new: list[int]) -> dict[int, int]:
    head = int(Prefix.similarity(old, new))
    tail = int(Postfix.similarity(old[head:], new[head:]))
    pairs = {row: row for row in range(head)} | {len(old) - n: len(new) - n for n in range(1, tail + 1)}
    old, new = old[head : len(old) - tail], new[head : len(new) - tail]
    for block in LCSseq.opcodes(old, new) if len(old) * len(new) <= _MOST_PAIRS else ():
        if block.tag == "equal":
            shift = block.dest_start - block.src_start
            pairs |= {head + row: head + row + shift for row in range(block.src_start, block.src_end)}
    return pairs


def _in_the_same_block(diff: _Diff, rows: range) -> int | None:
    """A line goes with its block, even where a diff could as well have paired it with a twin."""
    keys = diff.old.keys[rows.start : rows.stop]
    old, new = diff.old.copies(keys), diff.new.copies(keys)
    if rows.start not in old or max(len(old), len(new)) > _TWINS_TRIED:
        return None
    contexts = [
        {at: surroundings(side.file, *side.span(at, at + len(rows) - 1), blocks_only=True) for at in some}
        for side, some in ((diff.old, old), (diff.new, new))
    ]
    for context in contexts[0][rows.start]:
        before, after = ([at for at, its in side.items() if context in its] for side in contexts)
        if len(before) == len(after) == 1:
            return after[0]
    return None


def _in_the_gap(diff: _Diff, first: int, last: int) -> Trace:
    """Between the nearest lines that stayed."""
    above, below = bisect_left(diff.kept, first), bisect_left(diff.kept, last + 1)
    top = diff.kept[above - 1] if above else -1
    end = diff.kept[below] if below < len(diff.kept) else len(diff.old.keys)
    new_top, new_end = diff.agreed.get(top, -1), diff.agreed.get(end, len(diff.new.keys))
    if new_end - new_top < 2:
        return Trace()
    shift, growth = new_top - top, (new_end - new_top) - (end - top)
    if not growth and all(_is_edit(diff, row, row + shift) for row in range(first, last + 1)):
        return Trace(diff.new.span(first + shift, last + shift))
    start = max(first + shift + min(growth, 0) - _SLACK_LINES, new_top + 1)
    stop = min(last + shift + max(growth, 0) + _SLACK_LINES, new_end - 1)
    is_new = any(diff.added[key] for key in diff.new.keys[start : stop + 1])
    if not is_new and above == below:
        return Trace()
    return Trace(window=diff.new.span(start, stop), is_all_of_it=(top, end) == (first - 1, last + 1))


def _is_edit(diff: _Diff, row: int, new_row: int) -> bool:
    """Not if the line itself has turned up somewhere else."""
    was, key = diff.old.keys[row], diff.new.keys[new_row]
    if key == was:
        return True
    old, new = (side.file.lines[side.numbers[at] - 1] for side, at in ((diff.old, row), (diff.new, new_row)))
    has_moved = any(at not in diff.taken for at in diff.new.copies([was]))
    is_alike = fuzz.ratio(old.strip()[:1000], new.strip()[:1000]) >= _EDITED
    return is_alike and not has_moved

"""Anchors that are written in a shared note: a place, and a short mark of the code that was seen there.

The note holds no code. That comes from the work tree while the mark matches, and else from git.
"""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Collection, Iterator
from itertools import chain, islice

from postil_core.base.files import decode_text
from postil_core.code.files.file import Spot
from postil_core.code.files.trees import CommitTree, LiveTree, Tree
from postil_core.code.following import whole_files
from postil_core.code.following.basis import Basis, Reach
from postil_core.code.parsing.tokens import digest_of
from postil_core.git.authorship import shallow_edges
from postil_core.model.anchor import Anchor, Location, Sighting, Written
from postil_core.model.place import TypedPlace, split_place

MARK_CHARS = 12
NO_MARK = "_"
"""For a folder or a pattern, which has no code to compare."""
_COMMITS_TRIED = 30
_NAMESAKE_FILES = 40
_SHIFTS_TRIED = 4000
# Shorter code may well stand under another name by chance.
_DISTINCTIVE_TOKENS = 16


def baseline(tree: LiveTree, anchor: Anchor, basis: Basis) -> tuple[Spot, str | None] | None:
    """The code that the note was written for, with a commit that may have it. None if it cannot be had."""
    if not anchor.written or anchor.glob or tree.is_folder(anchor.path):
        return None
    return next(_baselines(tree, place_of(anchor), anchor.written, basis), None)


def place_of(at: Sighting | Location) -> TypedPlace:
    return TypedPlace(at.path, at.symbol) if at.symbol else TypedPlace(at.path, None, at.line, at.last_line)


def mark_of(spot: Spot) -> str:
    """The same after a formatter, a move or a rename. A symbol's covers all its overloads."""
    if spot.definition:
        own = set(spot.definition.symbol.split("."))
        overloads = spot.file.by_symbol[spot.definition.symbol]
        return digest_of("" if t in own else t for each in overloads for t in each.tokens)[:MARK_CHARS]
    if spot.lines:
        tokens, (first, last) = spot.file.tokens, spot.lines
        texts = tokens.texts[bisect_left(tokens.lines, first) : bisect_right(tokens.lines, last)]
        return digest_of([text for text in texts if text not in "(){}"] or spot.code.split())[:MARK_CHARS]
    return whole_files.digest(spot.file)[:MARK_CHARS]


def is_found_without_history(tree: LiveTree, place: TypedPlace, spot: Spot) -> bool:
    """Whether a note with this place and the mark of this code would find it in a clone of depth 1."""
    found = next(_marked(tree, place, [mark_of(spot)]), None)
    return found is not None and (found.file.path, found.span) == (spot.file.path, spot.span)


def _baselines(
    tree: LiveTree, place: TypedPlace, written: Written, basis: Basis
) -> Iterator[tuple[Spot, str | None]]:
    if written.seen:
        yield from ((spot, tree.head) for spot in _marked(tree, place, written.seen))
        basis.add(Reach.HISTORY, written.note)
        for commit, earlier in _commits_to_try(tree, place, written):
            for then in (place, *earlier):
                if marked := list(islice(_marked(CommitTree(tree, commit), then, written.seen), 1)):
                    yield _changed_overload(tree, marked[0]), commit
    # Without a mark, the note was written for the code beside which it was last committed, or soon will be.
    if written.is_unseen and not written.is_committed:
        yield from ((spot, tree.head) for spot in spots_named(tree, place))
    if written.is_unseen and written.commit:
        for spot in spots_named(CommitTree(tree, written.commit), place):
            yield _changed_overload(tree, spot), written.commit
    if written.seen and place.symbol and not spots_named(tree, place):
        basis.add(Reach.EVERYTHING)
        yield from ((spot, tree.head) for spot in _moved(tree, place, written.seen))


def spots_named(tree: Tree, place: TypedPlace) -> list[Spot]:
    if not (file := tree.file(place.path)):
        return []
    if place.symbol:
        found = file.named(place.symbol)
        return [Spot(file, found[0])] if len({each.symbol for each in found}) == 1 else []
    if place.line is None:
        return [Spot(file)]
    last = place.last_line or place.line
    whole = (
        d for d in file.definitions if place.line in (d.first_line, d.line) and last in (d.line, d.last_line)
    )
    if definition := next(whole, None):
        return [Spot(file, definition)]
    return [Spot(file, lines=(place.line, last))] if last <= len(file.lines) else []


def _marked(tree: Tree, place: TypedPlace, marks: Collection[str]) -> Iterator[Spot]:
    """The code with one of these marks: at the place, or else renamed or shifted within its file."""
    here = spots_named(tree, place)
    yield from (spot for spot in here if mark_of(spot) in marks)
    if not (file := tree.file(place.path)):
        return
    if place.symbol and not here:
        yield from _only([Spot(file, each[0]) for each in file.by_symbol.values()], place, marks)
    elif place.line is not None:
        more = (place.last_line or place.line) - place.line
        nearest = sorted(
            range(1, len(file.lines) - more + 1), key=lambda first: abs(first - (place.line or 0))
        )
        for first in nearest[:_SHIFTS_TRIED]:
            shifted = spots_named(tree, place._replace(line=first, last_line=first + more))
            if file.lines[first - 1].strip() and file.lines[first + more - 1].strip():
                yield from (spot for spot in shifted if mark_of(spot) in marks)


def _moved(tree: LiveTree, place: TypedPlace, marks: Collection[str]) -> list[Spot]:
    """Where history does not say, the same name with the same code in another file."""
    name = (place.symbol or "").rpartition(".")[2]
    files = filter(None, map(tree.file, tree.git.paths_with(name)[:_NAMESAKE_FILES]))
    namesakes = [Spot(f, each[0]) for f in files for each in f.by_symbol.values() if each[0].name == name]
    return _only(namesakes, place, marks)


def _only(spots: list[Spot], place: TypedPlace, marks: Collection[str]) -> list[Spot]:
    name = (place.symbol or "").rpartition(".")[2]
    found = [
        spot
        for spot in spots
        if spot.definition
        and (spot.definition.name == name or len(spot.definition.tokens) >= _DISTINCTIVE_TOKENS)
        if mark_of(spot) in marks
    ]
    return found if len(found) == 1 else []


def _changed_overload(tree: LiveTree, then: Spot) -> Spot:
    """Of a symbol's overloads, one that is no longer as it was."""
    if not then.definition or not (file := tree.file(then.file.path)):
        return then
    kept = {each.digest for each in file.by_symbol.get(then.definition.symbol, [])}
    overloads = then.file.by_symbol[then.definition.symbol]
    return Spot(then.file, next((each for each in overloads if each.digest not in kept), then.definition))


def _commits_to_try(
    tree: LiveTree, place: TypedPlace, written: Written
) -> Iterator[tuple[str, list[TypedPlace]]]:
    """Each with the places that the note had then, which `check --fix` may have rewritten since."""

    def changing(path: str) -> Iterator[str]:
        yield from (
            tree.git.output("rev-list", f"-{_COMMITS_TRIED}", tree.git.head, "--", path) or ""
        ).split()

    def fetched() -> Iterator[str]:
        yield from shallow_edges(tree.root)[:_COMMITS_TRIED]

    tried: set[str] = set()
    for commit in chain(
        [written.commit, written.base, tree.head], changing(written.note), fetched(), changing(place.path)
    ):
        if commit and commit not in tried:
            tried.add(commit)
            head = decode_text(tree.git.read(commit, written.note) or b"", "replace").partition("\n---")[0]
            words = {split_place(word) for word in re.findall(r"[^\s,\"'\[\]]*[./][^\s,\"'\[\]]*", head)[:20]}
            yield commit, sorted(words - {place}, key=str)

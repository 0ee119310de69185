"""Anchors as a shared note writes them: its places, and the marks of the code that was seen there."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from postil_core.code.files.file import Spot
from postil_core.code.files.trees import CommitTree, LiveTree
from postil_core.code.following.follow import Follower, in_place, is_same
from postil_core.code.following.written import (
    MARK_CHARS,
    NO_MARK,
    is_found_without_history,
    mark_of,
    place_of,
)
from postil_core.git.authorship import shallow_edges
from postil_core.model.anchor import Anchor, Location
from postil_core.model.place import TypedPlace


def serialize_places(
    root: Path, buffers: Mapping[str, str], anchors: Sequence[Anchor], follows_moves: bool = False
) -> tuple[list[str], list[str]]:
    """Only code that is fresh gets its mark of now, so this confirms nothing.

    A place that a note has already is kept while it still leads to its code, unless it `follows_moves`.
    """
    with LiveTree(root, buffers) as tree:
        follower = Follower(tree)
        pairs = dict(_one(follower, anchor, follows_moves) for anchor in anchors)
    marks = list(pairs.values())
    # With a mark missing, the note stays one that was written by hand.
    return list(pairs), [] if set(marks) == {NO_MARK} else list(filter(None, marks))


def _one(follower: Follower, anchor: Anchor, follows_moves: bool) -> tuple[str, str]:
    tree, place = follower.tree, place_of(anchor)
    at, spot = follower.follow(anchor)
    if anchor.glob or tree.is_folder(anchor.path):
        return str(place), NO_MARK
    seen = follower.grounded(anchor)
    if follows_moves and seen.path != anchor.path and seen.commit == tree.head and shallow_edges(tree.root):
        spot = (
            None  # Only its name and its mark lead to that file, so it may be a twin that was always there.
        )
    is_fresh = spot is not None and at.state == "fresh"
    mark = mark_of(spot) if spot and is_fresh else _old_mark(follower, anchor)
    if not spot or (anchor.written and not follows_moves and not is_fresh):
        return str(place), mark
    if anchor.written and not follows_moves and is_found_without_history(tree, place, spot):
        return str(place), mark
    return str(place if _names(place, at, spot) else place_of(at)), mark


def _names(place: TypedPlace, at: Location, spot: Spot) -> bool:
    """People write `total` for `Cart.total`."""
    if place.symbol:
        return place.path == at.path and {each.symbol for each in spot.file.named(place.symbol)} == {
            at.symbol
        }
    return place == place_of(at)


def _old_mark(follower: Follower, anchor: Anchor) -> str:
    """Empty for a note without a mark whose baseline is out of reach."""
    seen = follower.grounded(anchor).versions[0]
    commit = follower.tree.git.stored_commit(seen.commit)
    then = in_place(seen, CommitTree(follower.tree, commit)) if commit else None
    if then and is_same(seen, then):
        return mark_of(then)
    if anchor.written:
        return anchor.written.own_mark
    # No commit has the code that was seen, and this matches none that is there now.
    return seen.shape.digest[-MARK_CHARS:] if seen.shape else "0" * MARK_CHARS

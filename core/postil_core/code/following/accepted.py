"""The code of an anchor as it was accepted."""

from collections.abc import Iterator
from difflib import SequenceMatcher
from typing import NamedTuple

from postil_core.code.files.file import Spot
from postil_core.code.files.trees import CommitTree, LiveTree, Tree
from postil_core.code.following.follow import LATER_COMMITS, in_place, is_same, spot_of
from postil_core.code.following.snapshot import shown_code
from postil_core.model.anchor import Anchor, Sighting


class Accepted(NamedTuple):
    """`code` is redacted; None if it was not kept, and git does not have it."""

    seen: Sighting
    code: str | None


def accepted(tree: LiveTree, anchor: Anchor, spot: Spot | None) -> Accepted:
    """The version that is most like the code of now, since a later one may belong to another branch."""
    if same := next((seen for seen in anchor.versions if spot and is_same(seen, spot)), None):
        return Accepted(same, code_of(tree, same))
    versions = [Accepted(seen, code_of(tree, seen)) for seen in anchor.versions[: None if spot else 1]]
    if not spot or len(versions) == 1:
        return versions[0]
    now = spot.code.split("\n")
    return max(
        versions,
        key=lambda each: SequenceMatcher(None, each.code.split("\n"), now).quick_ratio() if each.code else -1,
    )


def code_of(tree: LiveTree, seen: Sighting) -> str | None:
    """The one way to the code of then: the anchor's own copy, or else git's."""
    if seen.code is not None or not seen.shape:
        return seen.code
    for is_very_file in (True, False):
        for version in _trees_that_may_have(tree, seen, later=not is_very_file):
            if (file := version.file(seen.path)) and file.digest == seen.shape.file_digest:
                lines = (seen.line, seen.last_line) if seen.line and seen.last_line else None
                return shown_code(spot_of(seen, file) or Spot(file, lines=lines))
            if not is_very_file and (spot := in_place(seen, version)) and is_same(seen, spot):
                return shown_code(spot)
    return None


def _trees_that_may_have(tree: LiveTree, seen: Sighting, *, later: bool) -> Iterator[Tree]:
    """Work that was not committed when it was seen usually was soon after."""
    yield tree
    if commit := tree.git.stored_commit(seen.commit):
        yield CommitTree(tree, commit)
        for _, step in tree.git.steps(commit, seen.path)[:LATER_COMMITS] if later else ():
            yield CommitTree(tree, step)

"""Recognising a whole file after it was renamed or moved."""

import posixpath
from collections.abc import Callable

from postil_core.base.limits import PARSED_SOURCE_BYTES
from postil_core.code.files.file import File, Spot
from postil_core.code.following.exact_digests import exact_digest
from postil_core.code.following.sketch import evidence, pack, sketch_of, unpack
from postil_core.code.following.tree_diff import Search, TreeDiff
from postil_core.code.parsing.tokens import digest_of
from postil_core.model.anchor import Shape, Sighting

# A little above the half at which git calls it a rename; higher where nothing says which files are new.
_BAR, _BAR_WITHOUT_HISTORY = 0.6, 0.9
_SAME_NAME = 0.25
_LEAD = 0.05


def shape_of(file: File) -> Shape:
    sketch, exact = pack(_sketch(file)), exact_digest(Spot(file))
    return Shape(digest=digest(file), file_digest=file.digest, sketch=sketch, exact=exact)


def digest(file: File) -> str:
    return digest_of(file.tokens.texts) if _is_read(file) else File(file.path, file.data).digest


def in_place(_seen: Sighting, _shape: Shape, file: File) -> Spot:
    return Spot(file)


def elsewhere(seen: Sighting, shape: Shape, change: TreeDiff, may_hold: Callable[[str], bool]) -> Search:
    sketch, name = unpack(shape.sketch), posixpath.basename(seen.path)

    def allowed(path: str) -> bool:
        # A file without words can be known only by its bytes, so only files of its type are worth reading.
        return may_hold(path) and (bool(sketch) or posixpath.splitext(path)[1] == posixpath.splitext(name)[1])

    def score(file: File) -> float:
        is_copy = file.digest == shape.file_digest and (
            file.data or _went_with_its_folder(seen.path, file.path, change)
        )
        likeness = 1 if is_copy else evidence(sketch, _sketch(file))
        return likeness + _SAME_NAME * (posixpath.basename(file.path) == name)

    added = [
        file for file in change.likely_files(seen.path, sketch, allowed) if not change.earlier(file.path)
    ]
    scores, bar = {file: score(file) for file in added}, _BAR if change.before else _BAR_WITHOUT_HISTORY
    best, second, *_ = *sorted(scores.values(), reverse=True), 0.0, 0.0
    spot = Spot(max(added, key=scores.__getitem__)) if best >= bar and best - second >= _LEAD else None
    return Search(spot, {file.path for file in added if scores[file] >= bar - _LEAD})


def _went_with_its_folder(old: str, new: str, change: TreeDiff) -> bool:
    """Empty files are all alike, so only a neighbour that moved the same way can vouch for one."""
    (folder, name), (new_folder, new_name) = posixpath.split(old), posixpath.split(new)
    moved = (change.successor(path) for path in change.paths if posixpath.dirname(path) == folder)
    return name == new_name and any(posixpath.dirname(path) == new_folder for path in filter(None, moved))


def _sketch(file: File) -> str:
    return sketch_of(file.tokens.texts) if _is_read(file) else ""


def _is_read(file: File) -> bool:
    return bool(file.text) and len(file.data) <= PARSED_SOURCE_BYTES

"""How much speaks for a new definition being one that went away."""

import posixpath
import re
from collections import defaultdict
from functools import lru_cache
from typing import NamedTuple
from weakref import WeakKeyDictionary

from postil_core.code.files.file import File
from postil_core.code.following.peers import name_parts, only_in, peers, sketch
from postil_core.code.following.sketch import evidence, label, mark, shortened, similarity, unpack
from postil_core.code.following.symbol_shapes import is_same, neighbours, shape_of, siblings_in
from postil_core.code.following.tree_diff import TreeDiff
from postil_core.code.parsing.definitions import Definition
from postil_core.code.parsing.documentation import documentation
from postil_core.model.anchor import Shape, Sighting

# The weights were set with tests/bench/anchors_refactorings.py. A score is the likeness of two bodies, from 0
# to 1, plus these for what else they share.
_NAME, _OWNER, _NEIGHBOUR, _KIN, _SIGNATURE, _SAME_CODE = 0.45, 0.1, 0.06, 0.15, 0.05, 0.3
_FILE, _RENAMED_FILE = 0.06, 0.3
# A member goes where its class went, however it was edited. Over many commits that may be any class of its sort.
_CARRIED = 0.25
# What it says of itself outlasts a rewrite. An anchor holds no comments, so only the step before can tell.
_DOCUMENTATION = 0.3
_CALLED_INSTEAD = 0.3
_MOST_FOR_ITS_PLACE = 2 * _OWNER + 2 * _NEIGHBOUR + _KIN + _CARRIED + _SIGNATURE + _FILE
# Any two classes have methods of one name that do much the same, such as `close` or `__eq__`.
_STRANGER, _STRANGERS_UP_TO = 0.25, 0.7
# Against each odd place to go: a class that the old file does not name, a file other than the one that it
# became, and the inside of a function.
_ODD_PLACE = 0.2
# Likeness above this is seldom chance, and counts twice.
_CLOSE = 0.6
_KIN_COUNTED = 40

_GROUPS = {"method": "function", "class": "type"}
_WORD = re.compile(r"\w+")
_sayings: WeakKeyDictionary[Definition, str] = WeakKeyDictionary()
_shapes: WeakKeyDictionary[Definition, Shape] = WeakKeyDictionary()
_words = lru_cache(maxsize=32)(File.words)


class Scored(NamedTuple):
    score: float
    file: File
    definition: Definition


def score_of(seen: Sighting, shape: Shape, file: File, definition: Definition, change: TreeDiff) -> float:
    old_owner, _, old_name = (seen.symbol or "").rpartition(".")
    likeness = evidence(unpack(shape.sketch), sketch(definition))
    if likeness < 0.25 and definition.name != old_name and len(shape.sketch) > 16:
        return likeness
    owner, is_at_home = definition.owner, file.path == seen.path
    sides = zip(neighbours(file, definition), (shape.before, shape.after), strict=True)
    kin = peers(file, definition.kind).siblings(definition, _KIN_COUNTED)
    siblings, prefix = siblings_in(shape.siblings), f"{old_owner}." if old_owner else ""
    known_kin = sum(label(prefix + d.name) in siblings for d in kin)
    owners = name_likeness(old_owner, owner) if old_owner else 0.5 * (not owner)
    is_stranger = bool(old_owner and owner) and owners < 0.5 and known_kin <= len(kin) / 2
    successor = change.successor(seen.path)
    is_unrelated = (
        name_likeness(old_owner, owner) < 0.5
        and (definition.name == old_name or likeness < _STRANGERS_UP_TO)
        and file.path not in (seen.path, successor)
        and not _refers_to(seen.path, file, definition, change)
    )
    is_apart = successor not in (None, file.path)
    earlier = change.earlier(seen.path)
    is_buried = bool(earlier and _is_function(file, owner) and not _is_function(earlier, old_owner))
    return (
        _weighed(likeness)
        + _SAME_CODE * is_same(seen, shape, definition)
        + _NAME * _resemblance(old_name, definition.name)
        + _DOCUMENTATION * evidence(_said_before(seen, change), _said(file, definition))
        + _CALLED_INSTEAD * _calls_instead(seen.path, old_name, definition.name, change)
        + _OWNER * owners * (1 + (definition.name == old_name))
        + _NEIGHBOUR * sum(now == then and (is_at_home or now != "") for now, then in sides)
        + (_KIN + _CARRIED * (change.is_one_step and definition.name == old_name))
        * known_kin
        / (len(kin) + 1)
        + _SIGNATURE * (definition.signature == shape.signature)
        + _FILE * (1 if is_at_home else 0.8 * name_likeness(seen.path, file.path))
        + _RENAMED_FILE * (file.path == successor)
        - _STRANGER * (is_stranger and likeness < _STRANGERS_UP_TO)
        - _ODD_PLACE * (is_unrelated + is_apart + is_buried)
    )


def has_better_origin(seen: Sighting, scored: Scored, change: TreeDiff) -> bool:
    """Whether it is more like another definition that went away."""
    score, file, new = scored
    for path in {seen.path, file.path, change.predecessor(file.path) or file.path}:
        if not (earlier := change.earlier(path)):
            continue
        lost = only_in(earlier, change.after.file(path), new.kind == "field", overloads=False)
        # Two may have become one, so a rival from a third file has to win without the bonus for its renaming.
        bar = score + _RENAMED_FILE * (path not in (seen.path, file.path))
        needed = bar - _RENAMED_FILE * (file.path == change.successor(path))
        for gone in lost.likeliest(new.symbol, sketch(new), new.line):
            is_alike = gone.name == new.name or group(gone.kind) == group(new.kind)
            if (
                not is_alike
                or (gone.symbol == seen.symbol and path == seen.path)
                or _at_most(earlier, gone, file, new, change) < needed
            ):
                continue
            if gone not in _shapes:
                _shapes[gone] = shape_of(earlier, gone)
            rival = Sighting(path=path, symbol=gone.symbol, line=gone.line)
            if score_of(rival, _shapes[gone], file, new, change) > bar:
                return True
    return False


def _at_most(earlier: File, gone: Definition, file: File, new: Definition, change: TreeDiff) -> float:
    """Far cheaper than the score."""
    return (
        _weighed(evidence(sketch(gone), sketch(new)))
        + _SAME_CODE * (sketch(gone) == sketch(new))
        + _NAME * _resemblance(gone.name, new.name)
        + _DOCUMENTATION * evidence(_said(earlier, gone), _said(file, new))
        + _CALLED_INSTEAD * _calls_instead(earlier.path, gone.name, new.name, change)
        + _MOST_FOR_ITS_PLACE
    )


def _is_function(file: File, symbol: str) -> bool:
    return any(group(definition.kind) == "function" for definition in file.by_symbol.get(symbol, []))


def _said_before(seen: Sighting, change: TreeDiff) -> str:
    earlier = change.earlier(seen.path) if change.is_one_step else None
    if not earlier or not (namesakes := earlier.by_symbol.get(seen.symbol or "")):
        return ""
    return _said(earlier, min(namesakes, key=lambda d: abs(d.line - (seen.line or 0))))


def _said(file: File, definition: Definition) -> str:
    """A sketch of its documentation."""
    if definition not in _sayings and (source := file.source):
        text = " ".join(source.lines[line - 1] for line in documentation(source, definition))
        _sayings[definition] = shortened("".join(map(mark, _WORD.findall(text))))
    return _sayings[definition]


def _resemblance(one: str, other: str) -> float:
    """Of two names, by their words or their letters: `pad_token` is `padding_token`."""
    return max(name_likeness(one, other), similarity(one, other) ** 2)


def _weighed(likeness: float) -> float:
    return likeness + max(likeness - _CLOSE, 0)


@lru_cache(maxsize=1 << 10)
def name_likeness(one: str, other: str) -> float:
    if one == other:
        return 1
    if one.lower().replace("_", "") == other.lower().replace("_", ""):
        return 0.85
    ones, others = name_parts(one), name_parts(other)
    return 0.85 * 2 * len(ones & others) / (len(ones) + len(others) or 1)


def group(kind: str) -> str:
    return _GROUPS.get(kind, kind)


def _refers_to(path: str, file: File, definition: Definition, change: TreeDiff) -> bool:
    """Whether it names that definition's file or class, as it would to import, call or extend it."""
    names = {posixpath.basename(file.path).partition(".")[0], definition.symbol.partition(".")[0]}
    home = change.after.file(path)
    return bool(home and names & _words(home))


def _calls_instead(path: str, old_name: str, new_name: str, change: TreeDiff) -> bool:
    """Whether one of its functions stopped using the one name, and began to use the other."""
    if not change.is_one_step or not (earlier := change.earlier(path)):
        return False
    home = change.after.file(change.successor(path) or path)
    return bool(home and any(new_name in gained for gained in _replacements(earlier, home).get(old_name, [])))


@lru_cache(maxsize=32)
def _replacements(earlier: File, later: File) -> dict[str, list[set[str]]]:
    """For each token that functions lost, what each of them gained."""
    found = defaultdict(list)
    for was in earlier.definitions:
        if was.kind in ("function", "method") and (namesakes := later.by_symbol.get(was.symbol)):
            old, new = set(was.tokens), {token for each in namesakes for token in each.tokens}
            gained = new - old
            for token in old - new:
                found[token].append(gained)
    return found

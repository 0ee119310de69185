"""Making the mark of some code, and finding the code that has a mark."""

from collections.abc import Callable, Iterator
from itertools import islice
from typing import NamedTuple

from postil_core.code.files.file import File, Spot, per_file
from postil_core.code.following import passages, whole_files
from postil_core.code.following.blocks import blocks_of, surroundings
from postil_core.code.following.exact_digests import exact_digest
from postil_core.code.following.peers import peers
from postil_core.code.parsing.definitions import Definition
from postil_core.code.parsing.tokens import digest_of
from postil_core.model.marks import Mark

OUTLINE_CHARS, _CODE_CHARS, _OWNER_CHARS, _SURROUNDING_CHARS = 12, 10, 5, 4
# How a mark's `twins` begins.
ALL_OVERLOADS, _HAS_TWIN = "a", "t"
_ALONE_IN_FILE, _ALONE_UNDER_OWNER, _AMONG_TWINS = "x", "y", "z"
_TWINS_TRIED = 200
# Every range of up to so many lines is indexed. Of longer ones, the nearest are read up to a number of lines in all.
SHORT_LINES, _LINES_READ = 20, 200_000
# Shorter code may well stand under another name by chance.
_DISTINCTIVE_TOKENS = 16


class _Twins(NamedTuple):
    """What tells some lines from their twins."""

    kind: str
    owner: str
    namesakes: str
    """The number of blocks that have the owner's name."""
    surroundings: str


def mark_of(spot: Spot, *, of_overloads: bool = False) -> Mark:
    """The same after a formatter, a move or a rename. It can stand for a symbol with all its overloads."""
    if not (definition := spot.definition):
        return Mark(outline_of(spot), _code(spot), _twins_of_lines(spot) if spot.lines else "")
    if of_overloads and len(namesakes := overloads_of(spot.file, definition)) > 1:
        return Mark(outline_of(spot), _code_of_all(spot.file, namesakes), ALL_OVERLOADS)
    others = (
        each for each in _by_length(spot.file)[len(definition.tokens)] if each.symbol != definition.symbol
    )
    has_twin = any(_code(Spot(spot.file, each)) == _code(spot) for each in others)
    return Mark(outline_of(spot), _code(spot), _HAS_TWIN * has_twin)


def outline_of(spot: Spot) -> str:
    """The mark's first word, which is all that 0.2.0 wrote. A symbol's covers all its overloads."""
    if spot.definition:
        overloads = spot.file.by_symbol[spot.definition.symbol]
        return digest_of(token for each in overloads for token in _unnamed(each))[:OUTLINE_CHARS]
    if spot.lines:
        return digest_of(passages.words_on(spot.file, *spot.lines) or spot.code.split())[:OUTLINE_CHARS]
    return whole_files.digest(spot.file)[:OUTLINE_CHARS]


def overloads_of(file: File, definition: Definition) -> list[Definition]:
    """Itself among them. A field and a method of one name are two things."""
    return peers(file, definition.kind).by_symbol[definition.symbol]


def has_mark(spot: Spot, mark: Mark) -> bool:
    """Whether it is equal code. It may still be a twin."""
    if not mark.code:
        return outline_of(spot) == mark.outline
    if spot.definition and mark.twins == ALL_OVERLOADS:
        return _code_of_all(spot.file, overloads_of(spot.file, spot.definition)) == mark.code
    return _code(spot) == mark.code


def is_as_marked(spot: Spot, mark: Mark) -> bool:
    """Whether it is equal code among the same twins, as in the version of the file that was marked."""
    return has_mark(spot, mark) and (not (mark.code and spot.lines) or _twins_of_lines(spot) == mark.twins)


def is_on_lines(mark: Mark) -> bool:
    return mark.twins[:1] in (_ALONE_IN_FILE, _ALONE_UNDER_OWNER, _AMONG_TWINS)


def renamed(file: File, name: str | None, mark: Mark) -> Spot | None:
    """The one definition with this mark. Under another name it must be long, and must have had no twin."""
    found = {
        each.symbol: each
        for each in reversed(_by_outline(file).get(mark.outline, file.definitions if mark.code else []))
        if has_mark(Spot(file, each), mark)
    }
    if len(found) != 1 or mark.twins == _HAS_TWIN:
        return None
    (only,) = found.values()
    return Spot(file, only) if name in (None, only.name) or len(only.tokens) >= _DISTINCTIVE_TOKENS else None


def copies(file: File, line: int, count: int, mark: Mark) -> list[Spot]:
    """The ranges of so many lines that hold equal code: under the mark's own owner, if that is here."""
    if count > SHORT_LINES:
        nearest = sorted(_starts(file, count), key=lambda first: abs(first - line))[
            : _LINES_READ // count + 1
        ]
        ranges = (Spot(file, lines=(first, first + count - 1)) for first in nearest)
        return [spot for spot in ranges if mark.outline in ("", outline_of(spot)) and has_mark(spot, mark)]
    # An outline is quicker to compare. But in JSON it changes with a comma that a line gains at its end.
    is_by_outline = not mark.code or (mark.outline and blocks_of(file).syntax != "json")
    starts = _starts_by(file, outline_of if is_by_outline else _code, count).get(
        mark.outline if is_by_outline else mark.code, []
    )
    if is_by_outline and is_on_lines(mark) and _parts(mark).owner in _labels(file):
        starts = _by_owner(file, count, mark.outline, None).get(_parts(mark).owner, [])
    spots = (Spot(file, lines=(first, first + count - 1)) for first in starts)
    return [spot for spot in spots if has_mark(spot, mark)]


def told_from_twins(spots: list[Spot], mark: Mark) -> Spot | None:
    """Of equal ranges of one file, the one that the mark was made of."""
    kind, owner, _, around = _parts(mark)
    own = [spot for spot in spots if is_under_owner(spot, mark)]
    if len(own) == 1 and kind != _AMONG_TWINS and not has_more_namesakes(own[0], mark):
        return own[0]
    if spots and not own and owner not in _labels(spots[0].file):
        # Its owner has a new name.
        own = spots
        if len(own) == 1 and kind == _ALONE_IN_FILE:
            return own[0]
    found = [spot for spot in own[:_TWINS_TRIED] if around in _surroundings(spot)]
    return found[0] if len(found) == 1 else None


def is_under_owner(spot: Spot, mark: Mark) -> bool:
    return _owner(spot) == _parts(mark).owner


def has_more_namesakes(spot: Spot, mark: Mark) -> bool:
    """With one more block of its owner's name, equal lines may well be the newcomer's."""
    return _namesakes(spot) > _parts(mark).namesakes


def _parts(mark: Mark) -> _Twins:
    rest = mark.twins[1 + _OWNER_CHARS :]
    return _Twins(mark.twins[:1], mark.twins[1 : 1 + _OWNER_CHARS], rest[:1], rest[1:])


def _code(spot: Spot) -> str:
    names = _unnamed(spot.definition) if spot.definition else []
    return digest_of([*names, exact_digest(spot)])[:_CODE_CHARS]


def _code_of_all(file: File, namesakes: list[Definition]) -> str:
    return digest_of(sorted(_code(Spot(file, each)) for each in namesakes))[:_CODE_CHARS]


def _unnamed(definition: Definition) -> list[str]:
    own = set(definition.symbol.split("."))
    return ["" if token in own else token for token in definition.tokens]


def _twins_of_lines(spot: Spot) -> str:
    (first, last), owner, own = spot.span, _owner(spot), _surroundings(spot)
    opening = spot.file.lines[first - 1].strip() if last - first >= SHORT_LINES else None
    twins = _by_owner(spot.file, last - first + 1, outline_of(spot), opening)
    starts = (at for at in twins.get(owner, [])[: _TWINS_TRIED + 2] if at != first)
    near = [Spot(spot.file, lines=(at, at + last - first)) for at in starts]
    taken = {around for each in near for around in _surroundings(each)}
    kind = _AMONG_TWINS if near else _ALONE_UNDER_OWNER if twins.keys() - {owner} else _ALONE_IN_FILE
    telling = (around for around in own if around not in taken and len(near) <= _TWINS_TRIED)
    return kind + owner + _namesakes(spot) + next(telling, own[-1])


@per_file
def _by_owner(file: File, count: int, outline: str, opening: str | None) -> dict[str, list[int]]:
    """Long ranges are compared only where their `opening` line stands."""
    found: dict[str, list[int]] = {}
    if opening is None:
        starts = _starts_by(file, outline_of, count).get(outline, [])
    else:
        alike = islice(
            (n for n in _starts(file, count) if file.lines[n - 1].strip() == opening),
            _LINES_READ // count + 1,
        )
        starts = [n for n in alike if outline_of(Spot(file, lines=(n, n + count - 1))) == outline]
    for first in starts:
        found.setdefault(_owner(Spot(file, lines=(first, first + count - 1))), []).append(first)
    return found


def _owner(spot: Spot) -> str:
    return digest_of([blocks_of(spot.file).owner(*spot.span).label])[:_OWNER_CHARS]


def _namesakes(spot: Spot) -> str:
    blocks = blocks_of(spot.file)
    return format(min(len(blocks.by_label[blocks.owner(*spot.span).label]), 15), "x")


@per_file
def _labels(file: File) -> set[str]:
    return {digest_of([label])[:_OWNER_CHARS] for label in blocks_of(file).by_label}


def _surroundings(spot: Spot) -> list[str]:
    return [each[:_SURROUNDING_CHARS] for each in surroundings(spot.file, *spot.span)]


@per_file
def _by_length(file: File) -> dict[int, list[Definition]]:
    found: dict[int, list[Definition]] = {}
    for each in file.definitions:
        found.setdefault(len(each.tokens), []).append(each)
    return found


@per_file
def _by_outline(file: File) -> dict[str, list[Definition]]:
    found: dict[str, list[Definition]] = {}
    for namesakes in file.by_symbol.values():
        found.setdefault(outline_of(Spot(file, namesakes[0])), []).extend(namesakes)
    return found


@per_file
def _starts_by(file: File, digest: Callable[[Spot], str], count: int) -> dict[str, list[int]]:
    """Made once for all the notes on a file."""
    found: dict[str, list[int]] = {}
    for first in _starts(file, count):
        found.setdefault(digest(Spot(file, lines=(first, first + count - 1))), []).append(first)
    return found


def _starts(file: File, count: int) -> Iterator[int]:
    lines = file.lines
    return (
        n for n in range(1, len(lines) - count + 2) if lines[n - 1].strip() and lines[n + count - 2].strip()
    )

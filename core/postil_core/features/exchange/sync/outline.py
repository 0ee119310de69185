"""What travels of a MEMORY.md: its prose, and the places of its bullets. Each machine fills in their text."""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence

from postil_core.features.exchange.sync.lines import lines_of, merge_lines
from postil_core.formats.memory_md import document
from postil_core.formats.memory_md.document import Block, Bullet, Prose, Stamp
from postil_core.formats.memory_md.merge import Merge
from postil_core.formats.memory_md.render import as_bullet, render
from postil_core.model.memory import Memory

_PLACE = re.compile(r"(?P<prefix>[ \t]*(?:[-*+]|\d{1,9}[.)])[ \t])<!--id:(?P<key>[0-9a-f]{10})-->")


def outline_of(text: str) -> str:
    """Bullets that were never stored have made-up ids here, which `showing` takes out."""
    return _joined([line for line, _ in _lines(document.parse(text))])


def blank_outline(scope: str) -> str:
    return outline_of(render([], Merge(), scope, "0-0"))


def places(outline: str) -> set[str]:
    return {key for line in outline.split("\n") if (key := _key(line))}


def with_only(outline: str, short_ids: Collection[str]) -> str:
    return _joined([line for line in outline.split("\n") if (key := _key(line)) is None or key in short_ids])


def rearranged(text: str, base: str, theirs: str, pinned: Mapping[str, Memory]) -> str | None:
    """The file with the other side's prose and order. None if that would change, add or hide a bullet.

    The file already has a bullet for each pinned memory, so this never decides anything about one.
    """
    blocks = document.parse(text)
    own = list(_lines(blocks))
    # They were put at the end when their memories arrived, which was nobody's choice.
    newcomers = places(theirs) - places(base)
    ours = _joined([line for line, _ in own if _key(line) not in newcomers])
    merged = merge_lines(*map(lines_of, (base, ours, theirs))).lines
    bullets = {_key(line): block for line, block in own if isinstance(block, Bullet)}
    parts = _filled([*merged, *(line for line, block in own if isinstance(block, Bullet))], bullets, pinned)
    stamps = [block.raw for block in blocks if isinstance(block, Stamp)]
    parts.insert(document.front_matter_lines(parts), "".join(stamps))
    result = "".join(parts)
    return result if _substance(document.parse(result)) == _substance(blocks) else None


def _lines(blocks: Sequence[Block]) -> Iterator[tuple[str, Block]]:
    seen = set()
    for block in blocks:
        if isinstance(block, Prose):
            yield block.raw.rstrip("\n"), block
        elif isinstance(block, Bullet):
            key = block.short_id if block.short_id and block.short_id not in seen else f"{block.line:010x}"
            seen.add(key)
            yield f"{block.prefix}<!--id:{key}-->", block


def _filled(
    lines: Sequence[str], bullets: Mapping[str | None, Bullet], pinned: Mapping[str, Memory]
) -> list[str]:
    """Each bullet takes the first place that it is given."""
    waiting = dict(bullets)
    parts: list[str] = []
    after_bullet = False
    for line in lines:
        if (place := _PLACE.fullmatch(line)) is None:
            if after_bullet and len(document.parse(f"{parts[-1]}{line}\n")) == 1:
                parts.append("\n")  # Or the line would be read as the rest of the bullet.
            parts.append(f"{line}\n")
            after_bullet = False
        elif bullet := waiting.pop(place["key"], None):
            parts.append(_with_prefix(bullet, place["prefix"], pinned.get(place["key"])))
            after_bullet = True
    return parts


def _with_prefix(bullet: Bullet, prefix: str, memory: Memory | None) -> str:
    if prefix != bullet.prefix and memory and document.bullet_text(memory.content) == bullet.text:
        return as_bullet(memory, prefix, "\n")
    return bullet.raw.rstrip("\n") + "\n"


def _substance(blocks: Sequence[Block]) -> object:
    bullets = Counter((block.short_id, block.text) for block in blocks if isinstance(block, Bullet))
    return bullets, document.generation_of(list(blocks))


def _key(line: str) -> str | None:
    place = _PLACE.fullmatch(line)
    return place["key"] if place else None


def _joined(lines: Sequence[str]) -> str:
    text = "\n".join(lines).rstrip("\n")
    return f"{text}\n" if text else ""

"""The paths and symbols that a document names, with where each stands."""

import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from postil_core.base.fences import fences

LINE = re.compile(r"[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+")
_SPAN = re.compile(r"(?<!`)`([^`\r\n]{1,200})`(?!`)")
# Such a span may hold backticks of its own, as a shell command does.
_DOUBLE_SPAN = re.compile(r"(?<!`)``(?!`).{1,400}?``")
_TARGET = re.compile(r"\]\(<?([\w./-][\w./@+-]*)(?:#[^)\s]*)?>?\)|(?<!\S)@([\w./-]+\.md)\b")
# In a command or a sample, only a word with a folder in it is telling enough.
_PATH_WORD = re.compile(
    r"(?<![\w./:@*{}<>$~-])((?:\.{1,2}/)*\.?\w[\w.@+-]*/(?:[\w./@+-]*[\w/])?)(?![\w/*{<$-])"
)


class Named(NamedTuple):
    line: int
    column: int
    """In code points, from 0."""
    text: str
    is_link: bool = False
    """A link's target starts from the document's own folder, and from nowhere else."""
    is_in_command: bool = False
    """Or in a sample. Another path there may do what nobody meant."""


def names_in(text: str) -> Iterator[Named]:
    in_samples = {number for fence in fences(text) for number in fence.lines}
    for number, line in enumerate(LINE.findall(text)):
        if number in in_samples:
            yield from _path_words(number + 1, line, 0, len(line))
            continue
        for span in _DOUBLE_SPAN.finditer(line):
            yield from _path_words(number + 1, line, *span.span())
        line = _DOUBLE_SPAN.sub(_blank, line)
        for span in _SPAN.finditer(line):
            if " " in span[1] and not re.fullmatch(r"\S+\(.*\)", span[1]):
                yield from _path_words(number + 1, line, *span.span(1))
            else:
                yield Named(number + 1, span.start(1), span[1])
        for found in _TARGET.finditer(_SPAN.sub(_blank, line)):
            yield Named(number + 1, found.start(found.lastindex or 0), found[1] or found[2], is_link=True)


def can_stand_for(named: Named, now: str) -> bool:
    """Whether that is read as one name there, with no quotes or escapes. A link may be an `@include`."""
    if not named.is_link:
        return not now.startswith(("-", "@")) and [each.text for each in names_in(f"`{now}`")] == [now]
    return re.fullmatch(r"[\w./][\w./-]*", now) is not None and (
        now.endswith(".md") or not named.text.endswith(".md")
    )


def with_names(text: str, changes: Mapping[Named, str]) -> str:
    """Every other character stays as it is."""
    lines = LINE.findall(text)
    for (number, column, was, *_), now in sorted(changes.items(), reverse=True):
        line = lines[number - 1]
        lines[number - 1] = line[:column] + now + line[column + len(was) :]
    return "".join(lines)


def _path_words(number: int, line: str, start: int, end: int) -> Iterator[Named]:
    found = _PATH_WORD.finditer(line, start, end)
    return (Named(number, word.start(), word[1], is_in_command=True) for word in found)


def _blank(span: re.Match[str]) -> str:
    return " " * len(span[0])

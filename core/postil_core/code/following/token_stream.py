"""A file as a stream of tokens, in which a range of lines is looked for whatever its layout."""

import heapq
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from postil_core.code.files.file import File, per_file
from postil_core.code.following.line_history import Span
from postil_core.code.following.sketch import label, mark

CONTEXT_TOKENS = 24
TWINS_KEPT = 50
# The brackets that tokens add belong to operations, which a range of lines may cut through.
_BRACKETS = frozenset("(){}")


class Stream(NamedTuple):
    texts: list[str]
    lines: list[int]
    sketch: str

    def starts_line(self, at: int) -> bool:
        return at in (0, len(self.lines)) or self.lines[at] != self.lines[at - 1]

    def is_whole(self, start: int, end: int) -> bool:
        """A line gains a comma when another is put after it."""
        has_comma = self.texts[end : end + 1] == [","] and self.starts_line(end + 1)
        return self.starts_line(start) and (self.starts_line(end) or has_comma)

    def twins(self, start: int, end: int, low: int, high: int) -> list[int]:
        """Where the nearest equal lines begin, between two tokens."""
        body = self.sketch[start:end]

        def above() -> Iterator[int]:
            stop = min(end - 1, high)
            while (at := self.sketch.rfind(body, low, stop)) >= 0:
                yield at
                stop = at + len(body) - 1

        sides = (above(), occurrences(self.sketch, body, max(start + 1, low), high)) if body else ()
        nearest = heapq.merge(*sides, key=lambda at: abs(at - start))
        return list(islice((at for at in nearest if self.is_whole(at, at + len(body))), TWINS_KEPT))

    def on_lines(self, first: int, last: int) -> tuple[int, int]:
        return bisect_left(self.lines, first), bisect_right(self.lines, last)

    def span(self, start: int, end: int) -> Span:
        return self.lines[start], self.lines[end - 1]

    def around(self, start: int, end: int) -> tuple[str, str]:
        return self.sketch[max(start - CONTEXT_TOKENS, 0) : start], self.sketch[end : end + CONTEXT_TOKENS]

    def sides(self, start: int, end: int) -> tuple[str, str]:
        before, after = self.around(start, end)
        return label(before, ""), label("", after)


@per_file
def stream_of(file: File, kind: str) -> Stream:
    tokens = file.tokens if kind == "code" else file.text_tokens
    kept = [at for at, text in enumerate(tokens.texts) if kind == "text" or text not in _BRACKETS]
    texts = [tokens.texts[at] for at in kept]
    return Stream(texts, [tokens.lines[at] for at in kept], "".join(map(mark, texts)))


def occurrences(text: str, body: str, start: int = 0, end: int | None = None) -> Iterator[int]:
    at = start - 1
    while (at := text.find(body, at + 1, end)) >= 0:
        yield at

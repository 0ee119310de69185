"""Why a note is suspect."""

import re
from typing import NamedTuple

from rapidfuzz.distance import Prefix

from postil_core.code.suspicion.version import Line
from postil_core.model.excerpt import excerpt

_QUOTED_CHARS = 50


class Reason(NamedTuple):
    """A few words that a person can check, and where: a line of either version, from 1."""

    text: str
    then_line: int | None = None
    now_line: int | None = None
    rank: int = 0
    """Of the rule that gave it. The surest has the lowest."""

    def repeats(self, other: "Reason") -> bool:
        """One reason for a line is enough."""
        return any(mine and mine == theirs for mine, theirs in zip(self[:3], other[:3], strict=True))


def despite(word: re.Match[str], line: Line, code: str | None = None) -> Reason:
    """A word of the note, against a new line or some `code` on it."""
    return Reason(
        f'it says "{word[0].lower()}", and {quoted(code or line.text)} is new', now_line=line.number
    )


def became(old: Line, new: Line) -> Reason:
    """A long line is quoted from a little before the difference."""
    before, after = old.text.strip(), new.text.strip()
    start = before.rfind(" ", 0, max(Prefix.similarity(before, after) - _QUOTED_CHARS // 3, 0)) + 1
    if start and max(len(before), len(after)) > _QUOTED_CHARS:
        before, after = f"…{before[start:]}", f"…{after[start:]}"
    return Reason(f"{quoted(before)} is now {quoted(after)}", old.number, new.number)


def quoted(code: str) -> str:
    """As one short span in backticks, less the marks that open or close a block."""
    code = code.replace("`", "'").strip()
    return f"`{excerpt(code.lstrip('} ').rstrip('{:;, ') or code, _QUOTED_CHARS)}`"

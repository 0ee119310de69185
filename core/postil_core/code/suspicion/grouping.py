"""The same words that now mean something else, with other brackets, spaces or indentation."""

import re
from collections.abc import Iterator
from itertools import pairwise

from postil_core.code.parsing.languages import language_for
from postil_core.code.suspicion.claims import Claim
from postil_core.code.suspicion.comparison import Comparison
from postil_core.code.suspicion.reason import Reason, became, quoted
from postil_core.code.suspicion.version import Line

# A note on so few lines is about all of them.
_FEW_LINES = 3


def regrouped(claim: Claim, change: Comparison) -> Iterator[Reason]:
    """Only where no word has changed, so that a formatter's brackets beside another edit raise nothing."""
    path, pairs = change.now.file.path, list(zip(change.then.lines, change.now.lines, strict=False))
    if change.edits:
        return

    def is_about(line: Line) -> bool:
        return len(pairs) <= _FEW_LINES or bool(claim.terms & line.terms)

    for old, new in pairs:
        is_bracketed = change.now.file.source and _brackets(old) != _brackets(new)
        if _words(old) == _words(new) and (is_bracketed or _is_path_split(old, new)) and is_about(old):
            yield became(old, new)
    if language_for(path) == "python" or path.endswith((".yml", ".yaml")):
        for (above, now_above), (old, new) in pairwise(pairs):
            if _step(above, old) != _step(now_above, new) and is_about(old):
                yield Reason(f"{quoted(new.text)} is nested otherwise", old.number, new.number)
                return


def _words(line: Line) -> list[str]:
    return re.findall(r"\w+", line.text)


def _brackets(line: Line) -> str:
    return re.sub(r"[^()\w]", "", line.text)


def _is_path_split(old: Line, new: Line) -> bool:
    """Or joined. A space makes two arguments of one, where round a division it has no effect."""
    before, after = ([word for word in line.text.split() if "/" in word] for line in (old, new))
    return before != after and any(re.search(r"^[$~./].*\w/|^/\w", word) for word in (*before, *after))


def _step(above: Line, line: Line) -> int:
    return (line.indent > above.indent) - (line.indent < above.indent)

"""A long source file as a model is shown it: the lines that say most, where its beginning is mostly imports."""

import re
from collections.abc import Iterator, Sequence
from itertools import dropwhile, islice, takewhile
from pathlib import Path

from postil_core.base.secrets import redact
from postil_core.code.files.listing import read_file
from postil_core.code.files.path_kinds import language_of
from postil_core.code.files.repo_settings import load_settings
from postil_core.code.parsing.definitions import Definition
from postil_core.code.parsing.documentation import docstring, documentation
from postil_core.code.parsing.nodes import last_line_of, line_of
from postil_core.code.parsing.source import Source, parse
from postil_core.features.capture.captures.reasons import gives_reason
from postil_core.features.repo_index.index import Excerpt

_GAP = "…\n"
_DOC_LINES = 3
_COMMENT_LINES = 12
_TRIVIAL_LINES = 8
_BODY_LINES = 40
_WORD = re.compile(r"^\W*\w")
_TAG = re.compile(r"^\W*[@:]\w")
_LICENCE = re.compile(r"copyright|licen[cs]e", re.IGNORECASE)
_WARNING = re.compile(r"\b(NOTE|WARNING|IMPORTANT|HACK|SAFETY|N\.B\.|must|never|on purpose|deliberately)\b")


def with_outlines(root: Path, excerpts: Sequence[Excerpt]) -> list[Excerpt]:
    """Each outline takes no more room than the beginning that it replaces."""
    analyzers = load_settings(root).analyzers
    return [
        _outlined(root, each) if each.truncated and language_of(each.path) in analyzers else each
        for each in excerpts
    ]


def _outlined(root: Path, excerpt: Excerpt) -> Excerpt:
    file = read_file(root, excerpt.path)
    source = parse(excerpt.path, redact(file.text)) if file else None
    text = _Outline(source, excerpt.bytes).text() if source and source.definitions else ""
    # A script or a table has few definitions, and its beginning says more.
    if len(text) < excerpt.bytes / 2:
        return excerpt
    return excerpt.model_copy(update={"text": text, "bytes": len(text.encode()), "is_outline": True})


class _Outline:
    def __init__(self, source: Source, size: int) -> None:
        self._source = source
        self._lines = ["", *source.lines]
        self._comments = _comment_blocks(source, self._lines)
        self._size = size
        self._room = size
        self._taken: set[int] = set()

    def text(self) -> str:
        # Rust keeps a file's tests inside it.
        definitions = [each for each in self._source.definitions if not each.symbol.startswith("tests.")]
        outer = [each for each in definitions if "." not in each.symbol]
        # Where not all fit, length is the best sign of which matter, wherever in the file they are.
        longest = sorted(definitions, key=_length, reverse=True)
        comments = sorted((each for each in self._comments if len(each) <= _COMMENT_LINES), key=len)
        self._take(self._opening()[:_COMMENT_LINES])
        for each in outer:
            if not each.name.startswith("_") and each.kind in ("class", "function"):
                self._take([each.line, *self._doc(each)], spared=0.6)
        for block in comments:
            if gives_reason(said := self._said(block)) or _WARNING.search(said):
                self._take_comment(block, spared=0.35)
        for each in (*outer, *(each for each in longest if _length(each) > _TRIVIAL_LINES)):
            self._take([each.line], spared=0.15)
        for block in reversed(comments):
            if len(block) > 1:
                self._take_comment(block)
        for each in longest:
            self._take([each.line, *self._doc(each)])
        for each in longest:
            if each.kind in ("function", "method") and _length(each) <= _BODY_LINES:
                self._take(range(each.first_line, each.last_line + 1))
        return "".join(self._written())

    def _opening(self) -> range:
        """What the file says of itself."""
        blocks = (block for block in self._comments if not _LICENCE.search(self._said(block)))
        opening = docstring(self._source.tree.root_node) or next(blocks, range(0))
        return opening if opening.stop < self._source.definitions[0].first_line else range(0)

    def _take_comment(self, block: range, spared: float = 0) -> None:
        """With the line that it is about, and the definition that holds it."""
        holder = self._source.enclosing(block.stop)
        self._take([*block, block.stop, *([holder.line] if holder else [])], spared)

    def _take(self, numbers: Sequence[int], spared: float = 0) -> None:
        """All of these lines or none, and never so many that less than the share `spared` is left."""
        new = {number for number in numbers if number < len(self._lines)} - self._taken
        gaps = sum(number - 1 not in new and number - 1 not in self._taken for number in new)
        cost = sum(len(self._lines[number].encode()) + 1 for number in new) + gaps * len(_GAP.encode())
        if cost <= self._room - spared * self._size:
            self._room -= cost
            self._taken |= new

    def _written(self) -> Iterator[str]:
        last = 0
        for number in sorted(self._taken):
            if any(map(str.strip, self._lines[last + 1 : number])):
                yield _GAP
            yield f"{self._lines[number]}\n"
            last = number

    def _doc(self, definition: Definition) -> list[int]:
        """The first paragraph of the comment above it, or of its docstring."""
        said = dropwhile(lambda number: not self._is_words(number), documentation(self._source, definition))
        return list(islice(takewhile(self._is_words, said), _DOC_LINES))

    def _is_words(self, number: int) -> bool:
        return bool(_WORD.match(self._lines[number])) and not _TAG.match(self._lines[number])

    def _said(self, block: range) -> str:
        return " ".join(self._lines[number].strip(" \t#/*-") for number in block)


def _comment_blocks(source: Source, lines: Sequence[str]) -> list[range]:
    """Comments on lines that follow each other are one block. Those after code are mostly for linters."""
    blocks: list[range] = []
    pending = [source.tree.root_node]
    while pending:
        node = pending.pop()
        if "comment" not in node.type:
            pending += reversed(node.named_children)
        elif not lines[line_of(node)].encode()[: node.start_point.column].strip():
            start = blocks.pop().start if blocks and blocks[-1].stop >= line_of(node) else line_of(node)
            blocks.append(range(start, last_line_of(node) + 1))
    return blocks


def _length(definition: Definition) -> int:
    return definition.last_line - definition.first_line + 1

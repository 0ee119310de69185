"""What each line of a file stands under: its keys, its section or heading, or its definition and statements."""

import posixpath
import re
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Literal

from postil_core.base.fences import fences
from postil_core.code.files.file import File, per_file
from postil_core.code.parsing.tokens import digest_of

Syntax = Literal["code", "yaml", "json", "prose", "other"]
_SYNTAXES: dict[str, Syntax] = {
    **dict.fromkeys((".yml", ".yaml"), "yaml"),
    **dict.fromkeys((".json", ".jsonc"), "json"),
    **dict.fromkeys((".md", ".mdc", ".mdx", ".markdown", ".rst", ".adoc"), "prose"),
}
_HEADING = re.compile(r" {0,3}(#{1,6}|={1,6})[ \t]+(\S.*)")
_UNDERLINE = re.compile(r"([=\-~^])\1{2,}")
_SECTION = re.compile(r"""\s*\[(\[?)\s*([\w"'][^\[\],]*?)\s*]]?\s*(?:[#;].*)?""")
_COMMENT = re.compile(r"#|//|/\*|\*|;|--(?!-)")
_ITEM = re.compile(r"-(?: +|$)")
_NAME = re.compile(r"""["']?(?:name|id|key|title)["']?\s*[:=]""")
_KEY = re.compile(r"[^:=]*")
_BLOCK_SCALAR = re.compile(r"(?:^|\s)[|>][-+\d]{0,2}\s*(?:#.*)?$")
# Headings and sections rank below every indentation.
_HEADINGS, _SECTIONS = -20, -2
_SMALL_BLOCK_LINES, _REACHES = 40, (2, 10)


@dataclass(eq=False)
class Block:
    """A line, and those under it."""

    parent: "Block | None"
    first: int
    rank: int
    name: str
    """What tells it from the blocks beside it."""
    key: str = ""
    """What it adds to the meaning of its lines."""
    is_item: bool = False
    """Whether it is still to be named by a `name` or an `id` among its lines."""
    last: int = 0
    label: str = ""
    """A digest of its name and those above it. Twins share one."""
    keys: str = ""
    """The same, of the keys."""
    is_verbatim: bool = False

    def outwards(self) -> list["Block"]:
        found = [self]
        while parent := found[-1].parent:
            found.append(parent)
        return found

    def is_within(self, other: "Block") -> bool:
        return other in self.outwards()

    def holds(self, other: "Block") -> bool:
        return any(each.label == self.label for each in other.outwards())


class Blocks:
    """Indentation gives most of them in any language, so no grammar is needed."""

    def __init__(self, file: File) -> None:
        self.syntax = _SYNTAXES.get(
            posixpath.splitext(file.path)[1].lower(), "code" if file.code else "other"
        )
        self._lines, self._root = file.lines, Block(None, 1, _HEADINGS - 1, "")
        self._symbols = {each.line: each.name for each in reversed(file.definitions)} if file.code else {}
        self._open, self._all = [self._root], [self._root]
        self.owners: list[Block] = []
        """For each line, the innermost that it stands under."""
        self.opened: dict[int, Block] = {}
        headings = _headings(file) if self.syntax == "prose" else {}
        self._first_heading = min(headings, default=0)
        if self.syntax == "yaml":
            self._push(Block(self._root, 1, _SECTIONS, self._document(0)))
        for number, line in enumerate(file.lines, 1):
            self._read(number, line, headings.get(number))
        self._close(_HEADINGS - 1, len(file.lines) + 1)
        self._label()

    def owner(self, first: int, last: int) -> Block:
        """The innermost that holds all these lines."""
        return next(block for block in self.owners[first - 1].outwards() if block.last >= last)

    def lines_under(self, label: str) -> list[tuple[int, int]]:
        """In each block that has this label."""
        found = self.by_label.get(label, [])
        return [
            (block.first + (not self.owners[block.first - 1].is_within(block)), block.last) for block in found
        ]

    @cached_property
    def by_label(self) -> dict[str, list[Block]]:
        found: dict[str, list[Block]] = {}
        for block in self._all:
            if block.label:
                found.setdefault(block.label, []).append(block)
        return found

    @cached_property
    def paragraphs(self) -> list[list[int]]:
        """For each line, the first and the last of those that no blank line parts from it."""
        found: list[list[int]] = []
        for number, (above, line) in enumerate(pairwise(["", *self._lines]), 1):
            found.append(found[-1] if above.strip() and line.strip() else [number, number])
            found[-1][1] = number
        return found

    def _read(self, number: int, line: str, heading: tuple[int, str] | None) -> None:
        text, indent = line.strip(), len(line) - len(line.lstrip())
        rank, top = 2 * indent, self._open[-1]
        if not text or (top.is_verbatim and rank > top.rank):
            self.owners.append(top)
        elif heading:
            # A new title changes nothing that the document says.
            name = "" if heading[0] == 1 and number == self._first_heading else heading[1]
            self._begin(number, _HEADINGS + heading[0], name, name)
        elif self.syntax == "yaml" and line.startswith("---"):
            self._begin(number, _SECTIONS, self._document(number))
        elif self.syntax == "other" and (section := _SECTION.fullmatch(line)) and top.rank <= max(rank, 0):
            self._section(number, section[2], is_item=bool(section[1]))
        elif self.syntax != "prose" and _COMMENT.match(text):
            self.owners.append(next(block for block in reversed(self._open) if block.rank < rank))
        elif self.syntax == "code" and (text == "{" or text[0] == ")") and self._goes_on(rank):
            self.owners.append(self._open[-1])
        elif self.syntax == "yaml" and (item := _ITEM.match(text)):
            self._begin(number, rank + 1, text, "-", is_item=True)
            self._name_item(rest := text[item.end() :])
            if _BLOCK_SCALAR.match(rest):
                self._open[-1].is_verbatim = True
            elif rest:
                self._push(self._keyed(number, rank + 2 * item.end(), rest))
        else:
            self._close(rank, number)
            self.owners.append(self._open[-1])
            self._name_item(text)
            self._push(self._keyed(number, rank, text))

    def _keyed(self, number: int, rank: int, text: str) -> Block:
        if self.syntax == "code":
            return Block(self._open[-1], number, rank, self._symbols.get(number) or "".join(text.split()))
        key = "" if self.syntax == "prose" else _KEY.findall(text)[0].strip()
        block = Block(self._open[-1], number, rank, key if self.syntax == "yaml" else text, key, text == "{")
        block.is_verbatim = self.syntax == "yaml" and bool(_BLOCK_SCALAR.search(text))
        return block

    def _section(self, number: int, name: str, *, is_item: bool) -> None:
        """In TOML, `[server.tls]` belongs to the `[[server]]` before it."""
        outer = self._open[1] if len(self._open) > 1 else self._root
        is_inner = outer.key.startswith("[") and name.startswith(f"{outer.key[1:]}.")
        self._begin(number, _SECTIONS + is_inner, name, "[" * is_item + name, is_item=is_item)

    def _document(self, start: int) -> str:
        """Kubernetes has several in a file, and tells them apart by kind and name."""
        found, section = [], ""
        for at in range(start, len(self._lines)):
            if (line := self._lines[at].rstrip()).startswith("---"):
                break
            section = line if line[:1].isalpha() else section
            if line.startswith("kind:") or (section == "metadata:" and re.match(" {1,4}name:", line)):
                found.append(line.strip())
        return " ".join(found[:2])

    def _name_item(self, text: str) -> None:
        if (item := self._open[-1]).is_item and _NAME.match(text):
            item.name, item.is_item = f"{item.key} {text.rstrip(',')}", False

    def _goes_on(self, rank: int) -> bool:
        """A long header ends, or a brace stands, at the indentation of the line that it belongs to."""
        self._close(rank + 1, len(self.owners) + 1)
        return self._open[-1].rank == rank

    def _begin(self, number: int, rank: int, name: str, key: str = "", *, is_item: bool = False) -> None:
        self._close(rank, number)
        self.owners.append(self._open[-1])
        self._push(Block(self._open[-1], number, rank, name, key, is_item))

    def _push(self, block: Block) -> None:
        self._open.append(block)
        self._all.append(block)
        self.opened.setdefault(block.first, block)

    def _close(self, rank: int, number: int) -> None:
        last = number - 1
        while self._open and self._open[-1].rank >= rank:
            while last > self._open[-1].first and not self._lines[last - 1].strip():
                last -= 1
            self._open.pop().last = last

    def _label(self) -> None:
        """Most lines have none under them, and need no label. A key that has lost its last line is still there."""
        self._root.label, self._root.last = ".", len(self._lines)
        holders = {*self.owners, *(block.parent for block in self._all)}
        for block in self._all[1:]:
            may_be_empty = block.rank < 0 or self._lines[block.first - 1].rstrip().endswith((":", "{", "["))
            if (block in holders or may_be_empty) and (parent := block.parent):
                block.label = digest_of([parent.label, block.name])
                # The nearest heading says what a sentence is about, however the sections are grouped.
                above = "" if self.syntax == "prose" else parent.keys
                block.keys = digest_of([above, block.key]) if block.key else parent.keys


@per_file
def blocks_of(file: File) -> Blocks:
    return Blocks(file)


def surroundings(file: File, first: int, last: int, *, blocks_only: bool = False) -> list[str]:
    """Digests of ever more text around some lines, each with where in it they stand. They tell twins apart.

    Their paragraph and blocks come before the lines on either side, which a block that is put beside theirs can take.
    """
    blocks = blocks_of(file)
    inner = blocks.opened.get(first)
    holders = (inner if inner and inner.last >= last else blocks.owner(first, last)).outwards()[:-1]
    paragraph = blocks.paragraphs[first - 1][0], blocks.paragraphs[last - 1][1]
    spans = {paragraph, *((each.first, each.last) for each in holders)} - {(first, last)}
    found = sorted(spans, key=lambda span: (span[1] - span[0], span))
    if not blocks_only:
        at = sum(end - top < _SMALL_BLOCK_LINES for top, end in found)
        found[at:at] = [(max(first - reach, 1), last + reach) for reach in _REACHES]
    return [
        digest_of([text_digest(file, *span), str(first - span[0])]) for span in (*found, (1, len(file.lines)))
    ]


@per_file
def text_digest(file: File, first: int, last: int) -> str:
    return digest_of(line.strip().rstrip(",") for line in file.lines[first - 1 : last])


def _headings(file: File) -> dict[int, tuple[int, str]]:
    """The level and the text, by line."""
    lines, found = file.lines, {}
    skipped = {at for fence in fences(file.text) for at in fence.lines}
    if lines[0] == "---" and "---" in lines[1:]:
        skipped.update(range(lines.index("---", 1) + 1))
    for at, (line, below) in enumerate(zip(lines, [*lines[1:], ""], strict=True)):
        if at in skipped:
            continue
        if heading := _HEADING.fullmatch(line):
            found[at + 1] = len(heading[1]), heading[2].rstrip("# \t")
        elif line[:1].isalnum() and _UNDERLINE.fullmatch(below.rstrip()):
            found[at + 1] = "=-~^".index(below[0]) + 1, line.strip()
    return found

"""Code with all that can bear on its meaning: its tokens, and how the grammar groups them.

The tokens of tokens.py serve to recognise code, and lose too much to vouch for it: `f(a, [b])` and `f(a[b])` have
the same. Anchors store digests of these too, so a change here flags memories in every existing store.
"""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from tree_sitter import Node

from postil_core.code.parsing.languages import Language
from postil_core.code.parsing.nodes import last_line_of, line_of, parent_type, text_of
from postil_core.code.parsing.tokens import (
    COMMENTS,
    STRINGS,
    WHOLE,
    Part,
    is_docstring,
    leaf,
    parts_of,
    plain_string,
)

# Comments that a compiler or the system reads.
_DIRECTIVE = re.compile(r"#!/|#! /|//go:|// \+build|/// <reference|# frozen_string_literal:")
_MACRO_TOKEN = re.compile(r""""(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|//.*|/\*.*?\*/|\w+|([-+&|<>#])\1|[^\s\\]""")
_JSX_TOKEN = re.compile(r"\s+|\S+")
_JSX_SPACES = ('{" "}', "{' '}")
_TUPLES = ("tuple", "tuple_pattern", "expression_list", "pattern_list", "subscript", "expression_statement")
# Here the grammar does not group what a separator stands between.
_UNGROUPED = ("token_tree", "token_tree_pattern", "ERROR", "for_statement", "for_clause")
# No token of their own tells these from the same words on two lines, or with a space between them.
_MARKED = {"bash": ("command", "concatenation"), "ruby": ("argument_list",)}
_BLOCK = re.compile(r"block|body|compound_statement|declaration_list")
_OPENS_BLOCK = "{ "
_EDGES = frozenset({")", "]", "}", _OPENS_BLOCK})
_CONTROL = re.compile(
    r"(?:^|_)(if|else|elif|elsif|elseif|unless|for|foreach|while|until|do|loop|repeat|try|begin|catch|except|rescue"
    r"|finally|ensure|with|using|lock|synchronized|match|switch|case|when|select|defer|go|ifdef)(?:_|$)"
)


@dataclass
class ExactTokens:
    texts: list[str] = field(default_factory=list)
    lines: list[int] = field(default_factory=list)
    offsets: list[int] = field(default_factory=list)
    """In bytes, of the node that each came from."""
    depths: list[int] = field(default_factory=list)
    """Of the node that holds both a token and the one before it."""
    continued: set[int] = field(default_factory=set)
    """The lines that begin inside a string."""

    def on_lines(self, first: int, last: int) -> range:
        """Less the brackets at either end, which a formatter may move to a line of their own."""
        start, end = bisect_left(self.lines, first), bisect_right(self.lines, last)
        while start < end and self.texts[start] in _EDGES:
            start += 1
        while start < end and self.texts[end - 1] in _EDGES:
            end -= 1
        return range(start, end)

    def grouping(self, some: range) -> Iterator[str]:
        """Which of these bind more closely than which. It says nothing of the code around them."""
        open_groups: list[int] = []
        for depth in self.depths[some.start + 1 : some.stop]:
            closed = 0
            while open_groups and open_groups[-1] > depth:
                open_groups.pop()
                closed += 1
            if opens := not open_groups or open_groups[-1] < depth:
                open_groups.append(depth)
            yield f"{closed}{'(' * opens}"


def exact_tokens(nodes: Sequence[Node], language: Language) -> ExactTokens:
    tokens, lowest, offset = ExactTokens(), 0, 0
    pending: list[tuple[Part, int]] = [(node, 0) for node in reversed(nodes)]
    while pending:
        part, depth = pending.pop()
        lowest = min(lowest, depth)
        if isinstance(part, tuple):
            tokens.texts.append(part[0])
            tokens.lines.append(max([part[1], *tokens.lines[-1:]]))
            tokens.offsets.append(offset)
            tokens.depths.append(lowest)
            tokens.continued.update(range(part[1] + 1, part[1] + part[0].rstrip("\n").count("\n") + 1))
            lowest = 1 << 30
        else:
            offset = part.start_byte
            pending += reversed(list(_inside(part, depth + 1, language)))
    return tokens


def control_around(node: Node, outer: Node | None) -> list[str]:
    """The branches, loops and handlers that a node stands in, within `outer`. Their conditions are other code."""
    found = []
    while (parent := node.parent) and parent != outer and node != outer:
        if kind := _CONTROL.search(parent.type):
            found.append(
                f"{kind[1]} else" if node in parent.children_by_field_name("alternative") else kind[1]
            )
        node = parent
    return found


def _inside(node: Node, depth: int, language: Language) -> Iterator[tuple[Part, int]]:
    kind = node.type
    if (texts := _as_tokens(node, kind, language)) is not None:
        yield from (((text, line_of(node)), depth) for text in texts)
        return
    if node.has_error and (end := node.children[-1]).is_missing and end.type in _EDGES:
        yield ("unclosed", line_of(node)), depth
    if kind in _MARKED.get(language, ()):
        yield (kind, line_of(node)), depth
    # In Go, the brackets round parameters are all that tells them from a result.
    is_needed = kind == "parameter_list" and (up := node.parent) and up.child_by_field_name("result") != node
    is_broken = node.has_error and any(child.is_error for child in node.children)
    parts = node.children if is_needed or is_broken else parts_of(node, kind, language)
    is_block = bool(_BLOCK.search(kind))
    for at, part in enumerate(_jsx(node) if kind == "jsx_element" else parts):
        if isinstance(part, tuple):
            is_bracket = part[0] in ("(", ")", "{", "}") and kind not in ("arguments", "jsx_element")
            if is_bracket and kind != "command_substitution":
                depth += 1 if part[0] in "({" else -1
            else:
                yield part, depth
        elif (mark := part.type) in (",", ";") and _separates(parts, at, kind, language):
            yield (mark, line_of(part)), depth
        else:
            yield ((_OPENS_BLOCK, line_of(part)) if is_block and mark == "{" else part), depth
    if kind == "empty_statement" and parent_type(node) == "for_statement":
        yield (";", line_of(node)), depth
    elif kind == "tuple" and not node.named_child_count:
        yield ("()", line_of(node)), depth
    elif kind == "return_statement" and not node.named_child_count:
        yield (";", line_of(node)), depth


def _as_tokens(node: Node, kind: str, language: Language) -> Sequence[str] | None:
    """None for a node that is read through its children."""
    if kind in COMMENTS:
        return [text.rstrip()] if _DIRECTIVE.match(text := text_of(node)) else []
    if kind in STRINGS and node.is_named:
        if language == "python" and is_docstring(node) and plain_string(node, language) is not None:
            return []
        if (literal := _string(node, language)) is not None:
            return [literal]
    if kind == "string_start":
        return [re.sub("[\"'u]", "", text_of(node).lower()) + '"']
    if kind == "preproc_arg":
        return [
            found[0] for found in _MACRO_TOKEN.finditer(text_of(node)) if found[0][:2] not in ("//", "/*")
        ]
    if kind == "encapsed_string" or (kind == "ERROR" and language == "sql"):
        return [text_of(node)]
    return None if node.child_count and kind not in WHOLE else leaf(node, kind, language)


def _string(node: Node, language: Language) -> str | None:
    """One spelling, where the quotes make no difference."""
    text, literal = text_of(node), plain_string(node, language)
    if literal is None or language in ("javascript", "typescript", "tsx", "lua"):
        return literal
    if language == "python":
        if "\\" in text and node.type == "concatenated_string":
            kinds = {re.sub("[^r]", "", text_of(piece.child(0)).lower()) for piece in node.named_children}
            return None if "r" in kinds else literal
        is_raw = "r" in literal.partition('"')[0]
        return literal + "\\" * text.count("\\") if is_raw else literal
    # Elsewhere single quotes leave escapes as they are, and a key without quotes is a variable.
    has_escapes = "\\" in text and language in ("ruby", "php")
    return text if has_escapes else literal if literal.endswith('"') else f'"{literal}"'


def _separates(parts: Sequence[Part], at: int, kind: str, language: Language) -> bool:
    """Whether this comma or semicolon says more than the grouping does."""

    def type_at(index: int) -> str:
        return part.type if 0 <= index < len(parts) and not isinstance(part := parts[index], tuple) else ""

    if kind in _UNGROUPED:
        return type_at(at) == ";" or type_at(at + 1) not in (")", "]", "}")
    if kind in ("array", "array_pattern"):
        return type_at(at - 1) in (",", "[")
    if language == "python" and kind in _TUPLES:
        items = (n for n in range(at + 1, len(parts)) if type_at(n) not in ("", ")", "]", *COMMENTS))
        return next(items, None) is None and all(type_at(n) != "," for n in range(at))
    return False


def _jsx(element: Node) -> Iterator[Part]:
    """As JSX reads it: space counts between words, and beside a tag unless it holds a line end."""
    source, start, end = element.text or b"", element.start_byte, element.start_byte
    parts: list[Part] = []
    line = line_of(element)
    for child in element.children:
        if child.type in ("jsx_text", "html_character_reference"):
            continue
        between = _JSX_TOKEN.findall(source[end - start : child.start_byte - start].decode(errors="replace"))
        for at, piece in enumerate(between):
            if not piece.isspace():
                parts.append((piece, line))
            elif "\n" not in piece or 0 < at < len(between) - 1:
                parts.append((" ", line))
            line += piece.count("\n")
        parts.append((" ", line) if text_of(child) in _JSX_SPACES else child)
        end, line = child.end_byte, last_line_of(child)
    is_space = [isinstance(part, tuple) and part[0] == " " for part in parts]
    return (part for at, part in enumerate(parts) if not (at and is_space[at] and is_space[at - 1]))

"""The lines in which code says what it is for."""

from tree_sitter import Node

from postil_core.code.parsing.definitions import Definition
from postil_core.code.parsing.nodes import last_line_of, line_of
from postil_core.code.parsing.source import Source


def documentation(source: Source, definition: Definition) -> range:
    """Its docstring, or else the comments that stand right above it."""
    inner = definition.node.child_by_field_name("definition") or definition.node
    if found := docstring(inner.child_by_field_name("body")):
        return found
    start = definition.first_line
    while start > 1 and (comment := _comment_opening(source, start - 1)):
        start = line_of(comment)
    return range(start, definition.first_line)


def docstring(body: Node | None) -> range | None:
    first = body.named_child(0) if body and body.named_child_count else None
    if first and (first.text or b"").startswith((b'"""', b"'''", b'r"""')):
        return range(line_of(first), last_line_of(first) + 1)
    return None


def _comment_opening(source: Source, line: int) -> Node | None:
    text = source.lines[line - 1]
    indent = len(text) - len(text.lstrip(" \t"))
    node = source.tree.root_node.named_descendant_for_point_range((line - 1, indent), (line - 1, indent + 1))
    return node if node and text.strip() and "comment" in node.type else None

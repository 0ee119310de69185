"""Code as a formatter cannot change it.

Comments, layout, quote style, separators and redundant brackets are dropped. What they meant is put back in
one spelling: every operation is in round brackets, and every Python block in curly ones.

Anchors store digests of these tokens, so a change here flags memories in every existing store.
"""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from hashlib import blake2b

from tree_sitter import Node

from postil_core.code.parsing.languages import Language
from postil_core.code.parsing.nodes import field_text, last_line_of, line_of, parent_type, text_of


def _set(words: str) -> frozenset[str]:
    return frozenset(words.split())


COMMENTS = _set(
    "comment line_comment block_comment html_comment multiline_comment marginalia line_continuation"
)
_OPERATIONS = _set(
    """binary_expression unary_expression ternary_expression conditional_expression assignment_expression
    await_expression as_expression cast_expression type_cast_expression pointer_expression
    reference_expression range_expression prefix_unary_expression sequence_expression function_type array_type
    binary_operator unary_operator boolean_operator comparison_operator not_operator await named_expression
    tuple tuple_pattern expression_list pattern_list binary unary conditional"""
)
_OPTIONAL_BRACKETS = _OPERATIONS | _set(
    "parenthesized_expression parenthesized_type parenthesized_statements with_clause import_from_statement"
)
STRINGS = _set("string string_literal concatenated_string")
_INTERPOLATIONS = _set("interpolation string_interpolation")
WHOLE = _set(
    """string_content raw_string_literal interpreted_string_literal char_literal character_literal
    rune_literal heredoc_body regex template_literal_type"""
)
_NUMBERS = _set("number integer float number_literal int_literal float_literal")
_FREE_TEXT = _set("preproc_arg jsx_text")
_QUOTED = re.compile(r"""(\w*)("{3}|'{3}|"|')(.*)\2""", re.DOTALL)
_WORD = re.compile(r"\w+|[^\w\s]")
_DECIMAL = re.compile(r"(\d*)\.(\d*?)0*((?:e.*)?)")

Part = Node | tuple[str, int]
"""A node that is still to be read, or a token and its line."""


@dataclass
class Tokens:
    texts: list[str] = field(default_factory=list)
    lines: list[int] = field(default_factory=list)

    def add(self, text: str, line: int) -> None:
        self.texts.append(text)
        self.lines.append(line)


def tokenize(nodes: Sequence[Node], language: Language) -> Tokens:
    tokens = Tokens()
    pending: list[Part] = list(reversed(nodes))
    while pending:
        node = pending.pop()
        if isinstance(node, tuple):
            tokens.add(*node)
        elif (kind := node.type) in COMMENTS:
            continue
        elif kind in STRINGS and node.is_named and (literal := plain_string(node, language)) is not None:
            if not (language == "python" and is_docstring(node)):
                tokens.add(literal, node.start_point[0] + 1)
        elif kind == "ERROR" and language == "sql":
            # What this grammar cannot read, it does not always give as children.
            for text in _WORD.findall(re.sub("--.*", "", text_of(node))):
                tokens.add(text, node.start_point[0] + 1)
        elif kind == "encapsed_string" and all(part.type == "string_content" for part in node.named_children):
            tokens.add(text_of(node), node.start_point[0] + 1)
        elif node.child_count and kind not in WHOLE:
            pending += reversed(parts_of(node, kind, language))
        else:
            for text in leaf(node, kind, language):
                tokens.add(text, node.start_point[0] + 1)
    return tokens


def tokenize_text(text: str) -> Tokens:
    """The words and marks of a file that has no parser."""
    tokens = Tokens()
    for number, line in enumerate(text.split("\n"), 1):
        words = _WORD.findall(line)
        tokens.texts += words
        tokens.lines += [number] * len(words)
    return tokens


def digest_of(texts: Iterable[str]) -> str:
    return blake2b("\0".join(texts).encode(errors="replace"), digest_size=8).hexdigest()


def parts_of(node: Node, kind: str, language: Language) -> Sequence[Part]:
    if _is_sum(node, kind):
        return _sum(node, language)
    parts = node.children
    if kind == "await_expression" and parts[-1].type == "as_expression":
        # The grammar reads `await a as B` with the wrong precedence, and Prettier adds the brackets.
        value, *cast = parts[-1].children
        return [
            ("(", line_of(node)),
            *_between("(", [parts[0], value], ")", node),
            *cast,
            (")", last_line_of(node)),
        ]
    if kind in _OPTIONAL_BRACKETS or _has_optional_brackets(node, kind, language):
        parts = [part for part in parts if part.type not in ("(", ")", "{", "}")]
    elif kind == "union_type" and parts[0].type == "|":
        parts = parts[1:]
    elif kind == "jsx_expression" and text_of(node) in ('{" "}', "{' '}"):
        return []
    elif kind == "command_substitution":
        return _between("$(", parts[1:-1], ")", node)
    if kind in _OPERATIONS and (kind != "tuple_pattern" or any(part.type == "," for part in parts)):
        return _between("(", parts, ")", node)
    if kind == "block" and language == "python":
        return _between("{", parts, "}", node)
    if kind == "arguments" and language == "lua" and parts[0].type != "(":
        return _between("(", parts, ")", node)
    return parts


def _is_sum(node: Node, kind: str) -> bool:
    return kind == "binary_expression" and field_text(node, "operator") == "+"


def _sum(node: Node, language: Language) -> list[Part]:
    """Formatters split a long string into a sum, so its literals are joined again."""
    terms, rest = [], node
    while _is_sum(rest, rest.type) or (
        rest.type == "parenthesized_expression" and rest.named_child_count == 1
    ):
        terms += rest.children_by_field_name("right")
        rest = rest.child_by_field_name("left") or rest.named_children[0]
    parts: list[Part] = []
    for term in reversed([*terms, rest]):
        literal = plain_string(term, language) if term.type in STRINGS else None
        if literal and parts and isinstance(last := parts[-2], tuple):
            parts[-2] = last[0][:-1] + literal[1:], last[1]
        else:
            parts += [(literal, line_of(term)) if literal else term, ("+", last_line_of(term))]
    return parts[:1] if len(parts) == 2 else [("(", line_of(node)), *parts[:-1], (")", last_line_of(node))]


def _between(opening: str, parts: list[Node], closing: str, node: Node) -> list[Part]:
    code = [part for part in parts if part.type not in COMMENTS] or [node]
    return [(opening, code[0].start_point[0] + 1), *parts, (closing, code[-1].end_point[0] + 1)]


def _has_optional_brackets(node: Node, kind: str, language: Language) -> bool:
    match kind:
        case "formal_parameters":
            return parent_type(node) == "arrow_function"
        case "arguments" | "argument_list":
            return not node.named_child_count and parent_type(node) in ("new_expression", "class_definition")
        case "block":
            return language == "rust" and parent_type(node) in ("match_arm", "closure_expression")
        case "parameter_list":
            return language == "go"
    return False


def leaf(node: Node, kind: str, language: Language) -> Sequence[str]:
    if kind == "," or node.is_missing or (kind == ";" and not _ends_a_value(node, language)):
        return ()
    text = text_of(node)
    if kind in _FREE_TEXT:
        return _WORD.findall(re.sub(r"\\\n|//.*", "", text) if kind == "preproc_arg" else text)
    if kind in _NUMBERS and node.is_named:
        text = text.lower().replace("e+", "e")
        return [f"{n[1] or 0}.{n[2]}{n[3]}" if (n := _DECIMAL.fullmatch(text)) else text]
    if language == "sql" and kind.startswith("keyword_"):
        return [text.lower()]
    if kind in ("string_start", "string_end"):
        return ['"']
    if kind == "string_content":
        return [_unescape_quotes(text)]
    return [text] if text.strip() else ()


def _ends_a_value(semicolon: Node, language: Language) -> bool:
    """Only in Rust does a semicolon change the meaning, and not after a jump."""
    if language != "rust":
        return False
    before = semicolon.prev_sibling
    return not before or before.type not in ("return_expression", "break_expression", "continue_expression")


def plain_string(node: Node, language: Language) -> str | None:
    """One spelling for a literal that has no code inside."""
    pieces = node.named_children if node.type == "concatenated_string" else [node]
    prefix, content = "", ""
    for piece in pieces:
        if piece.type in COMMENTS:
            continue
        quoted = _QUOTED.fullmatch(text_of(piece))
        if not quoted or any(part.type in _INTERPOLATIONS for part in piece.named_children):
            return text_of(node) if piece is node and not quoted else None
        prefix, content = quoted[1].lower().removeprefix("u"), content + _unescape_quotes(quoted[3])
    # Formatters add and remove the quotes round a property's name.
    is_key = language != "python" and (pair := node.parent) and pair.child_by_field_name("key") == node
    return content if is_key and content else f'{prefix}"{content}"'


def _unescape_quotes(text: str) -> str:
    return text.replace("\\'", "'").replace('\\"', '"')


def is_docstring(string: Node) -> bool:
    statement = string.parent
    return bool(statement and statement.type == "expression_statement" and statement.child_count == 1)

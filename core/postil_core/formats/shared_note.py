"""The text of a shared note: optional front matter, then Markdown. An edit leaves the rest as it was."""

import json
import posixpath
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import yaml

from postil_core.base.fences import fences
from postil_core.base.files import unify_line_ends
from postil_core.formats.fields import Fields
from postil_core.model.place import TypedPlace, split_place
from postil_core.model.runbook.yaml_tree import UnreadableError, compose

KEYS = ("at", "tags", "type", "description", "expires", "seen")
"""Those that Postil reads, in the order in which it writes them."""
_MOST_PLACES = 100
_LINE = re.compile(r"[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+")
_CONFLICT = re.compile(r"(?m)^(?:<{7}|>{7})(?: |$)")
# What YAML reads as the same text without quotes, in a [list] too.
_PLAIN = re.compile(r"[\w./][\w./:+@ -]*(?<![: ])")
_OVERLOAD = re.compile(r"::(?:<.{0,300}?>::|[^,;()]*\((?:[^()]|\([^()]*\))*\))")

Value = str | Sequence[str] | None


class NoteError(Exception):
    def __init__(self, line: int, message: str) -> None:
        super().__init__(message)
        self.line = line


class _Field(NamedTuple):
    key: yaml.Node
    value: yaml.Node


@dataclass(frozen=True)
class SharedNote:
    lines: list[str]
    """With their line ends."""
    opening: int
    """The index of the front matter's first line, after its `---`."""
    body_start: int
    """0 without front matter."""
    fields: dict[str, _Field]

    @property
    def body(self) -> str:
        return unify_line_ends("".join(self.lines[self.body_start :])).strip("\n").rstrip()

    @property
    def body_line(self) -> int:
        written = (n for n in range(self.body_start, len(self.lines)) if self.lines[n].strip())
        return next(written, self.body_start) + 1

    def line_of(self, key: str) -> int:
        return self.opening + self.fields[key].key.start_mark.line + 1 if key in self.fields else 1

    def text(self, key: str) -> str:
        return " ".join(node.value.strip() for node in self._scalars(key))

    def texts(self, key: str, kept_whole: re.Pattern[str] | None = None) -> list[str]:
        """A list, or one text with commas between its entries."""
        values = [node.value.strip() for node in self._scalars(key)]
        is_list = key in self.fields and isinstance(self.fields[key].value, yaml.SequenceNode)
        if is_list or not values:
            return values
        text = (
            kept_whole.sub(lambda found: found[0].replace(",", "\0"), values[0]) if kept_whole else values[0]
        )
        return [each.replace("\0", ",") for each in Fields({key: text}).texts(key)]

    @property
    def places(self) -> list[TypedPlace]:
        typed: list[str] = []
        # In a [list], YAML itself parts `pay(String, int)` at its comma.
        for each in self.texts("at", kept_whole=_OVERLOAD):
            is_open = typed and "::" in typed[-1] and _is_open(typed[-1].partition("::")[2])
            typed[-1:] = [f"{typed[-1]}, {each}"] if is_open else [*typed[-1:], each]
        if len(typed) > _MOST_PLACES:
            raise NoteError(self.line_of("at"), f"`at` has more places than the limit of {_MOST_PLACES}.")
        places = [split_place(each.strip("`").replace("\\", "/")) for each in typed]
        places = [place._replace(path=posixpath.normpath(place.path)) for place in places]
        for place in places:
            if re.match(r"[/~]|\w:/|\.\.?(/|$)|(?i:\.git)(/|$)", place.path) or not str(place).isprintable():
                message = "`at` must name a file or folder inside the repository, by its path from the root."
                raise NoteError(self.line_of("at"), message)
            if place.line is not None and not 1 <= place.line <= (place.last_line or 0):
                raise NoteError(self.line_of("at"), "The lines in `at` must be FIRST-LAST, counted from 1.")
        return places

    def edited(self, values: Mapping[str, Value], body: str | None = None) -> str:
        """The text with these keys set, or removed where their value is empty."""
        note = self
        for key, value in values.items():
            note = parse_note(note._with(key, value))
        if body is None or body == note.body:
            return "".join(note.lines)
        head = note.lines[: note.body_line - 1]
        if not note.body_start and body.lstrip().startswith("---"):
            head = [f"---{self._newline}"] * 2
        return "".join(head) + f"{body}\n".replace("\n", self._newline)

    def _with(self, key: str, value: Value) -> str:
        lines, newline = list(self.lines), self._newline
        if key not in self.fields:
            if not value:
                return "".join(lines)
            entry = _entry(key, value).replace("\n", newline)
            if not self.body_start:
                return "".join([f"---{newline}{entry}---{newline}", *lines])
            later = [self.line_of(other) - 1 for other in KEYS[KEYS.index(key) :] if other in self.fields]
            lines.insert(min(later, default=self.body_start - 1), entry)
            return "".join(lines)
        field, old = self.fields[key], self._scalars(key)
        new = [value] if isinstance(value, str) else list(value or ())
        in_step = len(old) == len(new) and all(n.start_mark.line == n.end_mark.line for n in old)
        if new and in_step:
            for node, text in reversed(list(zip(old, new, strict=True))):
                if node.value != text:
                    line = lines[number := self.opening + node.start_mark.line]
                    lines[number] = (
                        line[: node.start_mark.column] + _scalar(text) + line[node.end_mark.column :]
                    )
            return "".join(lines)
        last = field.value if getattr(field.value, "flow_style", False) or not old else old[-1]
        first, end = self.line_of(key) - 1, self.opening + last.end_mark.line
        # A comment at the end of the line stays.
        rest = lines[end][last.end_mark.column :].rstrip() if last.end_mark.column else ""
        entry = _entry(field.key.value, value).replace("\n", f"{rest}\n", 1) if value else ""
        lines[first : end + bool(last.end_mark.column)] = [entry.replace("\n", newline)]
        return "".join(lines)

    def _scalars(self, key: str) -> list[yaml.ScalarNode]:
        if key not in self.fields:
            return []
        value = self.fields[key].value
        nodes: list[Any] = value.value if isinstance(value, yaml.SequenceNode) else [value]
        if not all(isinstance(node, yaml.ScalarNode) for node in nodes):
            raise NoteError(self.line_of(key), f"`{key}` must be text, or a list of strings.")
        return [
            node for node in nodes if node.value.strip() and (node.style or node.value not in ("~", "null"))
        ]

    @property
    def _newline(self) -> str:
        return re.sub(r"[^\r\n]", "", "".join(self.lines[:1])) or "\n"


def parse_note(text: str) -> SharedNote:
    """Raises a NoteError, which never quotes the text."""
    lines = _LINE.findall(text)
    _refuse_conflict(unify_line_ends(text))
    start = next((number for number, line in enumerate(lines) if line.strip()), 0)
    if not lines or lines[start].rstrip() != "---":
        return SharedNote(lines, 0, 0, {})
    end = next((n for n in range(start + 1, len(lines)) if lines[n].rstrip() in ("---", "...")), None)
    if end is None:
        raise NoteError(start + 1, "The front matter is never closed. End it with a line of `---`.")
    for number in range(start + 1, end):
        # YAML ends a line at these, and an edit would then go to the wrong one.
        if re.search("[\x85\u2028\u2029]", lines[number]):
            raise NoteError(number + 1, "This line holds an invisible line separator. Type it again.")
    try:
        root = compose("".join(lines[start + 1 : end]))
    except UnreadableError as error:
        raise NoteError(start + 1 + error.problem.line, error.problem.message) from None
    if root is not None and not isinstance(root, yaml.MappingNode):
        raise NoteError(start + 2, "The front matter must have lines such as `at: path::symbol`.")
    fields: dict[str, _Field] = {}
    for key, value in root.value if root else []:
        if (name := str(key.value).strip().lower()) in fields:
            raise NoteError(start + 2 + key.start_mark.line, f"`{name}` is given twice.")
        if name in KEYS:
            fields[name] = _Field(key, value)
    return SharedNote(lines, start + 1, end + 1, fields)


def _is_open(symbol: str) -> bool:
    is_of_impl = symbol.startswith("<") and ">::" not in symbol
    return is_of_impl or symbol.count("(") > symbol.count(")")


def _refuse_conflict(text: str) -> None:
    markers = [found.start() for found in _CONFLICT.finditer(text)]
    samples = [range(fence.start, fence.end) for fence in fences(text)] if markers else []
    for at in markers:
        if not any(at in sample for sample in samples):
            message = "It holds the markers of a merge conflict. Keep one side, and remove them."
            raise NoteError(text.count("\n", 0, at) + 1, message)


def _entry(key: str, value: Value) -> str:
    if isinstance(value, str):
        return f"{key}: {_scalar(value)}\n"
    entries = [_scalar(each) for each in value or ()]
    if key.lower() != "at":
        return f"{key}: [{', '.join(entries)}]\n"
    if len(entries) == 1 and not re.search("[,;]", entries[0]):
        return f"{key}: {entries[0]}\n"
    return f"{key}:\n" + "".join(f"  - {each}\n" for each in entries)


def _scalar(text: str) -> str:
    is_plain = _PLAIN.fullmatch(text) and ": " not in text and text != "null"
    return text if is_plain else json.dumps(text, ensure_ascii=not text.isprintable())

"""Which notes are due in a session, and their wording. The shortcut imports it, so it imports little."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Literal, NamedTuple

from postil_core.features.integrations.agents.hooks.events import Event
from postil_core.features.integrations.agents.hooks.sessions import Session, short_digest
from postil_core.features.recall.framing import as_data, attribution

if TYPE_CHECKING:
    from postil_core.code.following.resolve import Placed
    from postil_core.model.dispute import Dispute
    from postil_core.model.memory import Memory

# Claude Code cuts a reply at 10,000 characters, and Codex near 2,500 tokens. Bytes bound both: a token is
# rarely under three of them, in any script.
REPLY_BYTES = 7500
_NOTES_BYTES = 6000
_MEMORY_CHARS = 1200
_LINE_BYTES = 5500
_OWN_RULES = {"claude-code": ".claude/rules/", "cursor": ".cursor/rules/"}
_KEEP_TRUE = (
    "Check each against your edit. If it still holds, run `postil confirm NAME`. If it is wrong now, mend the "
    "code, or correct it with `postil update NAME --content TEXT`, or run `postil retire NAME`.\n"
)

Extent = Literal["lines", "file", "folder", "new_file"]
"""The last is for a rule that the agent loads by itself once it reads a file, which a new file never was."""


class Note(NamedTuple):
    """A memory, as it bears on one file."""

    key: str
    """Changes with what it says, and not when it is confirmed or tagged."""
    line: str
    extent: Extent = "file"
    verdict: Literal["fresh", "changed", "alarm"] = "fresh"


def note_of(
    memory: "Memory", places: "Sequence[Placed]", disputes: "Sequence[Dispute]", path: str, agent: str | None
) -> Note:
    from postil_core.features.anchors.placement_index import covers_file
    from postil_core.model.dispute import disputed_remark
    from postil_core.model.excerpt import excerpt

    item = memory.in_file if memory.origin == "document" else None
    here = [place for place in places if not item and (place.path == path or covers_file(place, path))]
    first = sorted(() if item else places, key=lambda place: (place not in here, not place.is_alarm))[:3]
    disputed = disputed_remark(memory.content, disputes)
    facts = filter(
        None, [memory.name or "not reviewed yet", attribution(memory), *map(_place, first), disputed]
    )
    line = f"- {excerpt(memory.content, _MEMORY_CHARS)} [{'; '.join(facts)}"
    line = line.encode("utf-8", "replace")[:_LINE_BYTES].decode("utf-8", "ignore")
    note = Note(key_of(memory, disputed), f"{line}]\n", _extent(here, path), _verdict(here))
    if not item:
        return note
    is_loaded = item.kind == "instructions" or (agent in _OWN_RULES and _OWN_RULES[agent] in item.file)
    return note._replace(extent="new_file" if is_loaded else "folder")


def key_of(memory: "Memory", disputed: str = "") -> str:
    return short_digest(f"{memory.id} {memory.content} {disputed}")


def start_session(session: Session, event: Event) -> bool:
    """Whether to prime. Cursor runs Claude Code's start hook beside its own."""
    if event.session_id and event.source in ("clear", "compact"):
        session.forget()
    return event.agent != "cursor" or not event.session_id or session.mark_seen_once("start")


def after_read(session: Session, name: str, notes: Sequence[Note]) -> str:
    told, more = _hand_over(session, [n for n in notes if n.extent != "new_file"], lambda note: [note.key])
    return as_data(f"Memories on {name}:\n{_lines(told)}{more}") if told else ""


def after_edit(session: Session, touched: Sequence[tuple[Note, bool]]) -> str:
    """Each note comes with whether its file is new."""
    marks = {
        note: edit_marks(note, is_new_file=is_new)
        for note, is_new in touched
        if is_new or note.extent != "new_file"
    }
    told, more = _hand_over(session, sorted(marks, key=lambda n: n.verdict != "alarm"), marks.__getitem__)
    if not told:
        return ""
    advice = _KEEP_TRUE if any(note.verdict != "fresh" and note.extent != "folder" for note in told) else ""
    return as_data(f"Memories on the code that you just changed:\n{_lines(told)}{more}") + advice


def edit_marks(note: Note, *, is_new_file: bool) -> list[str]:
    """It is due unless the session has the first of these, and telling it leaves them all.

    So an edit repeats what a read told, once; and once more if a later edit makes the note suspect.
    """
    if note.extent == "folder" and not is_new_file:
        return [note.key]
    alarm = [f"alarm {note.key}"] if note.verdict == "alarm" and note.extent == "lines" else []
    return [*alarm, f"edit {note.key}", note.key]


def error_mark(key: str) -> str:
    return f"error {key}"


def after_failure(session: Session, notes: Sequence[Note]) -> str:
    told, _ = _hand_over(session, notes, lambda note: [error_mark(note.key)])
    return as_data(f"This error is known:\n{_lines(told)}") if told else ""


def _hand_over(
    session: Session, notes: Sequence[Note], marks_of: Callable[[Note], list[str]]
) -> tuple[list[Note], str]:
    """Those that are due and fit, and a word on the rest, which stay due."""
    told, room, left_out = [], _NOTES_BYTES, 0
    for note in notes:
        first, *others = marks_of(note)
        if (size := len(note.line.encode("utf-8", "replace"))) > room:
            left_out += not session.has_seen(first)
        elif session.mark_seen_once(first):
            told.append(note)
            room -= size
            for mark in others:
                session.mark_seen_once(mark)
    return told, f"{left_out} more left out; `postil at FILE` lists them.\n" if left_out else ""


def _lines(notes: Sequence[Note]) -> str:
    return "".join(note.line for note in notes)


def _place(place: "Placed") -> str:
    line = f", line {place.line}" if place.line else ""
    return f"{place.symbol or place.path}{line}: {place.location.explained}"


def _extent(here: "Sequence[Placed]", path: str) -> Extent:
    if any(place.is_whole and place.path == path for place in here):
        return "file"
    return "folder" if here and all(place.is_whole for place in here) else "lines"


def _verdict(here: "Sequence[Placed]") -> Literal["fresh", "changed", "alarm"]:
    if any(place.is_alarm for place in here):
        return "alarm"
    return "fresh" if all(place.state == "fresh" for place in here) else "changed"

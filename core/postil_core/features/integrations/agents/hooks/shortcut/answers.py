"""Answering a hook from what was prepared. Each function gives the ordinary answer, or None to leave it to that."""

from pathlib import Path
from typing import TYPE_CHECKING

from postil_core.base.home import Home
from postil_core.features.integrations.agents.hooks import telling
from postil_core.features.integrations.agents.hooks.events import Event, Failure, FileEdit, path_in, text_of
from postil_core.features.integrations.agents.hooks.sessions import Session
from postil_core.features.integrations.agents.hooks.shortcut.prepared import Prepared

if TYPE_CHECKING:
    from postil_core.features.integrations.agents.hooks.shortcut.file_index import FileIndex, Listed


def on_start(home: Home, event: Event) -> str | None:
    prepared = Prepared(home, event)
    if not (found := prepared.load("start")):
        return None
    if found["all_files"]:
        from postil_core.git.snapshot import Snapshot

        if found["all_files"] != [Snapshot(prepared.root).all_files()]:
            return None
    text: str = found["text"]
    return text if telling.start_session(Session(home, event.session_id, event.subagent_id), event) else ""


def on_tool(home: Home, event: Event) -> str | None:
    if not event.calls_for_notes:
        return ""
    prepared, session = Prepared(home, event), Session(home, event.session_id, event.subagent_id)
    if event.failure:
        return _after_failure(prepared, session, event.failure)
    if not (found := prepared.load("files")):
        return None
    from postil_core.features.integrations.agents.hooks.shortcut.file_index import FileIndex

    index = FileIndex(prepared.root, found)
    if event.read:
        return _after_read(index, session, event.read)
    return "" if all(_is_quiet(index, session, edit) for edit in event.edits) else None


def _after_read(index: "FileIndex", session: Session, file: Path) -> str | None:
    if (path := path_in(index.root, file)) is None or not file.is_file():
        return ""
    doubted = index.possibly_stale(path)
    if doubted is None or not all(session.has_seen(each.note.key) for each in doubted):
        return None
    return telling.after_read(session, file.name, [each.note for each in index.notes_on(path)])


def _is_quiet(index: "FileIndex", session: Session, edit: FileEdit) -> bool:
    """Whether the edit cannot have touched a note that is due. Saying how it did takes a parser."""
    if (path := path_in(index.root, edit.file)) is None:
        return True
    if (doubted := index.possibly_stale(path)) is None:
        return False
    if not (listed := [*index.notes_on(path), *(each for each in doubted if not each.is_here)]):
        return True
    if not (due := [each for each in listed if _may_be_due(each, session, edit)]):
        return True
    before, is_exact = edit.text_before()
    if before is None or not is_exact or not all(each.is_here and each.passages for each in due):
        return False
    from postil_core.features.integrations.agents.hooks.shortcut.file_index import find_passage, lines_of

    versions = lines_of(before), lines_of(text_of(edit.file))
    return all(
        find_passage(lines, passage) for each in due for passage in each.passages or () for lines in versions
    )


def _may_be_due(listed: "Listed", session: Session, edit: FileEdit) -> bool:
    at_worst = listed.note._replace(verdict="alarm")
    return not session.has_seen(telling.edit_marks(at_worst, is_new_file=edit.may_be_new)[0])


def _after_failure(prepared: Prepared, session: Session, failure: Failure) -> str | None:
    from postil_core.model.error_quotes import MOST_TOLD, Output, Quotes

    if (known := prepared.load("errors")) is None:
        return None
    if known:
        output = Output(failure.output, failure.command, str(prepared.root))
        keys = [key for key, quotes in known if output.has(Quotes(*quotes))]
        if not all(session.has_seen(telling.error_mark(key)) for key in keys[:MOST_TOLD]):
            return None
    return ""

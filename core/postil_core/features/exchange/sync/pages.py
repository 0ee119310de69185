"""Syncing MEMORY.md and the topic files."""

from collections.abc import Collection, Mapping
from pathlib import Path, PurePosixPath

from postil_core.base.errors import PostilError
from postil_core.base.files import unify_line_ends, write_atomically
from postil_core.base.secrets import find_secrets, redact
from postil_core.engine.memory_md.folder import MEMORY_MD, MemoryMdFile, is_copy, topic_files
from postil_core.engine.writing.store_edits import store_edits
from postil_core.features.exchange.sync import layout, outline
from postil_core.features.exchange.sync.intake import Intake
from postil_core.features.exchange.sync.join import id_from
from postil_core.features.exchange.sync.layout import Page
from postil_core.features.exchange.sync.lines import lines_of, merge_lines
from postil_core.formats.memory_md.document import SHORT_ID_CHARS
from postil_core.model.privacy import PrivateTexts, why_withheld
from postil_core.store import memories, revisions
from postil_core.store.db import Db

Pages = Mapping[Page, str]
HOLDS = {
    "secret": "seems to hold a secret",
    "local_only": "holds the text of a memory that is local only",
    "purged": "holds the bullet of a memory that was purged",
}


async def take_pages(intake: Intake, base: Pages, theirs: Pages) -> None:
    """Apply what the other side changed since the base. Run it once their memories are in."""
    context = intake.context
    aliases = await revisions.aliases(await context.store.reader())
    before, after = _as_here(base, aliases), _as_here(theirs, aliases)
    for page in sorted(before.keys() | after.keys()):
        old, new = before.get(page), after.get(page)
        if new != old and page.scope not in intake.ignored:
            async with context.store.writer() as db:
                if page.name != MEMORY_MD:
                    _take_topic(intake, page, old, new)
                elif new is not None:
                    await _take_outline(intake, db, page, old, new)


def pages_here(folder: Path, short_ids: Collection[str]) -> dict[str, str]:
    """By name. MEMORY.md has places for these memories only."""
    files = filter(Path.is_file, topic_files(folder))
    found = {file.relative_to(folder).as_posix(): _Text(file).text or "" for file in files}
    if (text := _Text(folder / MEMORY_MD).text) is not None:
        found[MEMORY_MD] = outline.with_only(outline.outline_of(text), short_ids)
    return found


def says_the_same(page: Page, ours: str, theirs: str | None) -> bool:
    """A place for a bullet that is not shown here is no difference, or two machines would fight over it."""
    if page.name != MEMORY_MD:
        return ours == theirs
    return ours == (
        outline.blank_outline(page.scope)
        if theirs is None
        else outline.with_only(theirs, outline.places(ours))
    )


def why_it_stays(page: Page, text: str, private: PrivateTexts) -> str | None:
    if not layout.is_portable(page.name):
        return "has a name that not every system allows"
    if page.name != MEMORY_MD and is_copy(page.name, text):
        # It has the text of every bullet, also of those that are local only.
        return "is a copy of MEMORY.md"
    if len(encoded(text)) > layout.FILE_BYTES:
        return "is too large"
    prose = outline.with_only(text, ()) if page.name == MEMORY_MD else text
    reason = why_withheld(f"{page.name}\n{prose}", "store", private=private)
    return reason and HOLDS[reason]


def encoded(text: str) -> bytes:
    try:
        return text.encode("utf-8", "surrogateescape")
    except UnicodeEncodeError:
        return text.encode("utf-8", "replace")


def beside(path: str, data: bytes) -> str:
    """Where the other side's version goes when it cannot be merged. The same version gets the same place."""
    name = PurePosixPath(path)
    return str(name.with_name(f"{name.stem[:100]}.theirs-{id_from(data.hex())[:8]}{name.suffix}"))


class _Text:
    """A file read with LF line ends, and written back in the encoding and the line ends that it had."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._file = MemoryMdFile(path.read_bytes() if path.exists() else b"")
        self.text = unify_line_ends(self._file.text) if path.exists() else None

    def replace(self, text: str) -> None:
        spelled = text.replace("\n", "\r\n") if "\r\n" in self._file.text else text
        if not write_atomically(self.path, self._file.encoded(spelled), expected=self._file.data):
            raise PostilError("store_busy", f"{self.path} was saved just now. Try again.")


def _as_here(pages: Pages, aliases: Mapping[str, str]) -> Pages:
    """The pages of projects that were joined run together."""
    found: dict[Page, str] = {}
    for page in sorted(pages):
        here = Page(aliases.get(page.scope, page.scope), page.name)
        found[here], _ = _merged("", found.get(here, ""), pages[page])
    return found


def _merged(base: str, ours: str, theirs: str) -> tuple[str, bool]:
    if ours in (base, theirs):
        return theirs, False
    lines, doubled = merge_lines(*map(lines_of, (base, ours, theirs)))
    return "".join(f"{line}\n" for line in lines), doubled


def _take_topic(intake: Intake, page: Page, base: str | None, theirs: str | None) -> None:
    """An edit beats a deletion."""
    file = _Text(intake.context.home.memory_dir(page.scope) / page.name)
    if theirs is None:
        if file.text != base:
            return
        file.path.unlink()
    else:
        text, doubled = (theirs, False) if file.text is None else _merged(base or "", file.text, theirs)
        if text == file.text:
            return
        file.replace(text)
        if doubled:
            intake.arrived.warnings.append(
                f"Both sides changed the same lines of {file.path}. It now has both."
            )
    _note(intake, file.path, theirs or "")


async def _take_outline(intake: Intake, db: Db, page: Page, base: str | None, theirs: str) -> None:
    await store_edits(intake.context, db, page.scope)
    file = _Text(db.home.memory_md_file(page.scope))
    pinned = {memory.id[:SHORT_ID_CHARS]: memory for memory in await memories.pinned(db, page.scope)}
    text = outline.rearranged(
        file.text or "", outline.blank_outline(page.scope) if base is None else base, theirs, pinned
    )
    if text is None:
        aside = Page(page.scope, beside(MEMORY_MD, encoded(theirs)))
        intake.arrived.warnings.append(
            f"The other side's prose does not fit into {file.path}. It is in {aside.name}."
        )
        _take_topic(intake, aside, None, outline.with_only(theirs, ()))
    elif text != file.text:
        file.replace(text)
        await store_edits(intake.context, db, page.scope)
        _note(intake, file.path, theirs)


def _note(intake: Intake, file: Path, arrived: str) -> None:
    intake.arrived.files.append(redact(file.relative_to(intake.context.home.root).as_posix()))
    if find_secrets(arrived):
        intake.arrived.warnings.append(
            f"{file} came with what seems a secret. Postil blanks it when reading; take it out."
        )

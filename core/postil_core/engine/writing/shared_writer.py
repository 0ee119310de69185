"""A write to shared notes. It passes the same pipeline as any other, and ends in a file of the work tree."""

import asyncio
import os
import re
from collections.abc import AsyncIterator, Mapping, Sequence
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, field
from hashlib import blake2b
from pathlib import Path

from postil_core.base import limits
from postil_core.base.errors import ConflictError, RefusedError
from postil_core.base.files import decode_for_editing, encode_like, write_atomically
from postil_core.base.secrets import find_secrets
from postil_core.engine.context import Context
from postil_core.engine.in_place.files import write_in_repository
from postil_core.engine.in_place.kinds import NOTES, id_in_place, is_note_name, note_file, note_name
from postil_core.engine.in_place.layer import Layer
from postil_core.engine.in_place.notes import SHARED_TYPES, read_as
from postil_core.engine.writing.writer import Writer
from postil_core.formats.shared_note import Value, parse_note
from postil_core.git.runner import Git
from postil_core.model.memory import Memory, new_id
from postil_core.model.write_result import WriteResult, WriteWarning, outcome
from postil_core.store import memories

_NAME_BYTES = 120
_NOT_ON_WINDOWS = re.compile(r"(?i)(con|prn|aux|nul|com\d|lpt\d)(\..*)?")
_OF_THE_STORE = {
    "pinned": "be pinned to your MEMORY.md",
    "local_only": "be local only",
    "confidence": "have a confidence",
    "importance": "have an importance",
}


@asynccontextmanager
async def writing_shared(context: Context) -> AsyncIterator["SharedWriter"]:
    """It takes no lock and makes no store: each file is replaced only if it is still as it was read."""
    context.store.require_writable()
    layer = (await context.in_place()).notes
    if not layer.root.is_dir():
        raise RefusedError("no_project", "This project has no checkout here. Run the command inside one.")
    if any((layer.root / folder).is_symlink() for folder in (".postil", NOTES)):
        raise RefusedError(
            "not_shareable", f"{NOTES} is a link, and Postil does not follow links. Make it a folder."
        )
    await layer.refresh("now")
    yield SharedWriter(context, await layer.opened(), layer=layer)


def file_name(name: str) -> str:
    """A name that is a file's on every system, and leads nowhere else."""
    plain = re.sub(r"[^\w.-]+", "-", name).encode()[:_NAME_BYTES].decode(errors="ignore").strip(".-")
    plain = re.sub(r"(?i)\.md$", "", plain)
    return (
        plain if plain and is_note_name(plain) and not _NOT_ON_WINDOWS.fullmatch(plain) else f"note-{plain}"
    )


@dataclass(kw_only=True)
class SharedWriter(Writer):
    layer: Layer
    _written: dict[str | None, Memory] = field(default_factory=dict)

    async def named(self, drafts: Sequence[Memory]) -> list[Memory]:
        """Two branches may well begin a note with the same words, and must not add the same file."""
        return [
            given if given.name else made.model_copy(update={"name": f"{made.name}-{new_id()[:4]}"})
            for given, made in zip(drafts, await super().named(drafts), strict=True)
        ]

    async def create(self, drafts: Sequence[Memory]) -> None:
        for draft in drafts:
            require_shareable(draft)
            path = note_file(file_name(draft.name))
            if path.casefold() in map(str.casefold, self.layer.listing.files):
                raise ConflictError("conflict", f"{path} exists already. Give the note another name.")
            # Backticks name code on hover by themselves, and are places only for a note that has no other.
            given = [anchor for anchor in draft.anchors if not anchor.linked] or draft.anchors
            values = _values(draft) | await self._places(draft.model_copy(update={"anchors": given}))
            await self.put(draft.id, path, parse_note("").edited(values, draft.content.strip()).encode(), b"")
            if await asyncio.to_thread(
                Git(self.layer.root).line, "ls-files", "-oi", "--exclude-standard", path
            ):
                message = f"git ignores {path}, so nobody else will get it. Take it out of .gitignore."
                self.warnings.append(WriteWarning(code="ignored_by_git", message=message))

    async def revise(self, before: Memory, after: Memory) -> Memory:
        require_shareable(after)
        for name, words in _OF_THE_STORE.items():
            if getattr(after, name) != getattr(before, name):
                message = f"A shared note cannot {words}. `postil unshare {before.name}` makes it your own."
                raise RefusedError("not_shareable", message)
        path, data = self._file_of(before)
        if after.retired:
            # Git has no copy of a note that was never committed.
            with suppress(OSError):
                write_atomically(removed_copy(self.layer, before.id), f"{path}\n".encode() + data)
            await self.remove(before)
            return after
        values = {key: value for key, value in _values(after).items() if value != _values(before)[key]}
        given = [anchor for anchor in after.anchors if not anchor.linked]
        # Without a mark its baseline is its last commit, which this edit must not move.
        if given != before.anchors or any(a.written and a.written.is_unseen for a in given):
            values |= await self._places(after.model_copy(update={"anchors": given}))
        return await self.edit(before, values, after.content.strip())

    async def edit(self, before: Memory, values: Mapping[str, Value], body: str | None = None) -> Memory:
        path, data = self._file_of(before)
        text = parse_note(decode_for_editing(data)).edited(values, body)
        return await self.put(before.id, path, encode_like(data, text), data)

    async def put(self, id_: str, path: str, data: bytes, expected: bytes) -> Memory:
        limits.enforce("note", len(data), limits.CONTENT_BYTES, "bytes")
        _, problems = read_as(path, data)
        if problems:
            raise RefusedError("not_shareable", f"It cannot be a shared note. {problems[0].message}")
        if not write_in_repository(self.layer.root, path, data, expected):
            raise _changed_meanwhile(path)
        await self.layer.refresh("now")
        new_id = id_in_place("shared", note_name(path))
        self._written[id_] = (await memories.by_ids(await self.layer.opened(), [new_id]))[new_id]
        return self._written[id_]

    async def remove(self, note: Memory) -> None:
        path, _ = self._file_of(note)
        (self.layer.root / path).unlink()
        await self.layer.refresh("now")

    def with_warnings(self, result: WriteResult) -> WriteResult:
        """A new note's id, name and rev are those of its file."""
        if written := self._written.get(result.id):
            result = outcome(result.status, written).model_copy(update={"warnings": result.warnings})
        return super().with_warnings(result)

    def _file_of(self, note: Memory) -> tuple[str, bytes]:
        if (path := note.file or "") in self.layer.listing.blobs:
            message = f"{path} is outside the sparse checkout. Run `git sparse-checkout add .postil`."
            raise RefusedError("not_shareable", message)
        data = (self.layer.root / path).read_bytes()
        if not any(found.is_same_text(note.rev) for found in read_as(path, data)[0]):
            raise _changed_meanwhile(path)
        return path, data

    async def _places(self, memory: Memory) -> dict[str, Value]:
        from postil_core.code.following.serialize_places import serialize_places

        offload, root = self.context.offload, self.layer.root
        places, marks = await offload.run(serialize_places, root, offload.buffers_in(root), memory.anchors)
        return {"at": places, "seen": " ".join(marks)}


def removed_copy(layer: Layer, id_: str) -> Path:
    """The path of a retired note, a line end, and its bytes."""
    # It is no cache, so it stays under the key that 0.2.0 gave a work tree.
    return (
        layer.folder.parents[1]
        / blake2b(os.fsencode(layer.root), digest_size=6).hexdigest()
        / "retired"
        / id_
    )


def _values(memory: Memory) -> dict[str, Value]:
    return {
        "tags": memory.tags,
        "type": None if memory.type == "project" else memory.type,
        "description": " ".join(memory.description.split()),
        "expires": memory.expires and memory.expires.replace(".000000Z", "Z"),
    }


def require_shareable(memory: Memory) -> None:
    """No flag gets past these."""
    if memory.holds_secret or find_secrets(f"{memory.name}\n{memory.content}"):
        raise RefusedError("secret_detected", "It holds a secret, so it is never shared.", field="content")
    if memory.local_only:
        raise RefusedError("not_shareable", "It is local only, so it is never shared.")
    if memory.type not in SHARED_TYPES:
        raise RefusedError("not_shareable", "A workflow stays in the store, with its runs and its scripts.")


def _changed_meanwhile(path: str) -> ConflictError:
    return ConflictError("conflict", f"{path} changed just now, so nothing was saved. Try again.")

"""The three-way merge of a MEMORY.md with the record. It is pure, and merging twice changes nothing more."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from postil_core.base.errors import PostilError, RefusedError
from postil_core.formats.memory_md.document import (
    ID_COMMENT,
    SHORT_ID_CHARS,
    Block,
    Bullet,
    Prose,
    bullet_text,
    id_comment,
)
from postil_core.formats.memory_md.record import UNSTAMPED, Record
from postil_core.model.admit import admit
from postil_core.model.memory import Memory, content_digest, default_confidence, new_id
from postil_core.model.policy import Policy
from postil_core.model.privacy import PrivateTexts

# Typing goes on in a line or two. When many go at once they were replaced, and are not compared with the new.
_MOST_BEING_TYPED = 8


@dataclass
class Merge:
    changes: list[Memory] = field(default_factory=list)
    """New snapshots, in the file's order. A new memory has no name yet."""
    parents: dict[str, str] = field(default_factory=dict)
    """The rev that each changed memory had."""
    shown: dict[int, Memory] = field(default_factory=dict)
    """The memory that the bullet on each line stands for. A bullet neither here nor refused is dropped."""
    refused: dict[int, PostilError] = field(default_factory=dict)
    appended: list[Memory] = field(default_factory=list)
    expired_to: str = ""
    """The latest expiry among the bullets that are left out for having expired."""
    is_cut_short: bool = False
    """The file ends in the middle of a bullet, as when its writer has not finished."""


def merge(blocks: Sequence[Block], record: Record) -> Merge:
    merger = _Merger(record)
    bullets = [block for block in blocks if isinstance(block, Bullet)]
    # A copied line carries its original's id: the one that still reads like the memory keeps it.
    by_likeness = sorted(bullets, key=lambda bullet: not merger.reads_as_stored(bullet))
    rest = sorted((each for each in by_likeness if not merger.place_by_id(each)), key=lambda each: each.line)
    rest = [bullet for bullet in rest if not merger.place_by_text(bullet)]
    rest = [bullet for bullet in rest if not merger.place_as_typed_before(bullet)]
    ends_anew = rest and rest[-1] is blocks[-1] and all(each.text != rest[-1].text for each in rest[:-1])
    if ends_anew and merger.place_as_cut_short(rest[-1]):
        rest.pop()
    merger.place_as_new(rest)
    prose = "".join(block.raw for block in blocks if isinstance(block, Prose))
    merger.settle_absent({bullet.short_id for bullet in bullets}, f"{prose}\n{record.topics}")
    expired = (m.expires for m in merger.own if m.is_in_memory_md and not m.is_active(record.now))
    merger.result.expired_to = max(filter(None, expired), default="")
    return merger.result


def typed_id(scope: str, generation: str, text: str) -> str:
    """A reader and the writer after it agree on this id, and an old buffer cannot type a bullet twice."""
    return hashlib.sha256(f"{scope}\0{generation}\0{text}".encode("utf-8", "replace")).hexdigest()[:24]


class _Merger:
    def __init__(self, record: Record) -> None:
        self.record = record
        self.result = Merge()
        self.placed: set[str] = set()
        self.said: set[str] = set()
        self.by_short_id = {memory.id[:SHORT_ID_CHARS]: memory for memory in record.current.values()}
        self.own = [memory for memory in record.current.values() if memory.scope == record.scope]
        # A bullet that was cut out can be pasted back without its comment.
        usable = [m for m in self.own if m.is_active(record.now) or (m.retired and record.last_typed_on(m))]
        self.by_digest: dict[str, list[Memory]] = {}
        for memory in sorted(usable, key=lambda m: (not record.is_listed(m), bool(m.retired), m.id)):
            self.by_digest.setdefault(content_digest(memory.content), []).append(memory)
        self.by_typed_text = {text: m for m in record.current.values() for text in record.texts_typed_here(m)}

    def reads_as_stored(self, bullet: Bullet) -> bool:
        memory = self.by_short_id.get(bullet.short_id or "")
        return memory is not None and bullet.text in (
            self.record.text_then(memory),
            bullet_text(memory.content),
        )

    def place_by_id(self, bullet: Bullet) -> bool:
        memory = self.by_short_id.get(bullet.short_id or "")
        return bullet.short_id in self.record.purged or self.place_on(bullet, memory)

    def place_by_text(self, bullet: Bullet) -> bool:
        digest = content_digest(bullet.text)
        twin = next((m for m in self.by_digest.get(digest, ()) if m.id not in self.placed), None)
        if digest in self.said and not (twin and self.record.is_listed(twin)):
            return self.refuse_repeat(bullet)
        if twin is None or twin.holds_secret:
            return False
        if self.is_old_news(bullet, twin):
            self.follow_record(bullet, twin)
        else:
            self.change(bullet, twin)
        return True

    def place_as_typed_before(self, bullet: Bullet) -> bool:
        """In a buffer that was not reloaded, a line never gets its id."""
        id_ = typed_id(self.record.scope, self.record.generation, bullet.text)
        is_purged = id_[:SHORT_ID_CHARS] in self.record.purged
        return is_purged or self.place_on(bullet, self.by_typed_text.get(bullet.text))

    def place_on(self, bullet: Bullet, memory: Memory | None) -> bool:
        """False where it changed on both sides. The typed text becomes a memory of its own, and neither is lost."""
        if memory is None or memory.id in self.placed:
            return False
        if self.is_old_news(bullet, memory):
            self.follow_record(bullet, memory)
        elif self.file_decides(memory):
            self.change(bullet, memory)
        return memory.id in self.placed

    def is_old_news(self, bullet: Bullet, memory: Memory) -> bool:
        """Whether the person left this bullet alone, or their edit is already stored."""
        record = self.record
        if bullet.text == record.as_bullet(memory):
            # What is left is an expired memory whose bullet was put back.
            return record.is_listed(memory) or record.was_in_buffer(memory) or not record.is_stamped
        return record.has_replaced(memory, bullet.text)

    def file_decides(self, memory: Memory) -> bool:
        record = self.record
        then, typed_on = record.text_then(memory), record.last_typed_on(memory)
        if memory.scope != record.scope:
            return False
        if not record.is_stamped:
            return record.is_listed(memory) or bool(typed_on)
        if then is None:
            return True
        if memory.is_in_memory_md and not memory.is_active(record.now):
            return False
        return (
            not record.changed_elsewhere(memory)
            or then == record.as_bullet(memory)
            or typed_on == record.generation
        )

    def place_as_cut_short(self, last: Bullet) -> bool:
        """The file stops within a line as it was written, where nobody would have cut it."""
        if last.raw.endswith(("\n", "\r")):
            return False
        # The cut may have fallen inside a character.
        stub = last.text.encode("utf-8", "ignore").decode()
        missing = {m.id: text for m in self.absent() if (text := self.record.text_then(m))}
        for id_, text in missing.items():
            line = text.partition("\n")[0]
            if f"{line}{id_comment(id_)}".startswith(stub) and (len(missing) > 1 or len(stub) > len(line)):
                self.follow_record(last, self.record.current[id_])
                self.result.is_cut_short = True
                break
        return self.result.is_cut_short

    def place_as_new(self, bullets: Sequence[Bullet]) -> None:
        begun = [memory for memory in self.absent() if self.is_being_typed(memory)]
        begun = begun if len(begun) <= _MOST_BEING_TYPED else []
        for bullet in bullets:
            if content_digest(bullet.text) in self.said:
                self.refuse_repeat(bullet)
            else:
                halves = (m for m in begun if m.id not in self.placed and self.goes_on(m, bullet.text))
                self.change(bullet, next(halves, None) or self.blank_for(bullet))

    def is_being_typed(self, memory: Memory) -> bool:
        """Auto-save stored it from this very buffer, perhaps before the line was finished."""
        record, typed_on = self.record, self.record.last_typed_on(memory)
        if not record.is_stamped:
            return typed_on.startswith(UNSTAMPED)
        return typed_on == record.generation and record.text_then(memory) is None

    def goes_on(self, memory: Memory, text: str) -> bool:
        """A slip may have been put right on the way. Without a stamp there is less to go by."""
        half = bullet_text(memory.content)
        needed = (min(len(half), len(text)) + 1) // 2 if self.record.is_stamped else len(half)
        return text.startswith(half[:needed])

    def blank_for(self, bullet: Bullet) -> Memory:
        record = self.record
        id_ = typed_id(record.scope, record.generation, bullet.text)
        if id_ in record.current:
            # Another line began with the same words.
            id_ = typed_id(record.scope, f"{record.generation} {record.position}", bullet.text)
        return Memory(
            id=id_,
            rev="",
            name="",
            content="",
            scope=record.scope,
            source="manual",
            confidence=default_confidence("manual"),
            created=record.now,
            updated=record.now,
            local_only=self.comes_from_local_only(bullet),
        )

    def comes_from_local_only(self, bullet: Bullet) -> bool:
        """A bullet that was copied, moved to another file, or reworded without its id keeps that mark."""
        original = self.by_short_id.get(bullet.short_id or "")
        return bool(original and original.local_only) or bool(self.taken_out.found_in(bullet.text))

    @cached_property
    def taken_out(self) -> PrivateTexts:
        return PrivateTexts((memory for memory in self.absent() if memory.local_only), ())

    def absent(self) -> list[Memory]:
        return [m for m in self.own if m.id not in self.placed and self.record.is_listed(m)]

    def settle_absent(self, ids_in_bullets: set[str | None], elsewhere: str) -> None:
        record, ids_elsewhere = self.record, set(ID_COMMENT.findall(elsewhere))
        words_elsewhere = f" {' '.join(elsewhere.split())} "
        for memory in self.absent():
            short_id = memory.id[:SHORT_ID_CHARS]
            was_taken_out = record.was_in_buffer(memory) and not self.result.is_cut_short
            if not was_taken_out or short_id in ids_in_bullets or record.changed_elsewhere(memory):
                self.result.appended.append(memory)
            elif short_id in ids_elsewhere or f" {' '.join(memory.content.split())} " in words_elsewhere:
                self.revise(memory, pinned=False)
            else:
                self.revise(memory, retired=record.now)
        for memory in self.own:
            was_cut = memory.retired and record.last_typed_on(memory) and memory.id not in self.placed
            if was_cut and memory.id[:SHORT_ID_CHARS] in ids_elsewhere:
                # Cut and saved first, pasted into a topic file afterwards.
                self.revise(memory, retired=None, pinned=False)

    def follow_record(self, bullet: Bullet, memory: Memory) -> None:
        self.placed.add(memory.id)
        if self.record.is_listed(memory):
            self.result.shown[bullet.line] = memory
            self.said.add(content_digest(memory.content))

    def change(self, bullet: Bullet, memory: Memory) -> None:
        """Make the memory what the bullet says: pinned, in use, and with its text."""
        expires = memory.expires if memory.expires and memory.expires > self.record.now else None
        fields: dict[str, Any] = {"pinned": True, "retired": None, "superseded_by": None, "expires": expires}
        if bullet_text(memory.content) != bullet.text:
            fields |= {"content": bullet.text, "protected": True}
        elif not self.record.was_in_buffer(memory):
            # Else it is only back where it was, perhaps after a file that was read half written.
            fields["protected"] = True
        try:
            changed = self.revise(memory, holds_secret=False, **fields)
        except RefusedError as error:
            self.result.refused[bullet.line] = error
            if memory.rev:
                self.follow_record(bullet, memory)
        else:
            self.follow_record(bullet, changed)

    def revise(self, memory: Memory, **fields: Any) -> Memory:
        changed = memory.model_copy(update={"rev": new_id(), "updated": self.record.now, **fields})
        if "content" in fields or memory.holds_secret:
            changed = admit(changed, Policy())
        self.result.changes.append(changed)
        if memory.rev:
            self.result.parents[memory.id] = memory.rev
        return changed

    def refuse_repeat(self, bullet: Bullet) -> bool:
        self.result.refused[bullet.line] = RefusedError(
            "duplicate_found", "Another bullet already says this."
        )
        return True

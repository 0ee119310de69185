"""A shared note as the base has it and as a change leaves it, and whether the change answers for its code."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from rapidfuzz.distance import OSA

from postil_core.base import clock
from postil_core.code.files.change import Change
from postil_core.code.files.trees import LiveTree
from postil_core.code.following.follow import Follower
from postil_core.code.following.written import place_of, spots_named
from postil_core.engine.in_place.kinds import is_note
from postil_core.git.authorship import Authorship, authorship
from postil_core.model.anchor import Anchor
from postil_core.model.finding import Finding, NoteAction, Remark, quoted_text
from postil_core.model.memory import Memory, content_digest

# In a shorter word, one letter often makes another word: `not`, `now`.
_SHORTEST_TYPO = 5


class Versions(NamedTuple):
    """The two are one for a memory of the store and for a document's item, which have no version in git."""

    old: Memory | None
    new: Memory | None
    by: str | None = None

    @property
    def note(self) -> Memory:
        found = self.new or self.old
        assert found
        return found


def versions_of(change: Change, before: LiveTree, notes: Sequence[Memory]) -> list[Versions]:
    """For these notes of now, and for those that the change removes. A renamed file is known by its text."""
    files = sorted(filter(is_note, change.paths))
    unmarked = [
        note.file or "" for note in notes if any(a.written and a.written.is_unseen for a in note.anchors)
    ]
    at_base, on_branch = {}, {}
    if change.base:
        asked = {*unmarked, *files} - {path for path in files if not change.paths[path]}
        at_base = authorship(change.root, asked, change.base) if asked else {}
        on_branch = authorship(change.root, files, f"{change.base}..HEAD") if files else {}
    olds = {path: old for path in files if (old := _read(before, path, at_base.get(path, Authorship())))}
    kept = {note.file for note in notes}
    gone = {content_digest(old.content): path for path, old in olds.items() if path not in kept}

    def former_file(note: Memory) -> str:
        alike = (
            path
            for path in gone.values()
            if path in olds and not _is_rewritten(olds[path].content, note.content)
        )
        return gone.get(content_digest(note.content)) or next(alike, "")

    pairs: list[tuple[Memory | None, Memory | None]] = []
    for note in notes:
        if (
            note.origin == "shared"
            and (path := note.file or "") in change.paths
            and not before.is_unfetched(path)
        ):
            pairs.append((olds.pop(path, None) or olds.pop(former_file(note), None), note))
        else:
            pairs.append((note, note))
    pairs += [(old, None) for old in olds.values()]

    def by(note: Memory | None) -> str | None:
        found = on_branch.get(note.file or "") if note else None
        return found.last_author if found and found.is_committed else None

    return [Versions(old and _at_base(old, change.base, at_base), new, by(new or old)) for old, new in pairs]


def baselines(
    versions: Versions, follower: Follower, base: str | None
) -> tuple[list[Anchor], NoteAction | None]:
    """What the code at each of the note's places is held against, and what the change does to the note.

    That is the code which the base's note stands for, unless the change confirms the note or rewrites it.
    """
    old, new = versions.old, versions.new
    if not old or not new:
        return [_own(anchor, base) for anchor in new.anchors] if new else [], "added" if new else "removed"
    if new.origin != "shared":
        return new.anchors, None
    is_rewritten, unmatched = _is_rewritten(old.content, new.content), list(old.anchors)
    anchors = []
    action: NoteAction | None = None
    for anchor in new.anchors:
        own = _own(anchor, base)
        if not (earlier := _same_place(anchor, unmatched, follower)):
            anchors.append(own)
            action = action or "reattached"
            continue
        unmatched.remove(earlier)
        # A mark for code that is nowhere answers nothing: the code has changed again since.
        is_marked_anew = _mark(anchor) not in ("", _mark(earlier)) and follower.grounded(own).shape
        if is_marked_anew and _is_other_code(own, earlier, follower):
            anchors.append(own)
            action = "confirmed"
        else:
            anchors.append(own if is_rewritten and not _mark(anchor) else earlier)
    if content_digest(old.content) != content_digest(new.content):
        return anchors, "reworded"
    return anchors, action or ("reattached" if unmatched else None)


def note_finding(versions: Versions, action: NoteAction, otherwise: Sequence[Finding]) -> Finding:
    """`otherwise` are the findings that the change would have had with the base's note."""
    note, old = versions.note, versions.old
    line = note.in_file.line if note.in_file and versions.new and action in ("added", "reworded") else 1
    return Finding.of(
        note,
        Remark(why="note", level="notice", path=note.file or "", line=line, reason=f"the note was {action}"),
        action=action,
        old_content=old and quoted_text(old),
        by=versions.by,
        otherwise=[Remark(**each.model_dump(include=set(Remark.model_fields))) for each in otherwise],
    )


def _read(before: LiveTree, path: str, git: Authorship) -> Memory | None:
    from postil_core.engine.in_place.notes import read_as

    found = read_as(path, file.data, git)[0] if (file := before.file(path)) else []
    return next((note for note in found if note.is_active(clock.stamp())), None)


def _at_base(note: Memory, base: str | None, commits: dict[str, Authorship]) -> Memory:
    """One with no mark is about the code at its last commit before the branch, or else at the base."""
    if not base or note.origin != "shared":
        return note
    commit = commits.get(note.file or "", Authorship()).commit or base
    anchors = [
        anchor.with_written(
            base=base, **{"commit": commit, "is_committed": True} if note.file in commits else {}
        )
        for anchor in note.anchors
    ]
    return note.model_copy(update={"anchors": anchors})


def _own(anchor: Anchor, base: str | None) -> Anchor:
    """Where history does not reach its commit, one with no mark is about the code as the branch has it."""
    written = anchor.written
    return anchor.with_written(
        base=base, is_committed=bool(written and written.commit and written.is_committed)
    )


def _same_place(anchor: Anchor, earlier: Sequence[Anchor], follower: Follower) -> Anchor | None:
    """The one that is written alike, or whose code has moved to where this one points."""
    if same := next((each for each in earlier if place_of(each) == place_of(anchor)), None):
        return same
    named = {(spot.file.path, spot.span) for spot in spots_named(follower.tree, place_of(anchor))}
    followed = ((each, follower.follow(each).spot) for each in earlier)
    return next((each for each, spot in followed if spot and (spot.file.path, spot.span) in named), None)


def _is_other_code(anchor: Anchor, earlier: Anchor, follower: Follower) -> bool:
    """Postil's first edit of a note adds a mark, for the code that the note was about all along."""
    now, then = follower.grounded(anchor).shape, follower.grounded(earlier).shape
    return not now or not then or now.digest != then.digest


def _mark(anchor: Anchor) -> str:
    return anchor.written.own_mark if anchor.written else ""


def _is_rewritten(old: str, new: str) -> bool:
    """Whether more has changed than spacing, punctuation, letter case and typos."""

    def is_same(one: str, other: str) -> bool:
        is_long = max(len(one), len(other)) >= _SHORTEST_TYPO
        is_slip = sorted(one) == sorted(other) or is_long
        return one == other or ((one + other).isalpha() and is_slip and OSA.distance(one, other) == 1)

    before, after = (re.findall(r"\w+", text.casefold()) for text in (old, new))
    return len(before) != len(after) or not all(map(is_same, before, after))

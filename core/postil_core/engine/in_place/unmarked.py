"""Which code a shared note with no `seen` is about: that of the commit which wrote it, or last answered for it.

A commit that renames its file, mends a typo or changes its tags is passed over, as is such an edit on disk.
"""

from collections import defaultdict
from collections.abc import Generator, Iterable, Mapping, Sequence
from contextlib import closing, suppress
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

from postil_core.base.errors import PostilError
from postil_core.code.files.change import Change
from postil_core.code.files.trees import LiveTree
from postil_core.code.following.resolve import AnchorResolver
from postil_core.code.suspicion.rewording import claims_kept, is_rewritten
from postil_core.engine.answering import answers
from postil_core.engine.in_place.kinds import NOTES, is_note
from postil_core.engine.in_place.notes import read_as
from postil_core.git.authorship import commits_in, shallow_edges, uncommitted_in
from postil_core.git.runner import Git
from postil_core.model.anchor import Anchor, Written
from postil_core.model.memory import Memory, content_digest
from postil_core.model.origin import TEXT_REV_CHARS

_MOST_COMPARED = 20


class _Edit(NamedTuple):
    commit: str | None
    """None for the one that is not committed."""
    old: Memory | None
    """None if the note begins here, or nothing of it was kept."""
    new: Memory


class Dated(NamedTuple):
    note: Memory
    rests_on_code: bool
    """Whether an edit on disk had to be judged, so that the answer may change with the code."""


def dated(root: Path, notes: Sequence[Memory], head: str | None = None) -> list[Dated]:
    """The notes, with the commit of each place. They are those on disk, or else those of the commit `head`."""
    with LiveTree(root) as tree:
        edits, edges = _edits_of(tree.git, notes, head), set(shallow_edges(root))
        return [_dated(tree, note, edits[number], edges) for number, note in enumerate(notes)]


def former_version(note: Memory, removed: "Removed") -> Memory | None:
    """Of the notes whose files went as this one's came, the one that it was."""
    if same := removed.by_text.get(content_digest(note.content)):
        return same
    keys = [_file_name(note), *(anchor.path for anchor in note.anchors), ""]
    near = {old.id: old for key in keys for old in removed.by_key.get(key, [])[:_MOST_COMPARED]}
    shared = [(len("".join(claims_kept(old.content, note.content))), old) for old in near.values()]
    size, best = max(shared, key=lambda pair: pair[0], default=(0, None))
    return best if size else None


class Removed:
    """Indexed, since one commit may move a folder of thousands."""

    def __init__(self, notes: Iterable[Memory]) -> None:
        self.by_text: dict[str, Memory] = {}
        self.by_key: dict[str, list[Memory]] = defaultdict(list)
        for note in notes:
            self.by_text[content_digest(note.content)] = note
            for key in {_file_name(note), *(anchor.path for anchor in note.anchors), ""}:
                self.by_key[key].append(note)


def _file_name(note: Memory) -> str:
    return note.name.rpartition("/")[2]


def _edits_of(git: Git, notes: Sequence[Memory], head: str | None) -> list[list[_Edit]]:
    """Each note's, newest first, as far back as anything of it was kept."""
    found: list[list[_Edit]] = [[] for _ in notes]
    pending = {note.file or "": [(number, note)] for number, note in enumerate(notes)}
    with closing(_steps(git.root, head)) as steps:
        for commit, statuses in steps:
            parent = f"{commit}^" if commit else "HEAD"
            followed = {path: pending.pop(path) for path in statuses if path in pending}
            gone = [path for path, status in statuses.items() if status == "D" and is_note(path)]
            removed = Removed(filter(None, (_read(git, parent, path) for path in gone if followed)))
            for path, waiting in followed.items():
                for number, later in waiting:
                    # After a merge, the version that follows in the log may be another branch's.
                    new = (commit and found[number] and _read(git, commit, path)) or later
                    old = _before(git, parent, path, statuses[path], new, removed)
                    found[number].append(_Edit(commit, old, new))
                    if old:
                        pending.setdefault(old.file or "", []).append((number, old))
            if not pending:
                break
    return found


def _steps(root: Path, head: str | None) -> Generator[tuple[str | None, Mapping[str, str]]]:
    if not head:
        yield None, uncommitted_in(root, NOTES)
    yield from commits_in(root, NOTES, head or "HEAD")


def _before(git: Git, parent: str, path: str, status: str, new: Memory, removed: Removed) -> Memory | None:
    if status == "A":
        old = former_version(new, removed)
    elif (data := git.read(parent, path)) is None:
        return new  # A partial clone lacks it, and what cannot be seen answers nothing.
    else:
        # One that could not be read was mended here, and only its history can say what it was about.
        old = next(iter(read_as(path, data)[0]), new)
    if not old:
        return None
    return (
        old if not is_rewritten(old.content, new.content) or claims_kept(old.content, new.content) else None
    )


def _read(git: Git, commit: str, path: str) -> Memory | None:
    data = git.read(commit, path)
    return next(iter(read_as(path, data)[0]), None) if data else None


def _dated(tree: LiveTree, note: Memory, edits: Sequence[_Edit], edges: set[str]) -> Dated:
    if not edits:
        return Dated(note, False)
    anchors = [_dated_anchor(tree, anchor, edits, edges) for anchor in note.anchors]
    commit, old, new = edits[0]
    rests_on_code = bool(not commit and old and is_rewritten(old.content, new.content))
    if anchors != note.anchors:
        basis = note.rev + "".join(anchor.model_dump_json(include={"written"}) for anchor in anchors)
        rev = note.rev[:TEXT_REV_CHARS] + sha256(basis.encode()).hexdigest()[:TEXT_REV_CHARS]
        note = note.model_copy(update={"anchors": anchors, "rev": rev})
    return Dated(note, rests_on_code)


def _dated_anchor(tree: LiveTree, anchor: Anchor, edits: Sequence[_Edit], edges: set[str]) -> Anchor:
    """From the edit that gave the note this place, each later one moves it on if it answers."""
    if not (anchor.written and anchor.written.is_unseen):
        return anchor
    had = next((n for n, edit in enumerate(edits) if _begins_anew(edit, anchor)), len(edits) - 1)

    def at(commit: str | None) -> Anchor:
        if not commit:
            return anchor.with_written(is_committed=False)
        return anchor.with_written(commit=None if commit in edges else commit, is_committed=True)

    held = at(edits[had].commit)
    for edit in reversed(edits[:had]):
        if _is_answer(tree, held, edit):
            held = at(edit.commit)
    return held


def _place_in(note: Memory | None, anchor: Anchor) -> Written | None:
    """As that version of the note has it. People write `total` for `Cart.total`."""

    def is_alike(other: Anchor) -> bool:
        short, long = sorted((f".{anchor.symbol}", f".{other.symbol}"), key=len)
        overloads = {each.written.spelling for each in (anchor, other) if each.written} - {""}
        lines = (anchor.line, anchor.last_line) == (other.line, other.last_line)
        return anchor.path == other.path and lines and long.endswith(short) and len(overloads) < 2

    return next((other.written for other in note.anchors if is_alike(other)), None) if note else None


def _begins_anew(edit: _Edit, anchor: Anchor) -> bool:
    """Whether it gave the note this place, or a mark for it which has been taken out since."""
    old, new = _place_in(edit.old, anchor), _place_in(edit.new, anchor)
    return not old or bool(new and new.own_mark not in ("", old.own_mark))


def _is_answer(tree: LiveTree, held: Anchor, edit: _Edit) -> bool:
    commit, old, new = edit
    if not old or not is_rewritten(old.content, new.content):
        return False
    if not commit:
        return answers(AnchorResolver(tree), held, [held], old.content, new.content)
    then = held.written and held.written.commit and tree.committed(held.written.commit, held.path)
    if then and (now := tree.committed(commit, held.path)) and then.data == now.data:
        return True
    with suppress(PostilError), Change.since(tree.root, commit, {}).trees() as (at_commit, _):
        return answers(AnchorResolver(at_commit), held, [held], old.content, new.content)
    return False

"""The one way in which Postil writes into a repository. What it reports as done is on the disk."""

import os
import re
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from postil_core.base.files import is_as_expected, move_over, scratch_beside, sync_folders
from postil_core.engine.in_place.kinds import is_note
from postil_core.git.worktree import find_work_tree

_NOTE_SCRATCH = "postil-note.md"
_SCRATCH_NAME = re.compile(r"(?i)\..+\.md\.[0-9a-f]{8}\.tmp")


def write_in_repository(root: Path, path: str, data: bytes, expected: bytes) -> bool:
    """With the user's usual permissions, and through no link. False if the file is no longer as expected."""
    if not _is_direct(root, path):
        return False
    target = root / path
    target.parent.mkdir(parents=True, exist_ok=True)
    is_moved = None
    if git_dir := find_work_tree(root).git_dir:
        # Git's own folder may be read-only, as in an agent's sandbox, or on another disk.
        name = _NOTE_SCRATCH if is_note(path) else "postil-document"
        with suppress(OSError), scratch_beside(git_dir / name) as scratch:
            is_moved = _write_by_way_of(scratch, target, data, expected)
    if is_moved is None:
        with _scratch_hidden_from_git(target) as scratch:
            is_moved = _write_by_way_of(scratch, target, data, expected)
    sync_folders(target.parent, root)
    return is_moved


def remove_in_repository(root: Path, path: str, expected: bytes) -> bool:
    if not (_is_direct(root, path) and is_as_expected(root / path, expected)):
        return False
    (root / path).unlink()
    sync_folders((root / path).parent)
    return True


def rename_in_repository(root: Path, path: str, new_path: str) -> bool:
    """False if there is a file of that name."""
    if not (_is_direct(root, new_path) and move_over(root / path, root / new_path, b"")):
        return False
    sync_folders((root / path).parent, root)
    return True


def remove_note_scratch(root: Path, folders: Iterable[str]) -> None:
    """What killed writers of notes left. The caller holds their lock."""
    git_dir = find_work_tree(root).git_dir
    for folder in filter(None, [git_dir, *(root / each for each in folders if _is_direct(root, each))]):
        with suppress(OSError):
            for name in filter(_SCRATCH_NAME.fullmatch, os.listdir(folder)):  # noqa: PTH208 - a Path for each note is slow
                left = folder / name
                shutil.rmtree(left) if left.is_dir() else left.unlink()


def _is_direct(root: Path, path: str) -> bool:
    return (root / path).resolve() == root.resolve() / path


def _write_by_way_of(scratch: Path, target: Path, data: bytes, expected: bytes) -> bool:
    with scratch.open("wb") as file:
        file.write(data)
        if target.exists():
            shutil.copymode(target, scratch)
        file.flush()
        os.fsync(file.fileno())
    return move_over(scratch, target, expected)


@contextmanager
def _scratch_hidden_from_git(target: Path) -> Iterator[Path]:
    """Git adds nothing from a folder called `.git`, so a kill leaves nothing to commit."""
    with scratch_beside(target) as folder:
        try:
            (folder / ".git").mkdir(parents=True)
            yield folder / ".git" / "new"
        finally:
            shutil.rmtree(folder, ignore_errors=True)

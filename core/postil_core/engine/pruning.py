"""Removing from `runtime/` what was derived for work trees that are gone.

A work tree's caches are the folders `runtime/<project>/<kind>/<its key>`, and `runtime/work-trees/<its key>` holds
its path.
"""

import asyncio
import os
import shutil
import time
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path

from postil_core.base.files import stat_of, write_atomically
from postil_core.base.home import Home
from postil_core.engine.hooks import Hooks
from postil_core.engine.projects.identify import Project
from postil_core.git.worktree import tree_key
from postil_core.store.store import Store

_LOOK_EVERY_S = 60
_SWEEP_EVERY_S = 86_400
# A process makes a cache first, and records its work tree afterwards.
_UNRECORDED_S = 3600
_KINDS = ("anchors", "in-place", "repo-index")
_KEY = "[0-9a-f]" * 12


class Pruner:
    """A process has one for each store."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._due: dict[Path, float] = {}

    async def prune_if_due(self, project: Project, hooks: Hooks) -> None:
        home = self._store.home
        if time.monotonic() < self._due.get(project.root, 0) or self._store.read_only:
            return
        if not _records(home).parent.is_dir():
            return
        self._due[project.root] = time.monotonic() + _LOOK_EVERY_S
        with suppress(OSError):
            is_sweep_due, gone = _record(home, project), _gone(home)
            if gone:
                for prune in hooks("prune"):
                    await prune(home, set(gone.values()))
            if gone or is_sweep_due:
                await asyncio.to_thread(_sweep, home, project, gone)


def _records(home: Home) -> Path:
    return home.runtime("work-trees")


def _record(home: Home, project: Project) -> bool:
    """True the first time, and then once a day."""
    found = stat_of(file := _records(home) / tree_key(project.root))
    if (found and abs(time.time() - found.st_mtime) < _SWEEP_EVERY_S) or not project.root.is_dir():
        return False
    return write_atomically(file, os.fsencode(project.root), durable=False)


def _gone(home: Home) -> dict[str, Path]:
    roots = {file.name: Path(os.fsdecode(file.read_bytes())) for file in _records(home).glob(_KEY)}
    return {key: root for key, root in roots.items() if not os.path.isdir(root)}  # noqa: PTH112 - it never raises


def _sweep(home: Home, project: Project, gone: Collection[str]) -> None:
    recorded, own_key = {file.name for file in _records(home).iterdir()}, tree_key(project.root)
    for folder in [each for kind in _KINDS for each in home.root.glob(f"runtime/*/{kind}/{_KEY}")]:
        with suppress(OSError):
            if (
                folder.name in gone
                or (folder.name == own_key and folder.parents[1].name != project.id)
                or (folder.name not in recorded and folder.stat().st_mtime < time.time() - _UNRECORDED_S)
            ):
                _remove_cache(folder)
    # Last, so that the next process finishes what a killed one began.
    for key in gone:
        (_records(home) / key).unlink(missing_ok=True)


def _remove_cache(folder: Path) -> None:
    for entry in folder.iterdir():
        if entry.is_file():
            entry.unlink()
        elif entry.name != "retired" or not any(entry.iterdir()):  # 0.2.0 kept users' text there.
            shutil.rmtree(entry)
    for emptied in (folder, *folder.parents[:2]):
        emptied.rmdir()

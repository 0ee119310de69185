"""A work tree's window and its watcher, as files under the store's runtime/ that any process may use."""

import logging
from collections.abc import AsyncIterator, Callable, Collection
from contextlib import AbstractAsyncContextManager, asynccontextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from pydantic import ValidationError

from postil_core.base.errors import PostilError, RefusedError
from postil_core.base.files import write_atomically
from postil_core.base.home import Home
from postil_core.base.json_models import Model
from postil_core.base.locks import locked
from postil_core.engine.context import Context
from postil_core.engine.projects.identify import Project
from postil_core.engine.writing.writer import writing
from postil_core.features.capture.watch.window import Mode, Window
from postil_core.git.worktree import tree_key

log = logging.getLogger(__name__)

Kept = TypeVar("Kept", bound=Model)


class Presence(Model):
    """What a running watcher says of itself."""

    pid: int
    mode: Mode | None
    """None where it follows the config."""
    polling: bool = False


@dataclass(frozen=True)
class WatchState:
    home: Home
    project: Project

    @property
    def window_file(self) -> Path:
        return self.home.runtime(self.project.id) / f"window-{tree_key(self.project.root)}.json"

    def load(self) -> Window:
        return _read(self.window_file, Window) or Window(project=self.project.id, root=str(self.project.root))

    def save(self, window: Window) -> None:
        write_atomically(self.window_file, window.model_dump_json().encode())

    def window_lock(self) -> AbstractAsyncContextManager[None]:
        return locked(self.home, self.window_file.stem)


async def state_of(context: Context) -> WatchState:
    project = await context.project()
    if project.tree.git_dir is None:
        raise RefusedError(
            "not_a_repository",
            f"{project.root} is not in a git repository, and the watcher learns from git what changed. "
            "Run `git init` there.",
        )
    return WatchState(context.home, project)


async def writable_state(context: Context) -> WatchState:
    """The project is recorded first, so that its id, and with it the window, outlasts a new remote."""
    context.store.require_writable()
    state = await state_of(context)
    if state.project.news:
        async with writing(context):
            pass
    return state


@asynccontextmanager
async def watching(home: Home, root: Path) -> AsyncIterator[None]:
    """Be the one watcher of a work tree, or raise `store_busy`. The system frees the place when its holder dies."""
    async with locked(home, f"watcher-{tree_key(root)}", 0):
        try:
            yield
        finally:
            _presence_file(home, root).unlink(missing_ok=True)


def announce(home: Home, root: Path, presence: Presence) -> None:
    write_atomically(_presence_file(home, root), presence.model_dump_json().encode(), durable=False)


async def running_watcher(home: Home, root: Path) -> Presence | None:
    """A killed watcher leaves its file behind, so it is the lock that tells."""
    if presence := _read(_presence_file(home, root), Presence):
        try:
            async with locked(home, f"watcher-{tree_key(root)}", 0):
                return None
        except (PostilError, OSError):
            return presence
    return None


async def forget_notes(home: Home, is_unwanted: Callable[[str], bool]) -> None:
    """In the windows of every project and work tree."""
    for file in home.runtime("").glob("*/window-*.json"):
        async with locked(home, file.stem):
            if (window := _read(file, Window)) and any(is_unwanted(note.text) for note in window.notes):
                window.notes = [note for note in window.notes if not is_unwanted(note.text)]
                write_atomically(file, window.model_dump_json().encode())


async def prune(home: Home, gone: Collection[Path]) -> None:
    """A window in which a note still waits is no cache, and stays."""
    for root in gone:
        files = [_presence_file(home, root), home.lock_file(f"watcher-{tree_key(root)}")]
        for file in home.runtime("").glob(f"*/window-{tree_key(root)}.json"):
            if not ((window := _read(file, Window)) and window.notes):
                files += [file, home.lock_file(file.stem)]
        for file in files:
            file.unlink(missing_ok=True)


def _presence_file(home: Home, root: Path) -> Path:
    return home.lock_file(f"watcher-{tree_key(root)}").with_suffix(".json")


def _read(file: Path, kind: type[Kept]) -> Kept | None:
    try:
        return kind.model_validate_json(file.read_bytes())
    except (FileNotFoundError, NotADirectoryError):
        return None
    except ValidationError:
        log.warning("%s is damaged, so the watcher starts afresh.", file)
        return None

"""What every front door is started with, and how that becomes a store and a context."""

import gc
import os
import pkgutil
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from postil_core.base.workers import Offload
    from postil_core.engine.context import Context
    from postil_core.store.store import Store

# Lower than a command's: a server lives long enough for its garbage to count.
_OBJECTS_BETWEEN_COLLECTIONS = 10_000


@dataclass
class Launch:
    """The flags that any command takes."""

    home: str | None = None
    project: str | None = None
    json: bool = False
    read_only: bool = False
    user_confirmed: bool = False

    def open_store(self, offload: "Offload | None" = None) -> "Store":
        """Touches nothing until it is used. Close it, or its threads keep the process alive."""
        from postil_core.base.config_files import find_home
        from postil_core.store.store import Store

        return Store(find_home(self.home).home, read_only=self.read_only, offload=offload)

    def context(self, store: "Store", folder: Path | None, **options: Any) -> "Context":
        """`--project` is a folder, or a project's id or name, and counts instead of `folder`."""
        from postil_core.api.table import hooks
        from postil_core.engine.context import Context

        if self.project and (given := Path(self.project).expanduser()).is_dir():
            return Context(store, hooks, given.absolute(), **options)
        return Context(store, hooks, folder, project_name=self.project, **options)


def run_server(target: str, launch: Launch) -> None:
    """`target` is a `module:function`, named as text because the front doors do not import each other."""
    with without_pydantic_plugins():
        # Nearly all that the imports make lasts, so no collection looks through it, now or later.
        gc.disable()
        serve = pkgutil.resolve_name(target)
        gc.freeze()
        gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
        gc.enable()
        serve(launch)


@contextmanager
def without_pydantic_plugins() -> Iterator[None]:
    """Looking for them reads every installed package's metadata, and one that is found would see each memory."""
    name = "PYDANTIC_DISABLE_PLUGINS"
    was_set = name in os.environ
    os.environ.setdefault(name, "1")
    try:
        yield
    finally:
        # The user's editor may be started next, and gets the environment as it was.
        if not was_set:
            os.environ.pop(name, None)

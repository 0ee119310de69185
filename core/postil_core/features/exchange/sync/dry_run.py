"""A throw-away copy of a store. A dry run is the real run on one, so that the two cannot differ."""

import shutil
import tempfile
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from dataclasses import replace
from pathlib import Path

from postil_core.base.home import Home
from postil_core.engine.context import Context
from postil_core.features.workflows.artifacts.manifest import FOLDER, MANIFEST
from postil_core.store.db import Db
from postil_core.store.store import Store


@asynccontextmanager
async def throwaway_copy(context: Context) -> AsyncIterator[Context]:
    with tempfile.TemporaryDirectory(prefix="postil-", ignore_cleanup_errors=True) as folder:
        home = Home(Path(folder).resolve())
        _copy_files(context.home, home)
        reader = await context.store.reader()
        if context.store.exists():
            await _copy_record(reader, home)
        store = Store(home)
        try:
            yield replace(context, store=store)
        finally:
            await store.aclose()


def _copy_files(original: Home, home: Home) -> None:
    """Links are followed, so that no write to the copy can reach through one."""
    for name in ("memories", FOLDER):
        if (original.root / name).exists():
            shutil.copytree(original.root / name, home.root / name, copy_function=_copy_if_there)
    with suppress(shutil.Error, FileNotFoundError):  # The index mends itself.
        shutil.copytree(original.index, home.index, copy_function=_copy_if_there)
    for name in (MANIFEST, original.config.name):
        _copy_if_there(original.root / name, home.root / name)
    for path in home.root.rglob("*/"):
        path.chmod(0o700)


async def _copy_record(reader: Db, home: Home) -> None:
    copy = await Db.open(home, home.database, "mode=rwc")
    try:
        await reader.copy_into(copy)
    finally:
        await copy.close()


def _copy_if_there(source: str | Path, target: str | Path) -> None:
    """A scratch file may vanish meanwhile. One that cannot be read must not pass for deleted."""
    with suppress(FileNotFoundError):
        shutil.copyfile(source, target)

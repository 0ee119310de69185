"""Locks between processes. The system frees one when its holder dies."""

import asyncio
import os
import sys
import time
from collections.abc import AsyncIterator
from concurrent.futures import Future
from contextlib import asynccontextmanager
from pathlib import Path
from threading import Thread
from typing import TYPE_CHECKING

from postil_core.base.errors import PostilError
from postil_core.base.files import make_private_dir
from postil_core.base.home import Home

if TYPE_CHECKING:
    from filelock import BaseFileLock

WAIT_S = 120.0
_POLL_S = 0.004
_idle: dict[Path, list["BaseFileLock"]] = {}


@asynccontextmanager
async def locked(home: Home, name: str, wait_s: float = WAIT_S) -> AsyncIterator[None]:
    from filelock import FileLock, Timeout

    file = home.lock_file(name)
    make_private_dir(file.parent)
    # Making one costs more than taking it. Each holder needs its own, since one that is held can be taken again.
    idle = _idle.setdefault(file, [])
    try:
        lock = idle.pop()
    except IndexError:
        lock = FileLock(file, mode=0o600, thread_local=False)
    deadline = time.monotonic() + wait_s
    while not lock.is_locked:
        try:
            lock.acquire(blocking=False)
        except Timeout:
            if time.monotonic() >= deadline:
                raise _busy(file) from None
            await asyncio.sleep(_POLL_S)
    try:
        yield
    finally:
        lock.release()
        idle.append(lock)


@asynccontextmanager
async def locked_folder(folder: Path) -> AsyncIterator[None]:
    """It holds between stores too, and puts no file in the folder."""
    if sys.platform == "win32":
        from hashlib import sha256
        from tempfile import gettempdir

        # Windows locks only files.
        name = sha256(os.fsencode(os.path.normcase(folder))).hexdigest()[:12]
        async with locked(Home(Path(gettempdir(), "postil")), name):
            yield
        return
    import fcntl

    def take(duplicate: int) -> None:
        """It waits in the system, since polling would slow the holder. The lock ends with the last descriptor."""
        try:
            fcntl.flock(duplicate, fcntl.LOCK_EX)
            taken.set_result(None)
        except OSError as error:
            taken.set_exception(error)
        finally:
            os.close(duplicate)

    descriptor, taken = os.open(folder, os.O_RDONLY), Future[None]()
    try:
        taken.set_running_or_notify_cancel()
        Thread(target=take, args=[os.dup(descriptor)], daemon=True).start()
        try:
            await asyncio.wait_for(asyncio.wrap_future(taken), WAIT_S)
        except TimeoutError:
            raise _busy(folder) from None
        yield
    finally:
        os.close(descriptor)


def _busy(path: Path) -> PostilError:
    message = f"Another Postil process is holding {path}. Try again when it has finished."
    return PostilError("store_busy", message)


async def let_others_write() -> None:
    """Between the batches of a long job: waiters poll, and would otherwise never find the lock free."""
    await asyncio.sleep(2 * _POLL_S)

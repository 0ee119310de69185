"""Hosting the watcher while the config enables it: a worker for each work tree, so that hover never waits."""

import asyncio
import logging
import time
from pathlib import Path

from postil_core.base.errors import PostilError
from postil_core.base.workers import run_in_worker
from postil_core.git.worktree import find_work_tree
from postil_server.launch import Launch
from postil_server.lsp.server import Sidecar
from postil_server.lsp.worker_jobs import watcher

log = logging.getLogger(__name__)

_CHECK_S = 1.0
# A watcher that ends by itself has a fault, which starting it again at once would not cure.
_RESTART_S = 30.0


def register(server: Sidecar) -> None:
    if not server.launch.read_only:
        server.on("started")(_Host(server).run)


class _Host:
    def __init__(self, server: Sidecar) -> None:
        self._server = server
        self._watchers: dict[Path, asyncio.Task[None]] = {}
        self._not_before: dict[Path, float] = {}

    async def run(self) -> None:
        while True:
            await asyncio.sleep(_CHECK_S)
            try:
                await self._follow_config()
            except (PostilError, OSError) as error:
                log.debug("The watcher is left as it is: %s", error)

    async def _follow_config(self) -> None:
        wanted = self._roots() if self._server.context().settings.watch.enabled else set()
        for root, task in list(self._watchers.items()):
            if root not in wanted or task.done():
                task.cancel()
                await asyncio.wait([self._watchers.pop(root)])
                if root not in wanted:
                    del self._not_before[root]
        for root in wanted - self._watchers.keys():
            await self._start_unless_watched(root)

    def _roots(self) -> set[Path]:
        folders = {
            self._server.launch.context(self._server.store, each).folder for each in self._server.folders
        }
        trees = [find_work_tree(folder) for folder in folders if folder]
        return {tree.root for tree in trees if tree.git_dir}

    async def _start_unless_watched(self, root: Path) -> None:
        """Other windows wait with no process of their own, and one of them gets here when the watcher ends."""
        from postil_core.features.capture.watch.state import running_watcher

        home = self._server.store.home
        if time.monotonic() >= self._not_before.get(root, 0) and not await running_watcher(home, root):
            self._not_before[root] = time.monotonic() + _RESTART_S
            self._watchers[root] = self._server.spawn(run_in_worker(watcher, Launch(str(home.root)), root))

"""What the sidecar runs in workers of their own. It imports no pygls, which would double their start."""

import logging
from contextlib import aclosing
from pathlib import Path
from typing import Any

from postil_core.api.table import operations
from postil_core.base.progress import Progress
from postil_server.launch import Launch

log = logging.getLogger(__name__)


async def slow_operation(
    launch: Launch, folder: Path | None, name: str, params: dict[str, Any], progress: Progress
) -> Any:
    async with aclosing(launch.open_store()) as store:
        context = launch.context(store, folder, actor="person", progress=progress)
        return (await operations()[name].run(context, params)).as_json()


async def watcher(launch: Launch, root: Path) -> None:
    from postil_core.features.capture.watch.watcher import watch

    log.setLevel(logging.INFO)
    async with aclosing(launch.open_store()) as store:
        await watch(launch.context(store, root), None, log.info, lambda decision: log.info(decision.message))

"""The watcher's part in `doctor` and in a purge."""

from collections.abc import Sequence

from postil_core.engine.context import Context
from postil_core.features.capture.watch.state import forget_notes, running_watcher
from postil_core.model.diagnosis import Diagnosis, RemainingCopy, ok, warning
from postil_core.model.memory import Memory, content_digest


async def diagnose(context: Context) -> list[Diagnosis]:
    watcher = context.has_project and await running_watcher(context.home, (await context.project()).root)
    if not watcher:
        return []
    if not watcher.polling:
        return [ok("watcher", f"Running as process {watcher.pid}.")]
    return [
        warning(
            "watcher",
            "It could get no file events, and is polling.",
            "Ignore big folders in .gitignore or raise the system's limit on file watches, then restart it.",
        )
    ]


async def scrub_files(context: Context, versions: Sequence[Memory]) -> list[RemainingCopy]:
    """A note that still waits in a window would bring the memory back."""
    purged = {content_digest(memory.content) for memory in versions}
    await forget_notes(context.home, lambda text: content_digest(text) in purged)
    return []

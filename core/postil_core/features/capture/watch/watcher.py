"""The running watcher: it looks when files change, and decides when they have stopped changing.

`postil watch` and the sidecar's child process both run this.
"""

import asyncio
import logging
import os
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

from postil_core.base import clock
from postil_core.base.errors import PostilError, explain_os_error
from postil_core.base.files import stamp_of
from postil_core.engine.context import Context
from postil_core.features.capture.watch import rules
from postil_core.features.capture.watch import state as watch_state
from postil_core.features.capture.watch.audit import Decision
from postil_core.features.capture.watch.deciding import decide
from postil_core.features.capture.watch.events import file_events
from postil_core.features.capture.watch.signals import refreshed_window
from postil_core.features.capture.watch.window import Mode, Window

log = logging.getLogger(__name__)

_TICK_S = 1.0
_POLL_S = 10.0
_RETRY_S = 10.0
# After a look it rests for this many times as long, so that a big repository or a busy build costs little.
_REST = 10
_LONGEST_REST_S = 30.0


async def watch(
    context: Context, mode: Mode | None, tell: Callable[[str], None], decided: Callable[[Decision], None]
) -> None:
    """Until cancelled, or the work tree is gone. Without a mode it follows the config's."""
    state = await watch_state.writable_state(context)
    home, root = context.home, state.project.root
    if other := await watch_state.running_watcher(home, root):
        tell(f"Process {other.pid} is watching {root} already. This one takes over when it ends.")
    while root.is_dir():
        try:
            async with watch_state.watching(home, root):
                await _Watcher(context, state, mode, tell, decided).run()
        except PostilError as error:
            if error.code != "store_busy":
                raise
            await asyncio.sleep(_TICK_S)


class _Watcher:
    def __init__(
        self,
        context: Context,
        state: watch_state.WatchState,
        mode: Mode | None,
        tell: Callable[[str], None],
        decided: Callable[[Decision], None],
    ) -> None:
        self._context = replace(context, folder=state.project.root)
        self._state = state
        self._mode = mode
        self._tell = tell
        self._decided = decided
        self._heard_change = True
        self._heard_ignored = False
        self._loaded: tuple[int, Window] | None = None
        self._complaint = ""

    async def run(self) -> None:
        root = self._state.project.root
        self._announce(polling=False)
        await self._step()
        self._tell(f"Watching {root} in {self._mode or self._context.settings.watch.mode} mode.")
        listening = asyncio.create_task(self._listen())
        try:
            while root.is_dir():
                await asyncio.sleep(await self._step())
                if listening.done():
                    listening.result()
        finally:
            listening.cancel()
            with suppress(asyncio.CancelledError):
                await listening

    async def _step(self) -> float:
        """Look and decide if that is due, and say how long to rest. A failure is told once, and tried again."""
        started = time.monotonic()
        try:
            window, idle_s = self._window(), self._context.settings.watch.idle_s
            is_news = self._heard_change or (self._heard_ignored and not window.saw_ignored)
            if is_news or rules.is_idle(window, clock.now(), idle_s):
                await self._look(idle_s)
                self._complaint = ""
        except (PostilError, OSError) as error:
            self._complain(error)
            self._heard_change = True
            return _RETRY_S
        return max(_TICK_S, min(_REST * (time.monotonic() - started), _LONGEST_REST_S, idle_s))

    async def _look(self, idle_s: float) -> None:
        heard_ignored, self._heard_ignored, self._heard_change = self._heard_ignored, False, False
        # A copy asks again whose work tree this is, which `project link` may have changed.
        context = replace(self._context)
        async with refreshed_window(context) as (self._state, window):
            window.saw_ignored |= heard_ignored
            if rules.is_idle(window, now := clock.now(), idle_s):
                mode = self._mode or context.settings.watch.mode
                self._decided(await decide(context, self._state, window, "idle", mode, now))
            elif window != self._window():
                self._state.save(window)

    def _window(self) -> Window:
        """Other processes add notes and runs to it, which put off the moment of being idle."""
        version = stamp_of(self._state.window_file)
        if self._loaded is None or self._loaded[0] != version:
            self._loaded = version, self._state.load()
        return self._loaded[1]

    async def _listen(self) -> None:
        while True:
            try:
                async for heard in file_events(self._state.project.tree):
                    self._heard_change |= heard == "change"
                    self._heard_ignored |= heard == "ignored"
            except PostilError as error:
                self._complain(error)
            except OSError as error:
                await self._poll(error)
            await asyncio.sleep(_RETRY_S)

    async def _poll(self, cause: OSError) -> None:
        self._tell(
            f"Cannot get file events ({str(cause).partition(' about ')[0][:200]}), so polling every {_POLL_S:g} s "
            "instead. Nothing is missed. If the system has run out of file watches, ignore big folders in "
            ".gitignore or raise its limit (on Linux, fs.inotify.max_user_watches and max_user_instances)."
        )
        self._announce(polling=True)
        while True:
            self._heard_change = True
            await asyncio.sleep(_POLL_S)

    def _announce(self, *, polling: bool) -> None:
        presence = watch_state.Presence(pid=os.getpid(), mode=self._mode, polling=polling)
        watch_state.announce(self._context.home, self._state.project.root, presence)

    def _complain(self, error: Exception) -> None:
        message = str(explain_os_error(error) if isinstance(error, OSError) else error)
        if message != self._complaint:
            log.warning("%s", message)
        self._complaint = message

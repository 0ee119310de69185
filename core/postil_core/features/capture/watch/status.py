"""Whether a work tree is watched, and what its window holds."""

from typing import NamedTuple

from pydantic import Field

from postil_core.base import clock
from postil_core.base.json_models import Model, Request
from postil_core.engine.context import Context
from postil_core.features.capture.watch.refresh_window import refresh_window
from postil_core.features.capture.watch.state import Presence, WatchState, running_watcher, state_of
from postil_core.features.capture.watch.window import Mode, Window


class Activity(NamedTuple):
    is_on: bool
    mode: Mode
    watcher: Presence | None


class WrappedCommand(Model):
    command: str
    time: str
    test: bool
    outcome: str = Field(description="passed, failed or interrupted.")
    error: str | None


class OpenWindow(Model):
    began: str
    last_active: str
    files: list[str] = Field(description="Those that differ by more than formatting.")
    symbols: list[str] = Field(description="Each as `path::symbol`.")
    commands: list[WrappedCommand]
    notes: list[str]


class WatchStatus(Model):
    project: str
    root: str
    running: bool
    pid: int | None
    polling: bool = Field(description="Whether the watcher has had to do without file events.")
    enabled: bool = Field(description="Whether editors host a watcher.")
    mode: Mode
    fingerprint: str | None = Field(description="Of what was last kept.")
    window: OpenWindow | None


async def status(context: Context, request: Request) -> WatchStatus:
    state = await state_of(context)
    window = state.load()
    if window.position:
        refresh_window(window, state.project.tree, clock.now())
    return await describe(context, state, window)


async def activity_of(context: Context, state: WatchState) -> Activity:
    """A running watcher's --mode counts before the config's."""
    watcher, settings = await running_watcher(context.home, state.project.root), context.settings.watch
    return Activity(bool(watcher) or settings.enabled, (watcher and watcher.mode) or settings.mode, watcher)


async def describe(context: Context, state: WatchState, window: Window) -> WatchStatus:
    _, mode, watcher = await activity_of(context, state)
    return WatchStatus(
        project=state.project.id,
        root=window.root,
        running=watcher is not None,
        pid=watcher.pid if watcher else None,
        polling=bool(watcher and watcher.polling),
        enabled=context.settings.watch.enabled,
        mode=mode,
        fingerprint=window.fingerprint,
        window=_shown(window),
    )


def _shown(window: Window) -> OpenWindow | None:
    if window.began is None:
        return None
    changes = window.changes
    return OpenWindow(
        began=clock.stamp(window.began),
        last_active=clock.stamp(window.last_active),
        files=[change.path for change in changes],
        symbols=[f"{change.path}::{symbol}" for change in changes for symbol in change.symbols],
        commands=[
            WrappedCommand(
                command=run.command,
                time=clock.stamp(run.time),
                test=run.is_test,
                outcome=run.outcome,
                error=run.error,
            )
            for run in window.runs
        ],
        notes=[note.text for note in window.notes],
    )

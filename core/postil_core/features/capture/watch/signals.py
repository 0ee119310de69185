"""The `watch note` and `watch flush` operations, and the outcome of a `postil run`.

Each looks at the work tree for itself, and so needs no watcher to be running and never races with one.
"""

import asyncio
import os
import re
import shlex
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass
from pathlib import Path

from pydantic import Field

from postil_core.base import clock, limits
from postil_core.base.files import stat_of
from postil_core.base.json_models import Request
from postil_core.base.secrets import REDACTED, redact
from postil_core.engine.context import Context
from postil_core.engine.writing.drafts import draft
from postil_core.engine.writing.pipeline import screen
from postil_core.features.capture.watch import rules
from postil_core.features.capture.watch.audit import Decision
from postil_core.features.capture.watch.refresh_window import NOTE_CHARS, NOTES, refresh_window
from postil_core.features.capture.watch.runs import add_run
from postil_core.features.capture.watch.state import WatchState, writable_state
from postil_core.features.capture.watch.status import WatchStatus, activity_of, describe
from postil_core.features.capture.watch.window import WatchedRun, Window, WindowNote
from postil_core.git.runner import Git
from postil_core.model.policy import Policy

_LINE_CHARS = 300
_SECRET_VARIABLE = re.compile(r"TOKEN|SECRET|PASSW|CREDENTIAL|(^|_)KEY$", re.IGNORECASE)
_SHORTEST_SECRET = 8
# Ended from outside, by SIGHUP, SIGINT, SIGKILL, SIGPIPE or SIGTERM, directly or as a shell reports it.
_STOPS = {status for number in (1, 2, 9, 13, 15) for status in (-number, 128 + number)}
_PYTEST_FOUND_NO_TESTS = 5


class NoteRequest(Request):
    text: str = Field(description="What is worth remembering about the work in hand, and why.")
    redact_secrets: bool = Field(False, description="Store [REDACTED] in place of a secret.")


@dataclass(frozen=True)
class Ended:
    """A wrapped command that has run."""

    argv: Sequence[str]
    is_test: bool
    started_ns: int
    ended_ns: int
    status: int
    was_interrupted: bool
    error: str | None


async def note(context: Context, request: NoteRequest) -> WatchStatus:
    limits.enforce("note", len(request.text), NOTE_CHARS, "characters")
    memory = draft(request.text.strip(), await context.write_scope(), "watch")
    text = screen(context, memory, Policy(redact_secrets=request.redact_secrets)).content
    async with refreshed_window(context) as (state, window):
        if all(earlier.text != text for earlier in window.notes):
            limits.enforce("notes waiting for `postil watch flush`", len(window.notes) + 1, NOTES, "notes")
            window.notes.append(WindowNote(text=text, time=clock.now()))
        window.mark_active(clock.now())
        state.save(window)
    return await describe(context, state, window)


async def flush(context: Context, request: Request) -> Decision:
    from postil_core.features.capture.watch.deciding import decide

    async with refreshed_window(context) as (state, window):
        mode = (await activity_of(context, state)).mode
        return await decide(context, state, window, "flush", mode, clock.now())


async def record_run(context: Context, ended: Ended) -> Decision | None:
    """With the watcher off a run joins the window, and only a flush decides on it."""
    async with refreshed_window(context) as (state, window):
        root = state.project.root
        written = [path for path in window.current if _was_written_during(root / path, ended)]
        stash = Git(root).commit("refs/stash") if ended.is_test else None
        add_run(window, _run_of(ended, root), written=written, stash=stash)
        state.save(window)
        activity = await activity_of(context, state)
        if not (activity.is_on and rules.is_pass_after_changes(window)):
            return None
        from postil_core.features.capture.watch.deciding import decide

        return await decide(context, state, window, "test_passed", activity.mode, clock.now())


@asynccontextmanager
async def refreshed_window(context: Context) -> AsyncIterator[tuple[WatchState, Window]]:
    """The window, up to date and locked against other processes. Saving it is for the caller."""
    state = await writable_state(context)
    async with state.window_lock():
        window = state.load()
        await asyncio.to_thread(refresh_window, window, state.project.tree, clock.now())
        yield state, window


def _run_of(ended: Ended, root: Path) -> WatchedRun:
    command, here = _safe_line(shlex.join(ended.argv), root), Path.cwd().resolve()
    found_none = ended.status == _PYTEST_FOUND_NO_TESTS and "pytest" in command
    is_cut_short = ended.was_interrupted or ended.status in _STOPS or found_none
    has_failed = ended.status != 0 and not is_cut_short
    return WatchedRun(
        command=command,
        folder=_safe_line(here.relative_to(root).as_posix(), root) if here.is_relative_to(root) else ".",
        time=clock.now(),
        status=ended.status,
        outcome="interrupted" if is_cut_short else "failed" if has_failed else "passed",
        is_test=ended.is_test,
        error=_safe_line(ended.error, root) if has_failed and ended.error else None,
    )


def _safe_line(text: str, root: Path) -> str:
    """Redacted before it is cut, since half a secret is not recognised. The root means nothing on another machine."""
    for name, value in os.environ.items():
        if len(value) >= _SHORTEST_SECRET and _SECRET_VARIABLE.search(name):
            # The second is how `shlex.join` spells a value that holds a quote.
            text = text.replace(value, REDACTED).replace(value.replace("'", "'\"'\"'"), REDACTED)
    text = redact(" ".join("".join(each if each.isprintable() else " " for each in text).split()))
    text = text.replace(f"{root}{os.sep}", "")
    return text if len(text) <= _LINE_CHARS else f"{text[: _LINE_CHARS - 1]}…"


def _was_written_during(file: Path, ended: Ended) -> bool:
    found = stat_of(file)
    return found is not None and ended.started_ns <= found.st_mtime_ns <= ended.ended_ns

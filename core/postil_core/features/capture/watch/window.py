"""The task window: what has happened in one work tree since something was last kept.

Of code it holds digests and names, never the text; of a command's output, one redacted line at most.
"""

from datetime import datetime
from typing import Literal

from pydantic import Field

from postil_core.base.json_models import Model

Mode = Literal["suggest", "auto"]
Trigger = Literal["idle", "test_passed", "flush"]


class FileDigests(Model):
    """One version of a file."""

    content: str
    code: str = Field(description="A digest that formatting does not change.")
    symbols: dict[str, str]


Outlines = dict[str, FileDigests | None]
"""By path from the root. None is a file that is not there, or that holds nothing to read."""


class ChangedFile(Model):
    """A file that differs by more than formatting."""

    path: str
    symbols: list[str]
    code: str | None = Field(description="The digest that it has now; None if it is gone.")


class WatchedRun(Model):
    command: str
    folder: str = Field(description="Where it ran, from the root.")
    time: datetime
    status: int = Field(description="The exit status, or minus the signal that ended it.")
    outcome: Literal["passed", "failed", "interrupted"]
    is_test: bool
    error: str | None = None


class OpenFailure(Model):
    """A test that is red."""

    key: str
    runs: list[WatchedRun] = Field(description="The first failure, and the latest if its error is another.")
    before: Outlines = Field(description="The files as they were when it first failed.")
    sound: Outlines = Field(default_factory=dict, description="Those that had been edited, before the edits.")
    stash: str | None


class Fix(Model):
    """A test that was red and is green, and what was edited in between."""

    runs: list[WatchedRun]
    changes: list[ChangedFile]


class WindowNote(Model):
    text: str
    time: datetime
    commit: str | None = None
    changes: list[ChangedFile] = Field(default_factory=list, description="The commit's.")


class WindowCommit(Model):
    hash: str
    subject: str
    code: dict[str, str | None] = Field(
        default_factory=dict, description="The digests of the files it changed."
    )

    def holds(self, change: ChangedFile) -> bool:
        return self.code.get(change.path, "") == change.code


class HeadPosition(Model):
    """How far HEAD has been followed."""

    commit: str | None
    mark: str = Field(description="Identifies the newest entry of the reflog.")


class Window(Model):
    project: str
    root: str
    began: datetime | None = Field(None, description="None until something happens.")
    last_active: datetime | None = None
    last_decided: datetime | None = None
    last_closed: datetime | None = None
    fingerprint: str | None = Field(None, description="Of what was last kept.")

    position: HeadPosition | None = None
    before: Outlines = Field(default_factory=dict, description="What changes are measured against.")
    current: Outlines = Field(default_factory=dict)
    committed: set[str] = Field(default_factory=set, description="Paths of the window's own commits.")
    touched: set[str] = Field(default_factory=set, description="Paths that were edited, even if back again.")
    saw_ignored: bool = False
    saw_git_move: bool = False
    hindrance: Literal["git_busy", "too_many_files"] | None = None

    runs: list[WatchedRun] = Field(default_factory=list)
    tested: dict[str, str | None] = Field(default_factory=dict, description="The code that last passed.")
    passed: Outlines = Field(default_factory=dict, description="The edited files, as they last passed.")
    failures: list[OpenFailure] = Field(default_factory=list)
    fixes: list[Fix] = Field(default_factory=list)
    notes: list[WindowNote] = Field(default_factory=list)
    commits: list[WindowCommit] = Field(default_factory=list)
    recent: list[ChangedFile] = Field(
        default_factory=list, description="Just closed, and what a late note is about."
    )

    @property
    def changes(self) -> list[ChangedFile]:
        return compare(self.before, self.current)

    @property
    def last_test(self) -> WatchedRun | None:
        return next((run for run in reversed(self.runs) if run.is_test), None)

    def mark_active(self, now: datetime) -> None:
        self.began = self.began or now
        self.last_active = now


def compare(before: Outlines, after: Outlines) -> list[ChangedFile]:
    """What became of the files in `before`. A file that was only moved names no symbols."""
    moved = {old.code for path, old in before.items() if old and after[path] is None}
    changes = []
    for path, old in sorted(before.items()):
        new = after[path]
        if (old and old.code) != (new and new.code):
            symbols = _changed_symbols(old, new) if new and new.code not in moved else []
            changes.append(ChangedFile(path=path, symbols=symbols, code=new.code if new else None))
    return changes


def _changed_symbols(old: FileDigests | None, new: FileDigests) -> list[str]:
    """An owner is left out where a member accounts for its change."""
    known = old.symbols if old else {}
    changed = [symbol for symbol, digest in new.symbols.items() if known.get(symbol) != digest]
    owners = {symbol.rpartition(".")[0] for symbol in changed}
    return [symbol for symbol in changed if symbol not in owners]

"""Bringing a window up to date with its work tree.

File events only say when to look. What changed is always asked of git and read from disk, so that a missed
event, a restart or no watcher at all loses nothing.
"""

import re
from datetime import datetime, timedelta
from itertools import groupby

from postil_core.base.secrets import redact
from postil_core.code.files.listing import is_readable, may_be_named, read_committed, read_file
from postil_core.code.files.path_kinds import is_prose
from postil_core.code.files.repo_settings import load_settings
from postil_core.features.capture.watch.head_moves import Move, moves_since, undone_by
from postil_core.features.capture.watch.messages import durable_text
from postil_core.features.capture.watch.outline import outline_of
from postil_core.features.capture.watch.window import FileDigests, Window, WindowCommit, WindowNote, compare
from postil_core.git.history import log
from postil_core.git.runner import Git
from postil_core.git.status import changed_paths, is_busy, status
from postil_core.git.worktree import WorkTree

NOTES = 30
NOTE_CHARS = 4000
# More than this at once is a generator or a sweep, and parsing it all would keep a test's caller waiting.
FILES = 200
# A watcher that was off for weeks does not catch up on them.
_COMMIT_COUNTS_FOR = timedelta(hours=24)
_SUBJECT_CHARS = 200
_TEMPORARY = re.compile(
    r"(^|/)(\.#[^/]*|#[^/]*#|~\$[^/]*|4913|\.DS_Store|\.goutputstream-\w+|\.~lock\.[^/]*|\.nfs\w+)$"
    r"|(~|\.sw[a-px]|\.tmp([.\d]*|\.\w{6,})|\.temp|\.kate-swp|\.crswap|___jb_\w+___)$"
)


def refresh_window(window: Window, work_tree: WorkTree, now: datetime) -> None:
    if is_busy(work_tree):
        window.hindrance = "git_busy"
    else:
        _Look(window, work_tree, now).take()


def is_temporary(path: str) -> bool:
    """Whether an editor made this file while it worked on another."""
    return bool(_TEMPORARY.search(path))


class _Look:
    def __init__(self, window: Window, work_tree: WorkTree, now: datetime) -> None:
        self._window = window
        self._root = work_tree.root
        self._now = now
        self._settings = load_settings(self._root)

    def take(self) -> None:
        window = self._window
        moves, window.position = moves_since(self._root, window.position)
        for is_own, group in groupby(moves, self._is_own):
            if is_own:
                for move in group:
                    self._take_commit(move)
            else:
                self._pass_over(list(group))
        dirty = self._dirty()
        window.hindrance = "too_many_files" if len(dirty | window.committed) > FILES else None
        if not window.hindrance:
            self._read_files(dirty, window.position.commit)

    def _dirty(self) -> set[str]:
        found = status(self._root)
        tracked, untracked = self._watched(found.tracked), self._watched(found.untracked)
        # A big folder that nobody told git to ignore must not blind the watcher to the rest.
        dirty = tracked | untracked if len(tracked | untracked) <= FILES else tracked
        self._window.saw_ignored |= len(dirty) < len(found.tracked) + len(found.untracked)
        return dirty

    def _read_files(self, dirty: set[str], head: str | None) -> None:
        window = self._window
        self._begin_following(dirty, head)
        previous = window.before | window.current
        current = {path: self._on_disk(path, known) for path, known in previous.items()}
        if edited := {path for path in current if current[path] != previous[path]}:
            window.touched = set(sorted(window.touched | edited)[:FILES])
            window.mark_active(self._now)
        # A file that is back at HEAD by no commit of ours was reverted, whatever it held when last kept.
        window.before = {path: window.before[path] for path in dirty | window.committed}
        needed = {*window.before, *(path for failure in window.failures for path in failure.before)}
        window.current = {path: current[path] for path in needed}

    def _begin_following(self, paths: set[str], commit: str | None) -> None:
        """Until now these were as that commit has them."""
        window = self._window
        for path in paths - window.before.keys():
            window.before[path] = self._committed(commit, path)
            window.current.setdefault(path, window.before[path])
            for failure in window.failures:
                failure.before.setdefault(path, window.before[path])

    def _is_own(self, move: Move) -> bool:
        return move.committed is not None and self._now - move.committed < _COMMIT_COUNTS_FOR

    def _take_commit(self, move: Move) -> None:
        window, commit = self._window, move.new
        assert commit is not None
        paths = self._watched(changed_paths(self._root, move.old, commit))
        if len(paths) > FILES:
            self._pass_over([move])
            return
        self._withdraw(move)
        self._begin_following(paths, move.old)
        window.committed |= paths
        message = redact(log(self._root, commit, "--", max_count=1)[0].message)
        subject = message.partition("\n")[0][:_SUBJECT_CHARS]
        versions = {path: self._committed(commit, path, window.current[path]) for path in paths}
        code = {path: outline.code if outline else None for path, outline in versions.items()}
        window.commits = [*window.commits, WindowCommit(hash=commit, subject=subject, code=code)][-NOTES:]
        window.mark_active(self._now)
        if (text := durable_text(message)) and len(text) <= NOTE_CHARS and len(window.notes) < NOTES:
            self._take_reason(commit, text)

    def _take_reason(self, commit: str, text: str) -> None:
        """A reason for a commit that only reformats, or touches only prose or what is ignored, is about no code."""
        parent = Git(self._root).commit(f"{commit}^")
        paths = sorted(self._watched(changed_paths(self._root, parent, commit)))[:FILES]
        before, after = ({path: self._committed(at, path) for path in paths} for at in (parent, commit))
        changes = compare(before, after)
        if not all(is_prose(change.path) for change in changes):
            self._window.notes.append(WindowNote(text=text, time=self._now, commit=commit, changes=changes))

    def _pass_over(self, moves: list[Move]) -> None:
        """Forget the files that git replaced. Taken end to end, so that a rebase spares the commits it replays."""
        window = self._window
        for move in moves:
            self._withdraw(move)
        replaced = set(changed_paths(self._root, moves[0].old, moves[-1].new))
        if not replaced:
            return
        window.saw_git_move = True
        window.failures, window.tested, window.passed = [], {}, {}
        window.recent = [change for change in window.recent if change.path not in replaced]
        window.committed -= replaced
        window.touched -= replaced
        for path in replaced:
            window.before.pop(path, None)
            window.current.pop(path, None)

    def _withdraw(self, move: Move) -> None:
        window = self._window
        if window.commits and (undone := undone_by(self._root, move)):
            window.commits = [commit for commit in window.commits if commit.hash not in undone]
            window.notes = [note for note in window.notes if note.commit not in undone]

    def _watched(self, paths: list[str]) -> set[str]:
        """A path with a slash at its end is another repository."""
        return {
            path
            for path in paths
            if not path.endswith("/") and not is_temporary(path) and may_be_named(path, self._settings)
        }

    def _on_disk(self, path: str, known: FileDigests | None) -> FileDigests | None:
        file = read_file(self._root, path) if is_readable(self._root, path, self._settings) else None
        return outline_of(path, file.text, known) if file else None

    def _committed(
        self, commit: str | None, path: str, known: FileDigests | None = None
    ) -> FileDigests | None:
        file = read_committed(self._root, commit, path) if commit else None
        return outline_of(path, file.text, known) if file else None

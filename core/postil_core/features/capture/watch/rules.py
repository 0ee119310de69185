"""When the watcher decides, and what it finds worth keeping. Pure functions: the time is an argument."""

from dataclasses import dataclass, field
from datetime import datetime, timedelta
from typing import Literal

from postil_core.code.parsing.tokens import digest_of
from postil_core.features.capture.watch.candidates import Candidate, of_fix, of_note, of_work
from postil_core.features.capture.watch.window import ChangedFile, Trigger, Window, WindowNote

Reason = Literal[
    "durable_note",
    "test_fixed",
    "tested_changes",
    "untested_changes",
    "tests_failing",
    "whitespace_only",
    "reverted",
    "ignored_only",
    "repeated_fingerprint",
    "no_provenance",
    "no_changes",
    "git_moved",
    "git_busy",
    "too_many_files",
    "already_known",
]

# A passing test closes the window, and people say why a moment later.
_LATE_NOTE = timedelta(minutes=30)


@dataclass(frozen=True)
class Verdict:
    reason: Reason
    files: list[str]
    candidates: list[Candidate] = field(default_factory=list)
    fingerprint: str | None = None


def decide(window: Window) -> Verdict:
    """Keep notes and fixes, and a record of the tested work that they do not account for."""
    changes = window.changes
    if window.hindrance == "git_busy":
        return Verdict("git_busy", [])
    found = _candidates(window, changes)
    if not found:
        return _skip(window, changes)
    files = sorted({change.path for candidate in found for change in candidate.changes})
    if not files and not (window.position and window.position.commit):
        return Verdict("no_provenance", [])
    fingerprint = _fingerprint(found)
    if fingerprint == window.fingerprint:
        return Verdict("repeated_fingerprint", files, fingerprint=fingerprint)
    return Verdict(found[0].kind, files, found, fingerprint)


def is_idle(window: Window, now: datetime, idle_s: float) -> bool:
    """Once for each stretch of activity."""
    active, decided = window.last_active, window.last_decided
    if active is None or (decided and decided >= active):
        return False
    is_meaningful = bool(window.touched or window.commits or window.notes or window.fixes or window.changes)
    return is_meaningful and (now - active).total_seconds() >= idle_s


def is_pass_after_changes(window: Window) -> bool:
    """Whether the run that was just recorded is a trigger."""
    run = window.runs[-1]
    return run.is_test and run.outcome == "passed" and bool(window.touched or window.fixes or window.changes)


def after(decided: Window, verdict: Verdict, trigger: Trigger, now: datetime) -> Window:
    """The window that follows a decision. Red tests stay open, and so does uncommitted work that was not kept."""
    window = decided.model_copy(update={"last_decided": now}, deep=True)
    if verdict.reason in ("git_busy", "no_provenance"):
        return window
    window.touched, window.saw_ignored, window.saw_git_move = set(), False, False
    if verdict.fingerprint and (_is_explained(window) or _tested(window, window.changes)):
        _close(window, set(window.before), now)
    elif verdict.fingerprint or trigger != "test_passed":
        _close_commits(window, now)
    if verdict.fingerprint:
        window.fingerprint, window.notes, window.fixes = verdict.fingerprint, [], []
    if not window.changes:
        window.began, window.runs, window.tested = None, [], {}
    return window


def _close(window: Window, paths: set[str], now: datetime) -> None:
    if closed := [change for change in window.changes if change.path in paths]:
        window.recent, window.last_closed = closed, now
    window.before |= {path: window.current[path] for path in paths}
    window.committed, window.commits, window.passed = set(), [], {}


def _close_commits(window: Window, now: datetime) -> None:
    """Committed work is finished even if it was never tested, and must not pile up under a later note."""
    edited_since = {
        change.path
        for change in window.changes
        if change.path in window.committed and not any(commit.holds(change) for commit in window.commits)
    }
    if window.committed:
        _close(window, window.committed - edited_since, now)
    window.commits = []
    # The next look measures these against HEAD.
    for path in edited_since:
        del window.before[path]


def _candidates(window: Window, changes: list[ChangedFile]) -> list[Candidate]:
    found = [of_note(note, note.changes or changes or _recent(window, note)) for note in window.notes]
    found += map(of_fix, window.fixes)
    # A commit's reason is about that commit, and not about the work that came after it.
    told = {(change.path, change.code) for note in window.notes for change in note.changes}
    work = [change for change in _tested(window, changes) if (change.path, change.code) not in told]
    if work and window.last_test and not _is_explained(window):
        commits = [commit for commit in window.commits if any(map(commit.holds, work))]
        found.append(of_work(work, window.last_test, commits))
    return found


def _is_explained(window: Window) -> bool:
    return bool(window.fixes) or any(note.commit is None for note in window.notes)


def _tested(window: Window, changes: list[ChangedFile]) -> list[ChangedFile]:
    """What the test run itself wrote is not among the tested; anything edited since voids the pass."""
    if window.last_test is None or window.last_test.outcome != "passed":
        return []
    tested = [change for change in changes if change.path in window.tested]
    return tested if {change.path: change.code for change in tested} == window.tested else []


def _recent(window: Window, note: WindowNote) -> list[ChangedFile]:
    return window.recent if window.last_closed and note.time - window.last_closed <= _LATE_NOTE else []


def _skip(window: Window, changes: list[ChangedFile]) -> Verdict:
    if window.hindrance:
        return Verdict(window.hindrance, [])
    if changes:
        is_red = window.last_test is not None and window.last_test.outcome == "failed"
        return Verdict("tests_failing" if is_red else "untested_changes", [change.path for change in changes])
    if reformatted := [path for path, old in window.before.items() if old != window.current[path]]:
        return Verdict("whitespace_only", sorted(reformatted))
    if window.touched:
        return Verdict("reverted", sorted(window.touched))
    if window.saw_git_move:
        return Verdict("git_moved", [])
    if window.before and window.fingerprint:
        return Verdict("repeated_fingerprint", sorted(window.before))
    return Verdict("ignored_only" if window.saw_ignored else "no_changes", [])


def _fingerprint(found: list[Candidate]) -> str:
    """Of what is said and of the code that it is about, so that neither times nor formatting count."""
    said = [candidate.text for candidate in found if candidate.kind != "tested_changes"]
    code = sorted({f"{change.path} {change.code}" for candidate in found for change in candidate.changes})
    return digest_of([*said, *code])

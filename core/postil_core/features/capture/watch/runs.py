"""What a wrapped command does to the window: a red test opens a failure, and a green one may close it."""

import re
from collections.abc import Collection
from datetime import timedelta

from postil_core.code.files.path_kinds import is_test
from postil_core.features.capture.watch.commands import key_of
from postil_core.features.capture.watch.window import (
    ChangedFile,
    Fix,
    OpenFailure,
    Outlines,
    WatchedRun,
    Window,
    compare,
)

_RUNS = 20
_FAILURES = 5
# After this, what has been edited since says little about what fixed it.
_FAILURE_LASTS = timedelta(hours=24)
# Bad syntax or an unknown name. In code that was just typed, the error says all that there is to know.
_SLIP = re.compile(
    r"\b(Syntax|Indentation|Tab|Name|Reference)Error\b"
    r"|(?i:\bsyntax error\b|\bdid you mean\b|\bcannot find (name|symbol)\b)"
    r"|\berror(\[E04(12|25|33)\]|: expected\b| TS1\d{3}\b)|: undefined: \w+$"
)
# What a test says when it and the code disagree, or when what it calls is not written yet.
_DISAGREEMENT = re.compile(
    r"(?i)assert|\bexpect|\b(got|want)\b|DID NOT (RAISE|WARN)|^(FAIL|--- FAIL|not ok|[✕✖✗×●])"
    r"|cannot import name|no module named|has no attribute|unexpected keyword|is not a function"
    r"|NotImplemented|is not defined"
)


def _is_slip(run: WatchedRun) -> bool:
    return bool(run.error and _SLIP.search(run.error))


def _is_lesson(failure: OpenFailure, edits: list[ChangedFile], now: Outlines) -> bool:
    first = failure.runs[0]
    broke = compare(failure.sound, failure.before)
    is_typo = _is_slip(first) and {edit.path for edit in edits} <= {change.path for change in broke}
    if is_typo or all(_undoes(edit, failure, now) for edit in edits):
        return False
    # A test that was written first, or that was brought into line, failed as it was meant to.
    was_planned = _are_tests(broke) or _are_tests(edits)
    return not (was_planned and _DISAGREEMENT.search(first.error or "assert"))


def _undoes(edit: ChangedFile, failure: OpenFailure, now: Outlines) -> bool:
    if edit.path not in failure.sound:
        return False
    old, new = failure.sound[edit.path], now[edit.path]
    if not old or not new:
        return old == new
    return old.code == new.code or (
        bool(edit.symbols) and all(old.symbols.get(symbol) == new.symbols[symbol] for symbol in edit.symbols)
    )


def _are_tests(changes: list[ChangedFile]) -> bool:
    return bool(changes) and all(is_test(change.path) for change in changes)


def add_run(
    window: Window, run: WatchedRun, *, written: Collection[str] = (), stash: str | None = None
) -> None:
    """`written` are the files that changed while it ran, for which its outcome says nothing."""
    window.runs = [*window.runs, run][-_RUNS:]
    window.mark_active(run.time)
    if not run.is_test or run.outcome == "interrupted" or window.hindrance:
        return
    key = key_of(run.command, run.folder)
    lasting = [each for each in window.failures if run.time - each.runs[0].time < _FAILURE_LASTS]
    failure = next((each for each in lasting if each.key == key), None)
    others = [each for each in lasting if each is not failure]
    if run.outcome == "failed":
        # A slip hides whatever else is wrong, so the story starts after it.
        if failure is None or (_is_slip(failure.runs[0]) and failure.runs[0].error != run.error):
            sound = {path: window.passed.get(path, old) for path, old in window.before.items()}
            failure = OpenFailure(key=key, runs=[run], before=dict(window.current), sound=sound, stash=stash)
        elif not _is_slip(run):
            first = failure.runs[0]
            failure.runs = [first] if first.error == run.error else [first, run]
        window.failures = [*others, failure][-_FAILURES:]
        return
    window.tested = {change.path: change.code for change in window.changes if change.path not in written}
    window.passed = {path: window.current[path] for path in window.tested}
    # Stashing one's work to see whether the test passed before it is no fix.
    if failure and failure.stash == stash:
        window.failures = others
        edits = [change for change in compare(failure.before, window.current) if change.path not in written]
        if edits and _is_lesson(failure, edits, window.current):
            _add_fix(window, Fix(runs=failure.runs, changes=edits))


def _add_fix(window: Window, fix: Fix) -> None:
    """One error that a narrow and a wide test both showed is one lesson."""
    error = fix.runs[0].error
    window.fixes = [*window.fixes, fix][-_FAILURES:]
    window.failures = [each for each in window.failures if not error or each.runs[0].error != error]

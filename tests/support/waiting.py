"""Waiting for what another process does, where it sends no event."""

import time

from tests.support.cli import DEADLINE_S


def eventually(look, deadline_s=DEADLINE_S):
    """The first truthy thing that `look` returns."""
    end = time.monotonic() + deadline_s
    while not (found := look()):
        assert time.monotonic() < end, f"It never happened; the last look gave {found!r}."
        time.sleep(0.05)
    return found


def let_files_settle():
    """Nothing is remembered of a file that changed within this tick of the clock, since it could change unseen."""
    time.sleep(0.05)

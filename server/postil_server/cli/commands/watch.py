"""The watcher."""

from __future__ import annotations

from typing import TYPE_CHECKING

from postil_server.cli.spec import command
from postil_server.cli.terminal import say

if TYPE_CHECKING:
    from postil_core.watch.mode import ModeResult


@command("watch mode", arguments=["mode"], examples=["watch mode", "watch mode suggest"])
def mode(result: ModeResult) -> None:
    """MODE is off, suggest or auto. It goes into your config file, and open editors follow it."""
    say(result.mode)

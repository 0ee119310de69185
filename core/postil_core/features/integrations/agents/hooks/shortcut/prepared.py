"""What a hook worked out, kept under `runtime/` with all that it rests on."""

import json
import time
import zlib
from collections.abc import Collection, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any, Literal

from postil_core import __version__
from postil_core.base.files import stamp_of, write_atomically
from postil_core.base.home import Home
from postil_core.features.integrations.agents.hooks.events import Event
from postil_core.features.integrations.agents.hooks.sessions import short_digest
from postil_core.git.worktree import find_work_tree
from postil_core.store.fingerprint import fingerprint

Subject = Literal["start", "files", "errors"]

# A file's time moves in ticks of some milliseconds, so a second edit this soon may leave it as it was.
_SAME_TICK_NS = 20_000_000
_FORMAT = 3
_KEPT_S = 14 * 86_400


class Prepared:
    """For one work tree and one agent. Make it before the work whose result it is to keep."""

    def __init__(self, home: Home, event: Event) -> None:
        self._home, self.root = home, find_work_tree(event.folder).root
        self._name = short_digest(f"{_FORMAT} {__version__} {event.agent} {self.root}")
        self.settled_ns = time.time_ns() - _SAME_TICK_NS
        """A file that last changed before this has been the same all through the work."""
        self._record = fingerprint(home)

    def load(self, subject: Subject) -> Any:
        """None unless it still holds."""
        with suppress(OSError, ValueError):
            check, _, text = self._file(subject).read_text("ascii").partition("\n")
            if check != _checksum(text):
                return None
            root, record, until, stamps, value = json.loads(text)
            is_same = self._record and [root, record] == [str(self.root), self._record]
            if is_same and time.time() < until and all(stamp_of(file) == stamps[file] for file in stamps):
                return value
        return None

    def save(
        self, subject: Subject, value: object, stamps: Mapping[str, int], until: float | None = None
    ) -> None:
        if not self._record or not self._home.root.is_dir():
            return
        text = json.dumps([str(self.root), self._record, until or time.time() + _KEPT_S, stamps, value])
        with suppress(OSError):
            write_atomically(self._file(subject), f"{_checksum(text)}\n{text}".encode(), durable=False)
            # A purge may have swept the folder while this was being worked out.
            if fingerprint(self._home) != self._record:
                self._file(subject).unlink()
            for file in prepared_folder(self._home).iterdir():
                if file.stat().st_mtime < time.time() - _KEPT_S:
                    file.unlink()

    def stamps_of(self, files: list[str]) -> dict[str, int] | None:
        """None if one has changed since this was made, and so may have been read in another state."""
        stamps = {file: stamp_of(file) for file in files}
        try:
            found = [Path(file).stat() for file in stamps if stamps[file]]
        except OSError:
            return None
        changed_ns = max((max(each.st_ctime_ns, each.st_mtime_ns) for each in found), default=0)
        return stamps if changed_ns < self.settled_ns else None

    def _file(self, subject: Subject) -> Path:
        return prepared_folder(self._home) / f"{self._name}-{subject}"


async def prune(home: Home, gone: Collection[Path]) -> None:
    beginnings = tuple(f"[{json.dumps(str(root))},".encode() for root in gone)
    for file in prepared_folder(home).glob("*"):
        with suppress(OSError):
            if file.read_bytes().partition(b"\n")[2].startswith(beginnings):
                file.unlink()


def _checksum(text: str) -> str:
    return str(zlib.crc32(text.encode()))


def prepared_folder(home: Home) -> Path:
    return home.root / "runtime" / "agent-hooks"

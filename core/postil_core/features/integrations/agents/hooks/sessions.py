"""What an agent has been told in a session. An empty file marks each thing, so no text is kept."""

import time
import zlib
from contextlib import suppress
from pathlib import Path

from postil_core.base.files import make_private_dir
from postil_core.base.home import Home

_KEPT_S = 14 * 86_400


class Session:
    def __init__(self, home: Home, session_id: str, subagent_id: str = "") -> None:
        self._folder = home.root / "runtime" / "agent-sessions" / short_digest(session_id)
        # A subagent has a context of its own, and has not seen what its parent has.
        self._subagent_id = subagent_id

    def has_seen(self, mark: str) -> bool:
        return self._file(mark).exists()

    def mark_seen_once(self, mark: str) -> bool:
        """True once, also among hooks that run side by side. Where nothing can be written, every time."""
        try:
            if not self._folder.exists():
                self._forget_old_sessions()
                make_private_dir(self._folder)
            self._file(mark).touch(0o600, exist_ok=False)
        except OSError as error:
            return not isinstance(error, FileExistsError)
        return True

    def forget(self) -> None:
        _remove(self._folder)

    def _file(self, mark: str) -> Path:
        return self._folder / short_digest(f"{self._subagent_id} {mark}")

    def _forget_old_sessions(self) -> None:
        with suppress(OSError):
            for folder in self._folder.parent.iterdir():
                if folder.stat().st_mtime < time.time() - _KEPT_S:
                    _remove(folder)


def short_digest(text: str) -> str:
    """Against chance, not malice. Loading hashlib would add a quarter to a hook's time."""
    data = text.encode("utf-8", "replace")
    return f"{zlib.crc32(data):08x}{zlib.crc32(data[::-1]):08x}"


def _remove(folder: Path) -> None:
    with suppress(OSError):
        for file in folder.iterdir():
            file.unlink(missing_ok=True)
        folder.rmdir()

"""Reading a scope's folder: its MEMORY.md, and the topic files beside it."""

import hashlib
import math
import os
import time
from dataclasses import dataclass
from pathlib import Path

from postil_core.base.files import decode_for_editing, decode_text, encode_like, stamp_of, stat_of
from postil_core.formats.memory_md.document import has_stamp

MEMORY_MD = "MEMORY.md"

FolderVersion = tuple[tuple[str, int], ...]


@dataclass(frozen=True)
class MemoryMdFile:
    data: bytes
    """Empty where there is no file."""

    @property
    def text(self) -> str:
        return decode_for_editing(self.data)

    def encoded(self, text: str) -> bytes:
        return encode_like(self.data, text)


def read_memory_md(folder: Path) -> MemoryMdFile:
    try:
        return MemoryMdFile((folder / MEMORY_MD).read_bytes())
    except (FileNotFoundError, NotADirectoryError):
        return MemoryMdFile(b"")


def version_of(folder: Path) -> FolderVersion:
    """Changes when any Markdown file does. Editors' backup, swap and lock files do not count."""
    return tuple((name, stamp_of(f"{folder}{os.sep}{name}")) for name in sorted(_markdown_names(str(folder))))


def seconds_since_saved(folder: Path) -> float:
    """How long ago MEMORY.md was saved. A time in the future is a wrong clock's."""
    found = stat_of(folder / MEMORY_MD)
    return abs(time.time_ns() - found.st_mtime_ns) / 1e9 if found else math.inf


def topic_files(folder: Path) -> list[Path]:
    return [folder / name for name, found in version_of(folder) if name != MEMORY_MD and found]


def read_topic(file: Path) -> str:
    try:
        return decode_text(file.read_bytes(), "replace")
    except OSError:
        return ""


def is_copy(name: str, text: str) -> bool:
    """Whether this is no topic file, but what a file-syncing tool or a person left: "MEMORY 2.md"."""
    return "MEMORY" in Path(name).name and ("conflict" in name.lower() or has_stamp(text))


def digest_of(summary: bytes, version: FolderVersion) -> str:
    topics = [entry for entry in version if entry[0] != MEMORY_MD]
    return hashlib.sha256(summary + ascii(topics).encode()).hexdigest()[:24]


def _markdown_names(folder: str) -> list[str]:
    try:
        entries = [entry for entry in os.scandir(folder) if not entry.name.startswith(".")]
    except (FileNotFoundError, NotADirectoryError):
        # Any other failure is raised: files that cannot be listed must not pass for deleted.
        return []
    names = [entry.name for entry in entries if entry.name.endswith(".md")]
    for entry in entries:
        if entry.is_dir(follow_symlinks=False):
            names += [f"{entry.name}/{name}" for name in _markdown_names(entry.path)]
    return names

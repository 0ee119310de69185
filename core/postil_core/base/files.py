"""Reading text as people save it, and writing files that are private and never half there."""

import codecs
import errno
import json
import os
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from typing import BinaryIO

_HELD_WAITS_S = (0.01, 0.02, 0.05, 0.1, 0.2, 0.4, 0.8) if os.name == "nt" else ()
# The second is for a file system that keeps whole seconds.
_TICK_NS, _COARSE_TICK_NS = 20_000_000, 2_000_000_000
_looks = count()


def decode_text(data: bytes, errors: str = "strict") -> str:
    """UTF-8, -16 or -32, as text with LF line ends and no byte order mark."""
    return unify_line_ends(data.decode(json.detect_encoding(data), errors))


def decode_for_editing(data: bytes) -> str:
    """Line ends are left as they are, and stray bytes in UTF-8 survive `encode_like`."""
    encoding = json.detect_encoding(data)
    return data.decode(encoding, _lenient_errors(encoding))


def encode_like(original: bytes, text: str) -> bytes:
    encoding = json.detect_encoding(original)
    if original.startswith((codecs.BOM_UTF16_BE, codecs.BOM_UTF32_BE)):
        # Python's own mark would be in this machine's byte order.
        return f"\ufeff{text}".encode(f"{encoding}-be", "replace")
    return text.encode(encoding, _lenient_errors(encoding))


def _lenient_errors(encoding: str) -> str:
    return "surrogateescape" if encoding.startswith("utf-8") else "replace"


def is_binary(head: bytes) -> bool:
    """Zero bytes that no encoding of text accounts for."""
    return b"\0" in head and not {"\0", "\ufffd"}.isdisjoint(decode_text(head, "replace")[:-1])


def printable(text: str) -> str:
    """Without the lone surrogates that stand for bytes which were not text."""
    return text.encode("utf-8", "replace").decode()


def is_text(name: str) -> bool:
    """False for a file's name that is not UTF-8. It could be neither stored nor shown, so the file is passed over."""
    return name.isascii() or printable(name) == name


def unify_line_ends(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")


def make_private_dir(path: Path) -> Path:
    """Like `mkdir -p`, but every folder that is made is private, not only the last."""
    if not path.is_dir():
        make_private_dir(path.parent)
        path.mkdir(mode=0o700, exist_ok=True)
    return path


def private_opener(path: str, flags: int) -> int:
    return os.open(path, flags, 0o600)


def write_atomically(path: Path, data: bytes, *, durable: bool = True, expected: bytes | None = None) -> bool:
    """Replace a file in one step, through a symbolic link if it is one.

    With `expected`, a file that someone has changed from that, or is writing, is left alone, and False returned.
    """
    target = path.resolve()
    make_private_dir(target.parent)
    with scratch_beside(target) as scratch:
        with _written(scratch, durable=durable) as file:
            file.write(data)
        return move_over(scratch, target, expected)


def move_over(scratch: Path, target: Path, expected: bytes | None = None) -> bool:
    """Windows refuses while a reader, an editor or a virus scanner holds either file, which is seldom for long."""
    waits_s = iter(_HELD_WAITS_S)
    while True:
        try:
            # On every try, since whoever held it may have written to it.
            if expected is not None and not is_as_expected(target, expected):
                return False
            scratch.replace(target)
            return True
        except PermissionError:
            if (wait_s := next(waits_s, None)) is None:
                raise
            time.sleep(wait_s)


def is_as_expected(path: Path, expected: bytes) -> bool:
    """A missing file counts as an empty one."""
    return not is_being_written(path) and expected == (path.read_bytes() if path.exists() else b"")


def sync_folders(folder: Path, up_to: Path | None = None) -> None:
    """A file's name lasts through a power cut only once its folder is on the disk. Windows has no such call."""
    above = [each for each in folder.parents if up_to and each.is_relative_to(up_to)]
    for each in [folder, *above] if os.name != "nt" else ():
        descriptor = os.open(each, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        except OSError as error:
            # Some network and virtual file systems have none either.
            if error.errno not in (errno.EINVAL, errno.ENOTSUP):
                raise
        finally:
            os.close(descriptor)


def is_being_written(path: Path) -> bool:
    """Whether any process has it open for writing. Only Linux tells, by refusing a lease."""
    if sys.platform != "linux":
        return False
    import fcntl
    import signal

    try:
        with path.open("rb") as file:
            # A writer that comes in this instant makes the system signal us, and the usual signal kills.
            fcntl.fcntl(file, fcntl.F_SETSIG, signal.SIGURG)
            fcntl.fcntl(file, fcntl.F_SETLEASE, fcntl.F_RDLCK)
    except OSError as error:
        return isinstance(error, BlockingIOError)
    return False


@contextmanager
def replacing(target: Path) -> Iterator[BinaryIO]:
    """For a file that is written in parts. It appears whole and on the disk, or not at all."""
    with scratch_beside(target) as scratch:
        with _written(scratch, durable=True) as file:
            yield file
        move_over(scratch, target)


@contextmanager
def scratch_beside(target: Path) -> Iterator[Path]:
    scratch = target.with_name(f".{target.name}.{os.urandom(4).hex()}.tmp")
    try:
        yield scratch
    finally:
        scratch.unlink(missing_ok=True)


@contextmanager
def _written(path: Path, *, durable: bool) -> Iterator[BinaryIO]:
    with open(path, "wb", opener=private_opener) as file:
        yield file
        if durable:
            file.flush()
            os.fsync(file.fileno())


def stat_of(path: str | Path) -> os.stat_result | None:
    """None where there is no file."""
    try:
        return os.stat(path)  # noqa: PTH116 - hover calls this, and a Path costs more than the call
    except (FileNotFoundError, NotADirectoryError):
        return None


def stamp_of(path: str | Path) -> int:
    """The one test of whether a file has changed. It is 0 where there is none. Take it before reading the file.

    A file's time moves in ticks, so a second edit within one tick may leave it as it was. A file that has only just
    changed therefore gets a stamp that never comes again.
    """
    try:
        found = os.stat(path)  # noqa: PTH116 - as above
    except (OSError, ValueError):
        return 0
    changed_ns, now_ns = found.st_mtime_ns if os.name == "nt" else found.st_ctime_ns, time.time_ns()
    is_recent = abs(now_ns - changed_ns) < (_TICK_NS if changed_ns % 10**9 else _COARSE_TICK_NS)
    return hash(
        (
            found.st_ino,
            found.st_size,
            found.st_mtime_ns,
            found.st_ctime_ns,
            is_recent and now_ns + next(_looks),
        )
    )

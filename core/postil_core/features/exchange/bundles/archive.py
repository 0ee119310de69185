"""The bundle's format: a zip of the sync layout, with a manifest that lists each file's size and checksum."""

import stat
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from pydantic import Field

from postil_core import __version__
from postil_core.base import clock, limits
from postil_core.base.errors import NotFoundError, RefusedError
from postil_core.base.json_models import Stored
from postil_core.base.secrets import redact
from postil_core.features.exchange.sync import layout
from postil_core.features.exchange.sync.layout import Files
from postil_core.features.workflows.artifacts.manifest import checksum_of
from postil_core.formats.records import checked

MANIFEST = "bundle.json"
# About 200 bytes a file.
_MANIFEST_BYTES = 256 * 1024 * 1024
_BATCH_FILES = 500
_BATCH_BYTES = 32 * 1024 * 1024
_BROKEN = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, RuntimeError, ValueError, OSError)


class ManifestEntry(Stored):
    size: int
    checksum: str


class Manifest(Stored):
    format: int
    postil: str = Field(description="The version that wrote it.")
    created: str
    scopes: list[str]
    files: dict[str, ManifestEntry]


class Packer:
    def __init__(self, archive: zipfile.ZipFile) -> None:
        self._archive = archive
        self.entries: dict[str, ManifestEntry] = {}
        self._size = 0

    def add(self, files: Files) -> None:
        for path, data in files.items():
            self._size += len(data)
            limits.enforce("data for one bundle", self._size, limits.IMPORT_BYTES, "bytes or more")
            self.entries[path] = ManifestEntry(size=len(data), checksum=checksum_of(data))
            self._archive.writestr(path, data)


@contextmanager
def packing(file: IO[bytes], scopes: Sequence[str]) -> Iterator[Packer]:
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        packer = Packer(archive)
        yield packer
        manifest = Manifest(
            format=layout.FORMAT,
            postil=__version__,
            created=clock.stamp(),
            scopes=list(scopes),
            files=packer.entries,
        )
        archive.writestr(MANIFEST, layout.as_json(manifest.as_json()))


class Bundle:
    """An archive that was found whole. Nothing in it is ever unpacked onto the disk."""

    def __init__(self, archive: zipfile.ZipFile) -> None:
        self._archive = archive
        members = [member for member in archive.infolist() if not member.is_dir()]
        _check_members(archive.infolist())
        if MANIFEST not in archive.NameToInfo:
            raise _refused(f"it has no {MANIFEST}")
        self.manifest = _manifest(self._bytes(MANIFEST))
        names = {member.filename for member in members} - {MANIFEST}
        if strays := sorted(names ^ self.manifest.files.keys()):
            raise _refused(
                f"{_shown(strays[0])} was {'added' if strays[0] in names else 'removed'} since it was made"
            )
        for path in names:
            self._verified(path)

    def other_files(self) -> Files:
        return {path: self._verified(path) for path in self.manifest.files if not layout.memory_id_in(path)}

    def memory_files(self) -> Iterator[Files]:
        """In the order of their paths, which puts a workflow before its runs."""
        batch: dict[str, bytes] = {}
        size = 0
        for path in sorted(filter(layout.memory_id_in, self.manifest.files)):
            batch[path] = self._verified(path)
            size += len(batch[path])
            if len(batch) == _BATCH_FILES or size > _BATCH_BYTES:
                yield batch
                batch, size = {}, 0
        yield batch

    def _verified(self, path: str) -> bytes:
        data, entry = self._bytes(path), self.manifest.files[path]
        if (len(data), checksum_of(data)) != (entry.size, entry.checksum):
            raise _refused(f"{_shown(path)} was changed since it was made")
        return data

    def _bytes(self, path: str) -> bytes:
        """No more than the archive announces, whatever the data would unpack to."""
        try:
            with self._archive.open(path) as member:
                return member.read(self._archive.getinfo(path).file_size + 1)
        except _BROKEN:
            raise _refused(f"{_shown(path)} is damaged") from None


@contextmanager
def opened(file: Path) -> Iterator[Bundle]:
    if not file.is_file():
        raise NotFoundError("file_not_found", f"There is no file {redact(str(file))}.")
    limits.enforce("data in the bundle", file.stat().st_size, limits.IMPORT_BYTES, "bytes")
    with file.open("rb") as stream:
        try:
            archive = zipfile.ZipFile(stream)
        except _BROKEN:
            raise _refused("it is not a zip archive, or is cut short") from None
        with archive:
            yield Bundle(archive)


def _check_members(members: Sequence[zipfile.ZipInfo]) -> None:
    unpacked = sum(member.file_size for member in members if member.filename != MANIFEST)
    limits.enforce("data in the bundle", unpacked, limits.IMPORT_BYTES, "bytes unpacked")
    seen = set()
    for member in members:
        name = member.orig_filename
        if not layout.is_portable(name.removesuffix("/")) or stat.S_ISLNK(member.external_attr >> 16):
            raise _refused(f"{_shown(name)} leads out of the store")
        if name in seen:
            raise _refused(f"it has {_shown(name)} twice")
        # The other methods unpack a whole block at once, however large.
        if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise _refused(f"{_shown(name)} is not packed with deflate")
        seen.add(name)
        limit = _MANIFEST_BYTES if name == MANIFEST else layout.FILE_BYTES
        limits.enforce("data in one file of the bundle", member.file_size, limit, "bytes")


def _manifest(data: bytes) -> Manifest:
    try:
        value = layout.parse_json(data)
        layout.check_format(value)
        return checked(Manifest, value)
    except RefusedError:
        raise _refused(f"its {MANIFEST} is malformed") from None


def _shown(name: str) -> str:
    return ascii(redact(name[:200]))


def _refused(cause: str) -> RefusedError:
    return RefusedError(
        "invalid_bundle", f"This is not a whole Postil bundle: {cause}. Nothing was imported."
    )

"""A store as files, the same in git and in a bundle. docs/sync.md describes it, and it never changes.

Each revision, run, purge and project record is a file of its own that is never edited, so two machines
cannot collide on one. Only pages and artifacts change in place.
"""

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from postil_core.base.errors import PostilError, RefusedError
from postil_core.base.files import unify_line_ends
from postil_core.base.secrets import redact
from postil_core.engine.memory_md.folder import MemoryMdFile
from postil_core.features.exchange.sync.join import id_from
from postil_core.features.workflows.artifacts.content import as_text
from postil_core.features.workflows.artifacts.manifest import FOLDER, Artifact, is_portable_name
from postil_core.formats.records import ID, SCOPE, ProjectRecord, Purge, checked, invalid
from postil_core.model.revision import Revision
from postil_core.model.run import Run

FORMAT = 1
FORMAT_FILE = "format.json"
MEMORIES = "memories"
PURGED = "purged.json"
# Room for the longest content and description, even when every character is escaped.
FILE_BYTES = 16 * 1024 * 1024

_FENCE = "---\n"
_MEMORY_FOLDER = re.compile(rf"{MEMORIES}/[0-9a-f]{{2}}/({ID})(?:/.*)?")

Files = Mapping[str, bytes]


class Page(NamedTuple):
    """MEMORY.md or a topic file."""

    scope: str
    name: str

    @property
    def path(self) -> str:
        return f"pages/{self.scope}/{self.name}"


class Listed(NamedTuple):
    """An artifact with its bytes."""

    entry: Artifact
    data: bytes


@dataclass
class SyncPayload:
    projects: list[ProjectRecord] = field(default_factory=list)
    revisions: list[Revision] = field(default_factory=list)
    purges: list[Purge] = field(default_factory=list)
    runs: list[Run] = field(default_factory=list)
    pages: dict[Page, str] = field(default_factory=dict)
    artifacts: dict[str, Listed] = field(default_factory=dict)
    problems: list[str] = field(default_factory=list)


def read(files: Files) -> SyncPayload:
    """A bad file fails alone. One of a kind that this version does not know is passed over."""
    cargo = SyncPayload()
    for path in files:
        try:
            _read_into(cargo, path, files)
        except RefusedError as error:
            cargo.problems.append(f"{redact(path)} was left out. {error.message}")
    return cargo


def check_format(found: Any) -> None:
    """Takes the parsed object that states a format."""
    if not (isinstance(found, dict) and type(found.get("format")) is int):
        raise invalid("it states no format")
    if found["format"] > FORMAT:
        message = f"That was written by a newer Postil (format {found['format']}; this one reads {FORMAT})."
        raise PostilError("store_too_new", f"{message} Upgrade Postil.")


def folder_of(memory_id: str) -> str:
    return f"{MEMORIES}/{memory_id[:2]}/{memory_id}"


def memory_id_in(path: str) -> str | None:
    found = _MEMORY_FOLDER.fullmatch(path)
    return found[1] if found else None


def path_of(record: Revision | Run | Purge | ProjectRecord) -> str:
    match record:
        case Revision():
            return f"{folder_of(record.memory_id)}/{record.depth:03}-{record.rev}.md"
        case Run():
            return f"{folder_of(record.memory_id)}/run-{record.id}.json"
        case Purge():
            return f"{folder_of(record.memory_id)}/{PURGED}"
        case ProjectRecord():
            return f"projects/{record.id}/{id_from(record.model_dump_json())}.json"


def bytes_of(record: Revision | Run | Purge | ProjectRecord) -> bytes:
    """A revision is Markdown, with all but its content as front matter."""
    fields = record.as_json()
    if not isinstance(record, Revision):
        return as_json(fields)
    content = fields["snapshot"].pop("content")
    return b"".join([_FENCE.encode(), as_json(fields), f"{_FENCE}{content}\n".encode()])


def files_of(path: str, artifact: Listed) -> dict[str, bytes]:
    return {path: artifact.data, f"manifest/{path}.json": as_json(artifact.entry.as_json())}


def is_portable(path: str) -> bool:
    """Whether it stays below its folder, on any system."""
    return all(map(is_portable_name, path.split("/")))


def as_json(value: Any) -> bytes:
    return f"{json.dumps(value, indent=2, ensure_ascii=False)}\n".encode()


def parse_json(data: bytes | str) -> Any:
    try:
        return json.loads(data)
    except (ValueError, RecursionError):
        raise invalid("it is not JSON") from None


def _read_into(cargo: SyncPayload, path: str, files: Files) -> None:
    data, name = files[path], path.rpartition("/")[2]
    match path.split("/"):
        case ["memories", _, _, _] if name.endswith(".md"):
            cargo.revisions.append(_revision(data))
        case ["memories", _, _, "purged.json"]:
            cargo.purges.append(checked(Purge, parse_json(data)))
        case ["memories", _, _, _] if name.startswith("run-"):
            cargo.runs.append(checked(Run, parse_json(data)))
        case ["projects", _, _]:
            cargo.projects.append(checked(ProjectRecord, parse_json(data)))
        case ["pages", scope, *parts] if name.endswith(".md"):
            cargo.pages[_page(scope, parts)] = unify_line_ends(MemoryMdFile(data).text)
        case ["manifest", *parts] if name.endswith(".json"):
            listed = "/".join(parts).removesuffix(".json")
            cargo.artifacts[listed] = _artifact(listed, data, files)


def _revision(data: bytes) -> Revision:
    try:
        text = data.decode()
    except UnicodeDecodeError:
        raise invalid("it is not UTF-8 text") from None
    head, fence, content = text.removeprefix(_FENCE).partition(f"\n{_FENCE}")
    fields = parse_json(head)
    if not (fence and isinstance(fields, dict) and isinstance(fields.get("snapshot"), dict)):
        raise invalid("it has no front matter")
    fields["snapshot"]["content"] = content.removesuffix("\n")
    return checked(Revision, fields)


def _page(scope: str, parts: list[str]) -> Page:
    page = Page(scope, "/".join(parts))
    if not (re.fullmatch(SCOPE, scope) and is_portable(page.name)) or any(p.startswith(".") for p in parts):
        raise invalid("its path is not one for a page")
    return page


def _artifact(path: str, entry: bytes, files: Files) -> Listed:
    artifact = checked(Artifact, parse_json(entry))
    if not (path.startswith(f"{FOLDER}/") and is_portable(path) and path in files):
        raise invalid("it lists no file under artifacts/")
    if not re.fullmatch(SCOPE, artifact.scope):
        raise invalid("the scope is malformed")
    as_text(files[path])
    return Listed(artifact, files[path])

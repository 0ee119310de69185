"""A document's items on the code: the rules that apply to a file, and the links to what an item names."""

import posixpath
import re
from collections.abc import Collection, Mapping, Sequence
from hashlib import sha256
from pathlib import Path, PurePosixPath

from postil_core.code.files import globs
from postil_core.code.files.trees import LiveTree
from postil_core.code.following.resolve import Placed
from postil_core.engine.context import Context
from postil_core.engine.in_place.once import said_once
from postil_core.git.facts import head_stamp
from postil_core.model.anchor import Written
from postil_core.model.memory import Memory
from postil_core.model.origin import TEXT_REV_CHARS
from postil_core.store import documents
from postil_core.store.db import Db


async def rules_for(db: Db, path: str, *, is_folder: bool = False, with_general: bool = True) -> list[Memory]:
    """The nearest first, and each file's in their order. The general ones are the root's, with no pattern."""
    if not (layer := documents.layer_of(db)):
        return []
    place = PurePosixPath(path)
    folders = [
        "" if each == PurePosixPath() else str(each) for each in (*[place][:is_folder], *place.parents)
    ]
    rules = await documents.rules_in(layer, folders, with_general=with_general)
    ranked = [(nearness, rule) for rule in rules if (nearness := _nearness(rule, path))]
    ranked.sort(key=lambda pair: (-pair[0], pair[1].file, pair[1].in_file and pair[1].in_file.line))
    return await said_once(db, [rule for _, rule in ranked])


def is_shown(memory: Memory, place: Placed) -> bool:
    """What a document names and is gone is for `check --docs`, and raises no alarm on the code."""
    return memory.origin != "document" or place.state != "detached"


async def link_documents(context: Context, db: Db, paths: Collection[str] | None) -> bool:
    """Link the items that may name something in these files; with None, the decision records. Say if any were.

    Linking a whole document would parse much of the repository, so it waits until a file is looked at.
    """
    if not (layer := documents.layer_of(db)):
        return False
    project, offload = await context.project(), context.offload
    buffers = offload.buffers_in(project.root)
    words = None if paths is None else _words_in(LiveTree(project.root, buffers), paths)
    head = sha256(head_stamp(project.tree).encode()).hexdigest()[:TEXT_REV_CHARS]
    if items := await documents.unlinked(layer, words, head):
        await layer.update(await offload.run(_linked, project.root, buffers, items, head))
    return bool(items)


def _nearness(rule: Memory, path: str) -> float:
    """0 where it does not apply. A pattern is a little nearer than the folder that it begins with."""
    assert rule.in_file
    if not rule.in_file.patterns:
        return 1 + len(PurePosixPath(rule.in_file.folder or "").parts)
    matching = (pattern for pattern in rule.in_file.patterns if globs.matcher(pattern)(path))
    return max((1.5 + re.split(r"[*?{\[]", each)[0].lstrip("/").count("/") for each in matching), default=0)


def _words_in(tree: LiveTree, paths: Collection[str]) -> set[str]:
    names = {word for path in paths for word in re.findall(r"\w+", PurePosixPath(path).stem)}
    return names.union(*(file.words() for path in paths if (file := tree.file(path))))


def _linked(root: Path, buffers: Mapping[str, str], items: Sequence[Memory], head: str) -> list[Memory]:
    from postil_core.code.names.links import Linker

    with LiveTree(root, buffers) as tree:
        linker = Linker(tree, for_document=True)
        linker.prepare(item.content for item in items)
        for item in items:
            assert item.in_file
            folder = item.in_file.folder or posixpath.dirname(item.in_file.file)
            written = Written(note=item.in_file.file)
            item.anchors = [
                link.model_copy(update={"written": written}) for link in linker.anchors(item.content, folder)
            ]
            places = repr([(anchor.path, anchor.symbol) for anchor in item.anchors]).encode()
            item.rev = item.rev[:TEXT_REV_CHARS] + sha256(places).hexdigest()[:TEXT_REV_CHARS]
            item.in_file.linked_at = head
    return list(items)

"""`check --docs`: the paths and symbols that documents name, and that have moved or gone."""

import posixpath
from collections.abc import Mapping, Sequence
from pathlib import Path

from postil_core.base import limits
from postil_core.base.errors import ConflictError
from postil_core.base.files import decode_for_editing, encode_like
from postil_core.code.files.change import Change
from postil_core.code.files.trees import LiveTree
from postil_core.engine.in_place.files import write_in_repository
from postil_core.engine.in_place.layer import Layer
from postil_core.formats.markdown.references import Named, names_in, with_names
from postil_core.model.finding import Fixed, Reference

Stale = dict[Named, str | None]
"""What each name should read now; None if its code is gone."""

_DOCUMENT_COMMITS = 8
# Each is twice as far back as the one before.
_STEPS_BACK = (0, *(2**power for power in range(13)))


def checked_documents(layer: Layer) -> dict[str, str]:
    """The paths of those that are prose, each with the folder that it speaks for."""
    return {
        path: role.folder for path, role in layer.listing.files.items() if role and role.kind != "mcp_memory"
    }


def stale_names(
    root: Path, buffers: Mapping[str, str], folders: Mapping[str, str], branch: Change | None = None
) -> dict[str, Stale]:
    """By document. With a branch, only what it moved or removed, or stands in a document that it changed."""
    from postil_core.code.names.outdated import Mention, Outdated

    with LiveTree(root, buffers) as tree:
        mentions = {}
        for path, folder in folders.items():
            file, beside = tree.file(path), posixpath.dirname(path)
            for named in names_in(file.text) if file and len(file.data) <= limits.CONTENT_BYTES else ():
                bases = (beside,) if named.is_link else tuple(dict.fromkeys((folder, beside, "")))
                mentions[path, named] = Mention(named.text, bases, named.is_link)
        outdated = Outdated(tree)
        found = outdated.among(set(mentions.values()), [branch.base]) if branch and branch.base else {}
        paths = {path for path in folders if not branch or path in branch.paths}
        if rest := {each for (path, _), each in mentions.items() if path in paths} - found.keys():
            found |= outdated.among(rest, _past_commits(tree, sorted(paths)))
        stale: dict[str, Stale] = {}
        for (path, named), mention in mentions.items():
            if mention in found:
                stale.setdefault(path, {})[named] = found[mention]
        return stale


def as_references(stale: Mapping[str, Stale]) -> list[Reference]:
    rows = {
        (path, named.line, named.text): now for path in sorted(stale) for named, now in stale[path].items()
    }
    return [
        Reference(file=path, line=line, text=text, state="moved" if now else "gone", now=now)
        for (path, line, text), now in rows.items()
    ]


def rewrite_moved(root: Path, stale: Mapping[str, Stale]) -> list[Fixed]:
    fixed = []
    for path, names in sorted(stale.items()):
        if moved := {named: now for named, now in names.items() if now}:
            text = decode_for_editing(data := (root / path).read_bytes())
            is_as_read = moved.keys() <= set(names_in(text))
            if not (
                is_as_read
                and write_in_repository(root, path, encode_like(data, with_names(text, moved)), data)
            ):
                raise ConflictError(
                    "conflict", f"{path} changed just now, so it was not rewritten. Try again."
                )
            fixed += [
                Fixed(file=path, was=was, now=now)
                for was, now in {n.text: now for n, now in moved.items()}.items()
            ]
    return fixed


def _past_commits(tree: LiveTree, documents: Sequence[str]) -> list[str]:
    """Newest first: some that changed the documents, whose authors saw that code, and a thinning line of others."""
    line = (
        tree.git.output("rev-list", "--first-parent", f"-{_STEPS_BACK[-1] + 1}", "HEAD", "--") or ""
    ).split()
    touching = (tree.git.output("rev-list", "--first-parent", "HEAD", "--", *documents) or "").split()
    spread = touching[:: -(-len(touching) // _DOCUMENT_COMMITS) or 1]
    wanted = {*(line[step] for step in _STEPS_BACK if step < len(line)), *line[-1:], *spread}
    return [*(commit for commit in line if commit in wanted), *(c for c in spread if c not in set(line))]

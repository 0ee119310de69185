"""A file can claim that a person wrote it, so that claim holds only when a person imports it."""

import hashlib
from collections.abc import Collection, Sequence

from postil_core.memories.memory import default_confidence, new_id
from postil_core.memories.revision import Revision, revision_of


def lowered(history: Sequence[Revision], known: Collection[str]) -> list[Revision]:
    """One memory's revisions without a person's standing. Those that the store has already stay as they are."""
    renamed: dict[str, str] = {}
    result = {}
    for revision in sorted(history, key=lambda each: each.depth):
        memory = revision.snapshot
        claims = (
            memory.source == "manual" or memory.protected or not renamed.keys().isdisjoint(revision.parents)
        )
        if not claims or revision.rev in known:
            continue
        rev = renamed[revision.rev] = lowered_rev(revision.rev)
        changes: dict[str, object] = {"rev": rev, "protected": False}
        if memory.source == "manual":
            changes |= {
                "source": "import",
                "confidence": min(memory.confidence, default_confidence("import")),
            }
        parents = [renamed.get(parent, parent) for parent in revision.parents]
        result[revision.rev] = revision.model_copy(
            update={
                "rev": rev,
                "parents": parents,
                "actor": "agent",
                "snapshot": memory.model_copy(update=changes),
            }
        )
    return [result.get(revision.rev, revision) for revision in history]


def lowered_rev(rev: str) -> str:
    """A changed revision is another revision. Its rev is derived, so that importing again adds nothing."""
    return hashlib.sha256(f"lowered {rev}".encode()).hexdigest()[: len(rev)]


def restoring(history: Sequence[Revision], heads: Sequence[Revision]) -> list[Revision]:
    """When the real thing arrives after its lowered copy, the revision that puts it in the copy's place."""
    copies = {lowered_rev(revision.rev) for revision in history}
    if not (replaced := [head for head in heads if head.rev in copies]):
        return []
    shown = history[0]
    joined = revision_of(
        shown.snapshot.model_copy(update={"rev": new_id()}),
        [shown.rev, *(head.rev for head in replaced)],
        "person",
    )
    joined.depth = 1 + max(revision.depth for revision in (shown, *replaced))
    return [joined]

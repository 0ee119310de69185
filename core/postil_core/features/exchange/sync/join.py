"""The three-way merge of two heads of one memory.

It is pure and reads no clock, and the rev that it gives follows from what it made. So every machine that
meets the same heads makes the very same revision, and none has to answer another's merge.
"""

import hashlib
import json
from collections.abc import Mapping, Sequence
from itertools import combinations
from typing import Any

from postil_core.base import limits
from postil_core.model.memory import Memory, content_digest
from postil_core.model.revision import Revision, heads_of, leading

History = Mapping[str, Revision]

# Changing one of these is an edit, which a retirement does not simply beat.
_EDITED = ("content", "name", "description", "tags", "type")
_SETS = ("tags", "anchors")
_CAUTIOUS = ("protected", "localOnly", "holdsSecret")
_UNKNOWN = object()


def joins(history: Sequence[Revision]) -> list[Revision]:
    """The revisions that join every two heads that do not contradict each other."""
    known = {revision.rev: revision for revision in history}
    while joined := next(
        filter(None, (_join(*pair, known) for pair in combinations(heads_of(known), 2))), None
    ):
        known[joined.rev] = joined
    return list(known.values())[len(history) :]


def ancestry(head: Revision, history: History) -> set[str]:
    """Its own rev too."""
    found, waiting = set(), [head.rev]
    while waiting:
        if (rev := waiting.pop()) in history and rev not in found:
            found.add(rev)
            waiting += history[rev].parents
    return found


def bases(heads: Sequence[Revision], history: History) -> list[Revision]:
    """The last revisions that all of them follow."""
    common = set.intersection(*(ancestry(head, history) for head in heads))
    return heads_of({rev: history[rev] for rev in common})


def derived(parents: Sequence[Revision], snapshot: Memory, resolves: str | None = None) -> Revision:
    """A revision that nobody chose, and that is the same wherever it is made."""
    revs = sorted(parent.rev for parent in parents)
    rev = id_from(*revs, resolves or "", json.dumps(snapshot.as_json(), sort_keys=True))
    return Revision(
        rev=rev,
        memory_id=snapshot.id,
        parents=revs,
        snapshot=snapshot.model_copy(update={"rev": rev}),
        actor="agent",
        depth=1 + max(parent.depth for parent in parents),
        resolves=resolves,
    )


def id_from(*parts: str) -> str:
    return hashlib.sha256("\0".join(parts).encode()).hexdigest()[:24]


def _join(one: Revision, other: Revision, history: History) -> Revision | None:
    first = leading([one, other])
    second = other if first is one else one
    base = _agreed([each.snapshot.as_json() for each in bases([one, other], history)])
    if _contradict(first, second, base, history):
        return None
    ours, theirs = first.snapshot.as_json(), second.snapshot.as_json()
    fields = {
        name: _merged(name, base.get(name, _UNKNOWN), ours.get(name, value), theirs.get(name, value))
        for name, value in (theirs | ours).items()
    }
    fields["updated"] = max(ours["updated"], theirs["updated"])
    fields["tags"] = fields["tags"][: limits.TAGS]
    return derived([one, other], Memory.model_validate(fields))


def _agreed(snapshots: Sequence[dict[str, Any]]) -> dict[str, Any]:
    """After merges that crossed there are several bases, and only what they agree on is known."""
    first, *rest = snapshots or [{}]
    return {name: value for name, value in first.items() if all(each.get(name) == value for each in rest)}


def _contradict(one: Revision, other: Revision, base: Mapping[str, Any], history: History) -> bool:
    alive = [head for head in (one, other) if head.snapshot.retired is None]
    if not alive:
        return False
    if len(alive) == 1 and not base.get("retired"):
        kept, retired = (one, other) if alive[0] is one else (other, one)
        since = ancestry(kept, history) - ancestry(retired, history)
        # Choosing a memory counts as an edit, or two opposite choices would retire both candidates.
        return (
            "retired" not in base
            or any(history[rev].resolves for rev in since)
            or any(
                getattr(kept.snapshot, name)
                not in (base.get(name, _UNKNOWN), getattr(retired.snapshot, name))
                for name in _EDITED
            )
        )
    texts = (one.snapshot.content, other.snapshot.content)
    return base.get("content") not in texts and len(set(map(content_digest, texts))) > 1


def _merged(name: str, base: Any, first: Any, second: Any) -> Any:
    if second in (base, first):
        return first
    if first == base:
        return second
    if name in _SETS:
        before = [] if base is _UNKNOWN else base
        kept = [each for each in first if each in second or each not in before]
        return kept + [each for each in second if each not in first and each not in before]
    if name in _CAUTIOUS:
        return True
    # Of a restore against a second retirement, the restore stands.
    return None if name == "retired" and None in (first, second) else first

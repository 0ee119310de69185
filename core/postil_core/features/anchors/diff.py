"""The code of a memory as it was last confirmed, and as it is now."""

import difflib
import textwrap
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from pydantic import Field

from postil_core.base.json_models import Model
from postil_core.code.files.trees import LiveTree
from postil_core.code.following.resolve import AnchorResolver
from postil_core.engine.context import Context
from postil_core.engine.lookup import Addressed
from postil_core.features.anchors.lookup import anchored_here
from postil_core.model.anchor import Anchor, CommitSummary, Location
from postil_core.model.origin import Originated

if TYPE_CHECKING:
    from postil_core.code.suspicion.reason import Reason


class Focus(Model):
    """Where a diff opens: at what bears on the note, or else at the first difference."""

    then_line: int = Field(description="A line of `then`, from 1.")
    now_line: int = Field(description="A line of `now`, from 1.")
    hunks: list[int] = Field(description="The hunks of `diff` that bear on the note, counted from 0.")


class Compared(Location):
    then: str | None = Field(description="Null if the code was not kept, and git does not have it.")
    now: str | None = Field(description="Null if it is detached.")
    diff: str = Field(description="The two as a unified diff.")
    focus: Focus | None = Field(None, description="Null unless there are two versions, and they differ.")
    commits: list[CommitSummary] = Field([], description="Those that changed the code since, newest first.")


class DiffResult(Originated):
    id: str
    name: str
    root: str = Field(description="The folder that the paths start from.")
    anchors: list[Compared]


async def diff(context: Context, request: Addressed) -> DiffResult:
    memory, placements = await anchored_here(context, request)
    run, root = context.offload.run, placements.root
    anchors = await run(_compare_all, root, placements.buffers, memory.anchors, memory.content)
    return DiffResult(id=memory.id, name=memory.name, root=str(root), anchors=anchors, **memory.origin_fields)


def _compare_all(root: Path, buffers: Mapping[str, str], anchors: list[Anchor], note: str) -> list[Compared]:
    with LiveTree(root, buffers) as tree:
        resolver = AnchorResolver(tree)
        return [_compare(tree, resolver, anchor, anchors, note) for anchor in anchors]


def _compare(
    tree: LiveTree, resolver: AnchorResolver, anchor: Anchor, anchors: list[Anchor], note: str
) -> Compared:
    from postil_core.code.following.accepted import accepted
    from postil_core.code.following.commits import commits_since
    from postil_core.code.following.snapshot import shown_code

    anchor = resolver.follower.grounded(anchor)
    at, spot = resolver.follower.follow(anchor)
    seen, then = accepted(tree, anchor, spot)
    now = shown_code(spot) if spot and not anchor.glob else None
    reasons = resolver.reasons(note, anchor, anchors, spot) if spot and at.state == "changed" else []
    at.suspect, at.reasons = bool(reasons), [reason.text for reason in reasons]
    lines, focus = [], None
    if then is not None and (now is not None or not spot):
        old, new = [textwrap.dedent(code).split("\n") if code else [] for code in (then, now)]
        lines = list(difflib.unified_diff(old, new, f"then: {seen.path}", f"now: {at.path}", lineterm=""))
        focus = _focus(old, new, reasons) if lines and spot else None
    commits = commits_since(resolver.follower, anchor, at)
    return Compared(**dict(at), then=then, now=now, diff="\n".join(lines), focus=focus, commits=commits)


def _focus(old: list[str], new: list[str], reasons: "Sequence[Reason]") -> Focus:
    """The hunks are those of `unified_diff`, which groups the same opcodes."""
    hunks = list(difflib.SequenceMatcher(None, old, new).get_grouped_opcodes())
    edits = [(number, edit) for number, hunk in enumerate(hunks) for edit in hunk if edit[0] != "equal"]

    def distance(edit: tuple[str, int, int, int, int], reason: "Reason") -> int:
        line, (first, last) = (
            (reason.now_line, edit[3:]) if reason.now_line else (reason.then_line, edit[1:3])
        )
        return max(first + 1 - (line or 0), (line or 0) - last, 0)

    bearing = [min(edits, key=lambda each: distance(each[1], reason)) for reason in reasons] or edits[:1]
    _, (_, then_start, _, now_start, _) = bearing[0]
    return Focus(
        then_line=(reasons and reasons[0].then_line) or min(then_start + 1, len(old) or 1),
        now_line=(reasons and reasons[0].now_line) or min(now_start + 1, len(new) or 1),
        hunks=list(dict.fromkeys(number for number, _ in bearing)) if reasons else [],
    )

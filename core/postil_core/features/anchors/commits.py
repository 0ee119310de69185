"""Asking which commits changed the code of many anchors, away from the event loop."""

from collections.abc import Sequence
from pathlib import Path

from postil_core.code.files.trees import LiveTree
from postil_core.engine.context import Context
from postil_core.model.anchor import Anchor, CommitSummary, Location


async def commits_of(
    context: Context, root: Path, found: Sequence[tuple[Anchor, Location]]
) -> list[list[CommitSummary]]:
    drifted = {index: pair for index, pair in enumerate(found) if pair[1].state in ("changed", "detached")}
    commits = await context.offload.run(_commits, root, drifted) if drifted else {}
    return [commits.get(index, []) for index in range(len(found))]


def _commits(root: Path, drifted: dict[int, tuple[Anchor, Location]]) -> dict[int, list[CommitSummary]]:
    from postil_core.code.following.commits import commits_since
    from postil_core.code.following.follow import Follower

    with LiveTree(root) as tree:
        follower = Follower(tree)
        return {
            index: commits_since(follower, follower.grounded(anchor), at)
            for index, (anchor, at) in drifted.items()
        }

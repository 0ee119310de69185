"""The points at which a feature joins in work that does not know it. Each hook is an async function."""

from collections.abc import Callable
from typing import Any, Literal

Hook = Literal[
    "relinked",  # (context, memories, before, saved_s) -> the anchors of each, for bullets typed in MEMORY.md
    "after_write",  # (context), once a write is committed and its lock is free
    "scrub_record",  # (db, versions), in a transaction on the store and on each backup, in a purge
    "scrub_files",  # (context, versions) -> list[RemainingCopy], in a purge
    "prune",  # (home, roots), for work trees that are gone
    "diagnose",  # (context) -> list[Diagnosis], for `doctor`
    "rebuild",  # (context), in `reindex`
    "review_items",  # (context) -> list[ReviewItem]
    "settle",  # (writer, id, decision, content) -> WriteResult | None, for one of those items
]
Hooks = Callable[[Hook], list[Callable[..., Any]]]

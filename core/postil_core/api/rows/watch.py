"""The watcher. What looks at the work tree is slow, so that a sidecar keeps it away from hover."""

from postil_core.api.operation import Feature, rows_in

row = rows_in("features.capture.watch")
slow_row = rows_in("features.capture.watch", slow=True)

FEATURE = Feature(
    section="Learn",
    operations=[
        slow_row("watch status", "status:status", "Show the watcher and its open window."),
        slow_row("watch note", "signals:note", "Say why, about the work in hand.", writes=True),
        slow_row("watch flush", "signals:flush", "Decide on the work so far, now.", writes=True),
        slow_row("watch audit", "audit:audit", "Show what the watcher decided, and why."),
        row("watch mode", "mode:mode", "Show or set how your editors watch.", writes=True),
    ],
    hooks={
        "diagnose": "features.capture.watch.upkeep:diagnose",
        "prune": "features.capture.watch.state:prune",
        "scrub_files": "features.capture.watch.upkeep:scrub_files",
    },
)

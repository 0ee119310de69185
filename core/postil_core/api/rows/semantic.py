"""Search by meaning."""

from postil_core.api.operation import Feature, rows_in

row = rows_in("features.recall.semantic")
slow_row = rows_in("features.recall.semantic", slow=True)

FEATURE = Feature(
    section="Recall",
    operations=[
        slow_row(
            "semantic download",
            "setup:download",
            "Download the model (23 MB), which turns it on.",
            writes=True,
        ),
        slow_row("semantic index", "setup:index", "Make the missing vectors now, and wait."),
        row("semantic status", "setup:status", "Show whether it is on, and how far along."),
    ],
    hooks={
        "after_write": "features.recall.semantic.background:after_write",
        "diagnose": "features.recall.semantic.setup:diagnose",
        "rebuild": "features.recall.semantic.setup:rebuild",
        "scrub_files": "features.recall.semantic.setup:scrub_files",
    },
)

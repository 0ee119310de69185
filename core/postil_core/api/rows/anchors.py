"""Memories on code."""

from postil_core.api.operation import Feature, rows_in

row = rows_in("features.anchors")

FEATURE = Feature(
    section="Code",
    operations=[
        row("at", "at:at", "List the memories on a file or a symbol."),
        row("check", "check:check", "Check whether the code under each memory has changed or is gone."),
        row("diff", "diff:diff", "Show a memory's code as it was and as it is."),
        row(
            "confirm", "confirm:confirm", "Say that a memory still holds after its code changed.", writes=True
        ),
        row("attach", "attach:attach", "Anchor a memory somewhere else.", writes=True),
    ],
    hooks={
        "relinked": "features.anchors.rewriting:after_typing",
        "scrub_files": "features.anchors.upkeep:scrub_files",
        "diagnose": "features.anchors.upkeep:diagnose",
        "rebuild": "features.anchors.upkeep:rebuild",
    },
)

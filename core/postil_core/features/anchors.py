"""Memories on code."""

from postil_core.operations import Feature, Operation

FEATURE = Feature(
    section="Code",
    operations=[
        Operation("at", "anchors.at:at", "List the memories that are anchored in a file or on a symbol."),
        Operation(
            "check", "anchors.check:check", "Say of each anchor whether its code has changed or is gone."
        ),
        Operation("diff", "anchors.diff:diff", "Show a memory's code as it was and as it is."),
        Operation(
            "confirm", "anchors.tending:confirm", "Say that a memory holds for its changed code.", writes=True
        ),
        Operation("attach", "anchors.tending:attach", "Anchor a memory somewhere else.", writes=True),
    ],
    error_codes=["place_not_found", "ambiguous_place", "not_anchored", "anchor_detached", "unknown_base"],
    hooks={"scrub_files": "anchors.forgetting:scrub_files", "rebuild": "anchors.forgetting:rebuild"},
)

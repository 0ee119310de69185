"""Carrying the store between machines, and settling what they disagree on."""

from postil_core.operations import Feature, Operation

FEATURE = Feature(
    section="Exchange",
    operations=[
        Operation(
            "ambiguity list", "sync.ambiguities:list_ambiguities", "List what two stores disagreed on."
        ),
        Operation("ambiguity show", "sync.ambiguities:show", "Show every side of an ambiguity."),
        Operation(
            "ambiguity resolve", "sync.resolve:resolve", "Keep ours, theirs, both or a new text.", writes=True
        ),
    ],
    error_codes=[
        "ambiguity_not_found",
        "invalid_record",
    ],
    hooks={"review_items": "sync.reviewing:review_items", "settle": "sync.reviewing:settle"},
)

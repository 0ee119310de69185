"""Raw records, and their curation into memories."""

from postil_core.operations import Feature, Operation

FEATURE = Feature(
    section="Learn",
    operations=[
        Operation(
            "capture", "capture.capturing:capture", "Store a raw record of some work.", writes=True, slow=True
        ),
        Operation(
            "curate",
            "capture.curation:curate",
            "Turn the waiting captures into memories.",
            writes=True,
            slow=True,
        ),
        Operation(
            "remember",
            "capture.curation:remember",
            "Capture some work, and curate it at once.",
            writes=True,
            slow=True,
        ),
        Operation(
            "activity", "capture.activity:activity", "List the project's captures, curation runs and scans."
        ),
        Operation("activity show", "capture.activity:show_event", "Show one capture, curation run or scan."),
    ],
    error_codes=["event_not_found", "no_provenance"],
    hooks={"scrub_record": "capture.scrubbing:scrub_record"},
)

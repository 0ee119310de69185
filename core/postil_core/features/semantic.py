"""Search by meaning."""

from postil_core.operations import Feature, Operation

FEATURE = Feature(
    section="Recall",
    operations=[
        Operation(
            "semantic download",
            "semantic.setup:download",
            "Download the model (23 MB), which turns it on.",
            writes=True,
            slow=True,
        ),
        Operation(
            "semantic index", "semantic.setup:index", "Make the missing vectors now, and wait.", slow=True
        ),
        Operation("semantic status", "semantic.setup:status", "Show whether it is on, and how far along."),
    ],
    error_codes=["download_failed", "model_missing", "model_unusable"],
    hooks={
        "findings": "semantic.setup:findings",
        "rebuild": "semantic.setup:rebuild",
        "scrub_files": "semantic.setup:scrub_files",
    },
)

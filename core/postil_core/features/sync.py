"""Carrying the store between machines, and settling what they disagree on."""

from postil_core.operations import Feature, Operation

FEATURE = Feature(
    section="Exchange",
    operations=[
        Operation(
            "sync",
            "sync.syncing:sync",
            "Commit the store, and merge what the remote has.",
            writes=True,
            slow=True,
        ),
        Operation(
            "sync init", "sync.syncing:init", "Give the store a remote, or join one.", writes=True, slow=True
        ),
        Operation("sync include", "sync.scopes:include", "Let this project sync.", writes=True),
        Operation("sync exclude", "sync.scopes:exclude", "Keep this project from syncing.", writes=True),
        Operation(
            "merge", "sync.merging:merge", "Merge another store into this one.", writes=True, slow=True
        ),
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
        "foreign_repository",
        "git_failed",
        "git_missing",
        "invalid_record",
        "login_refused",
        "push_rejected",
        "remote_unreachable",
        "store_not_found",
    ],
    hooks={
        "scrub_files": "sync.syncing:copies_in_git",
        "review_items": "sync.reviewing:review_items",
        "settle": "sync.reviewing:settle",
    },
)

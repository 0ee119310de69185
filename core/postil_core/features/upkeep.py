"""Looking after the store."""

from postil_core.operations import Feature, Operation

FEATURE = Feature(
    section="Upkeep",
    operations=[
        Operation(
            "doctor",
            "upkeep.doctor:doctor",
            "Check the store, the config, git and the editors.",
            slow=True,
            checks_config=False,
        ),
        Operation(
            "reindex", "upkeep.reindex:reindex", "Rebuild all that is derived.", writes=True, slow=True
        ),
        Operation("stats", "upkeep.stats:stats", "Count what the store holds."),
        Operation("config show", "config.show:show", "Show each setting and where it came from."),
        Operation("project list", "projects.link:list_projects", "List the projects in the store."),
        Operation(
            "project link", "projects.link:link", "Join this folder's project to another.", writes=True
        ),
        Operation(
            "contract",
            "contract:contract",
            "Show the versions, operations and error codes.",
            checks_config=False,
        ),
    ],
    error_codes=[
        "disk_full",
        "internal",
        "invalid_config",
        "invalid_params",
        "io_failed",
        "migration_failed",
        "no_project",
        "permission_denied",
        "project_not_found",
        "read_only",
        "skill_mismatch",
        "store_busy",
        "store_damaged",
        "store_too_new",
    ],
)

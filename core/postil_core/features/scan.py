"""Starting from what a repository already knows."""

from postil_core.operations import Feature, Operation

FEATURE = Feature(
    section="Learn",
    operations=[
        Operation("init", "scan.configure:init", "Choose the model that scan asks.", writes=True, slow=True),
        Operation(
            "scan",
            "scan.scanning:scan",
            "Ask a model for this repository's lasting knowledge.",
            writes=True,
            slow=True,
        ),
        Operation(
            "scan save",
            "scan.scanning:save",
            "Save the chosen candidates of a dry run.",
            writes=True,
            slow=True,
        ),
        Operation(
            "repo index",
            "repo.indexing:index",
            "Index this work tree's files, history and code.",
            writes=True,
            slow=True,
        ),
        Operation("repo status", "repo.indexing:status", "Show what the repository index holds.", slow=True),
    ],
    error_codes=[
        "file_not_found",
        "git_failed",
        "input_budget_too_small",
        "invalid_reply",
        "invalid_repo_settings",
        "llm_bad_response",
        "llm_cut_off",
        "llm_invalid_settings",
        "llm_key_missing",
        "llm_not_configured",
        "llm_prompt_too_large",
        "llm_rate_limited",
        "llm_refused",
        "llm_request_failed",
        "llm_timeout",
        "llm_unauthorized",
        "llm_unavailable",
        "llm_unreachable",
        "no_candidates",
        "nothing_to_scan",
    ],
    hooks={
        "findings": "scan.upkeep:findings",
        "rebuild": "repo.indexing:rebuild",
        "scrub_files": "scan.upkeep:scrub_files",
    },
)

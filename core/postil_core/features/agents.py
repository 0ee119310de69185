"""What coding agents use beside the memories themselves: workflows, artifacts and retros."""

from postil_core.operations import Feature, Operation

FEATURE = Feature(
    section="Agents",
    operations=[
        Operation("workflow new", "workflows.read:new", "Print a runbook to fill in."),
        Operation("workflow list", "workflows.read:list_workflows", "List the workflows and how they fared."),
        Operation("workflow find", "workflows.read:find_workflows", "Find the workflows for a task."),
        Operation("workflow show", "workflows.read:show", "Show a workflow's runbook, or its checklist."),
        Operation("workflow validate", "workflows.validate:validate", "Check runbooks and their scripts."),
        Operation("workflow record", "workflows.record:record", "Record how a workflow went.", writes=True),
        Operation("artifact add", "artifacts.write:add", "Keep a script, template or snippet.", writes=True),
        Operation("artifact list", "artifacts.read:list_artifacts", "List the artifacts."),
        Operation("artifact show", "artifacts.read:show", "Show an artifact."),
        Operation("artifact update", "artifacts.write:update", "Replace or accept an artifact.", writes=True),
        Operation("artifact remove", "artifacts.write:remove", "Delete an artifact.", writes=True),
        Operation("artifact check", "artifacts.read:check", "Compare the artifacts with the manifest."),
        Operation("retro daily", "retros.retro:daily", "Report on the last 24 hours.", slow=True),
        Operation("retro weekly", "retros.retro:weekly", "Report on the last 7 days.", slow=True),
    ],
    error_codes=[
        "agent_config_invalid",
        "artifact_exists",
        "artifact_not_found",
        "artifact_outside_store",
        "file_not_found",
        "manifest_invalid",
        "not_a_workflow",
        "setup_failed",
        "workflow_invalid",
    ],
    hooks={
        "validate": "workflows.parse:require_runbook",
        "scrub_record": "store.workflow_runs:scrub",
        "findings": "artifacts.read:findings",
    },
)

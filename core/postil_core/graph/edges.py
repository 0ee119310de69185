"""The edges that lead from a workflow to its artifacts."""

from postil_core.memories.memory import Memory


def artifact_targets(memory: Memory) -> list[tuple[str, str]]:
    if memory.type != "workflow" or "reusable_scripts" not in memory.content:
        return []
    from postil_core.workflows.parse import check_runbook

    runbook, _ = check_runbook(memory.content)
    scripts = runbook.reusable_scripts if runbook else []
    return [("path" if script.owner == "repo" else "artifact", script.path) for script in scripts]

"""Small valid runbooks."""

import json


def runbook(goal, *commands, triggers=None, **more):
    steps = [{"id": f"step-{number}", "run": run} for number, run in enumerate(commands or ["make"], 1)]
    fields = {"goal": goal, "triggers": triggers or [goal], "steps": steps, "stop_conditions": ["In doubt"]}
    return "".join(
        f"{key}: {json.dumps(value)}\n" for key, value in {"schema_version": 1, **fields, **more}.items()
    )


def save_workflow(postil, name, content, *flags):
    return postil(
        "save", "--name", name, "--type", "workflow", "--keep-similar", "--content", content, *flags
    )

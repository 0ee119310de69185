"""Running an operation from the command line."""

import asyncio
import inspect
import sys
from collections.abc import Awaitable, Callable, Mapping
from contextlib import aclosing
from pathlib import Path
from typing import Any, TypeVar

import click

from postil_core.api.table import operations
from postil_core.base.errors import ConflictError, RefusedError
from postil_core.base.json_models import Model
from postil_core.base.workers import Offload
from postil_core.engine.context import Context
from postil_server.cli.parameters import FREE_TEXT, parameters, tidy
from postil_server.cli.progress import progress_bar
from postil_server.cli.spec import Spec, launch_options
from postil_server.cli.terminal import is_console, say_json
from postil_server.launch import Launch, without_pydantic_plugins

Result = TypeVar("Result")

_UNDECIDED = ("duplicate_found", "similar_found", "proposed")


class _OperationCommand(click.Command):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        ctx.meta["typed"] = list(args)
        return super().parse_args(ctx, ["--help"] if args == ["-h"] else args)


def as_click_command(spec: Spec) -> click.Command:
    operation = operations()[spec.name]
    fields = operation.request_type.model_fields

    def run(**typed: Any) -> int:
        launch = click.get_current_context().ensure_object(Launch)
        values = tidy(typed, spec)
        if spec.prepare:
            spec.prepare(values)
        try:
            result = run_operation(
                launch, spec.name, {name: value for name, value in values.items() if name in fields}
            )
        except ConflictError as error:
            if spec.on_conflict and not launch.json:
                spec.on_conflict(error.details)
            raise
        if launch.json:
            say_json(result.as_json())
        else:
            spec.show(*(result, values)[: len(inspect.signature(spec.show).parameters)])
        if spec.status:
            return spec.status(result, values)
        return 3 if getattr(result, "status", None) in _UNDECIDED else 0

    takes_text = any(name in FREE_TEXT for name in spec.arguments)
    examples = "".join(f"\n  postil {example}" for example in spec.examples)
    return _OperationCommand(
        spec.name.rpartition(" ")[2],
        callback=run,
        params=[*parameters(spec, fields), *launch_options(shown=False)],
        help=f"{operation.summary}\n\n{inspect.getdoc(spec.show) or ''}",
        epilog=f"\b\nExamples:{examples}" if examples else None,
        # With -h known, click would pick that letter out of a text that starts with a dash.
        context_settings={"ignore_unknown_options": True, "help_option_names": ["--help"]}
        if takes_text
        else None,
    )


def run_operation(launch: Launch, name: str, params: Mapping[str, Any]) -> Model:
    return in_context(launch, lambda context: operations()[name].run(context, params))


def in_context(
    launch: Launch, work: Callable[[Context], Awaitable[Result]], offload: Offload | None = None
) -> Result:
    """Open the store, do the work as whoever is at this terminal, and close it again."""

    async def whole() -> Result:
        actor = "person" if launch.user_confirmed or is_console(sys.stderr) else "agent"
        async with aclosing(launch.open_store(offload)) as store:
            with progress_bar() as progress:
                return await work(launch.context(store, _current_folder(), actor=actor, progress=progress))

    with without_pydantic_plugins():
        return asyncio.run(whole())


def _current_folder() -> Path:
    try:
        return Path.cwd()
    except FileNotFoundError:
        raise RefusedError(
            "no_project", "The current folder no longer exists. Change to one that does."
        ) from None

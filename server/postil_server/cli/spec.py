"""What a command declares beyond its operation, and the flags that every command takes."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import click

from postil_server.launch import Launch

Values = dict[str, Any]


@dataclass(frozen=True)
class Spec:
    name: str
    show: Callable[..., None]
    arguments: Sequence[str]
    examples: Sequence[str]
    extra: Sequence[click.Parameter]
    hide: Sequence[str]
    prepare: Callable[[Values], None] | None
    status: Callable[[Any, Values], int] | None
    on_conflict: Callable[[dict[str, Any]], None] | None


def launch_options(*, shown: bool) -> list[click.Parameter]:
    """They are on every level, so that they work before and after a subcommand."""

    def remember(ctx: click.Context, parameter: click.Parameter, value: object) -> None:
        if value:
            setattr(ctx.ensure_object(Launch), parameter.name or "", value)

    flags = [
        ("--home", "DIR", "The store to use."),
        ("--project", "PROJECT", "A folder, or a project's id or name; by default the current folder."),
        ("--json", None, "Print one JSON document, errors included."),
        ("--read-only", None, "Refuse every write."),
        ("--user-confirmed", None, "Act as the user, who asked for this."),
    ]
    return [
        click.Option(
            [flag],
            metavar=value,
            is_flag=not value,
            help=text,
            hidden=not shown,
            expose_value=False,
            callback=remember,
        )
        for flag, value, text in flags
    ]

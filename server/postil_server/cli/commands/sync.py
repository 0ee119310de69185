"""Carrying the store between machines, and settling what they disagree on."""

from __future__ import annotations

from textwrap import indent
from typing import TYPE_CHECKING

import click

from postil_server.cli.spec import Values, branch, command
from postil_server.cli.terminal import hint, say, table

if TYPE_CHECKING:
    from postil_core.sync.ambiguities import Ambiguity, AmbiguityList
    from postil_core.writing.result import WriteResult

_SIDES = ("ours", "theirs", "both")

branch("ambiguity", "List and resolve what two stores disagree on.")


@command("ambiguity list", examples=["ambiguity list --pending"])
def ambiguity_list(result: AmbiguityList) -> None:
    """It covers every project."""
    rows = [[each.id[:8], each.status, each.kind, each.scope, each.name] for each in result.ambiguities]
    table(["id", "status", "kind", "scope", "name"], rows)
    hint("`postil ambiguity show ID` shows the sides." if rows else "There is none.")


@command("ambiguity show", arguments=["id"])
def ambiguity_show(result: Ambiguity) -> None:
    say(f"{result.name} ({result.kind}, {result.status})", bold=True)
    if result.base is not None:
        say("\nbefore", bold=True)
        say(indent(result.base, "  "), dim=True)
    for side in result.sides:
        say(f"\n{side.label}", end="", bold=True)
        facts = [f"rev {side.rev[:8]}", side.source, side.updated[:10], *(f"#{tag}" for tag in side.tags)]
        say(f"  {', '.join(facts)}{', retired' if side.retired else ''}", dim=True)
        say(indent("\n".join(filter(None, [side.description, side.content])), "  "))
    if result.status == "pending":
        hint(f"\npostil ambiguity resolve {result.id[:8]} --ours | --theirs | --both | --content TEXT")


def _keep_from_flags(values: Values) -> None:
    chosen = [side for side in _SIDES if values.get(side)] + ([values["keep"]] if "keep" in values else [])
    if len(chosen) > 1:
        raise click.UsageError("Give one side to keep.", click.get_current_context())
    if chosen:
        values["keep"] = chosen[0]


@command(
    "ambiguity resolve",
    arguments=["id"],
    extra=[click.Option([f"--{side}"], is_flag=True, help=f"The same as --keep {side}.") for side in _SIDES],
    prepare=_keep_from_flags,
    examples=["ambiguity resolve 3f9a1c2e --theirs", 'ambiguity resolve 3f9a1c2e --content "Retry 4 times."'],
)
def ambiguity_resolve(result: WriteResult) -> None:
    """What is not kept stays in the history. The next push settles it on the other machines."""
    say(f"Resolved {result.name}{', which is retired' if result.status == 'retired' else ''}.")

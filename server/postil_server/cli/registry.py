"""Declaring a command. An operation's flags derive from its request, so a declaration says only the rest."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

import click

from postil_core.api.operation import Section
from postil_core.api.table import features, operations
from postil_server.cli.spec import Spec, Values, launch_options

Show = TypeVar("Show", bound=Callable[..., None])


@dataclass(frozen=True)
class CommandEntry:
    summary: str
    section: Section
    build: Callable[[], click.Command]


REGISTRY: dict[str, CommandEntry] = {}
BRANCH_HELP: dict[str, str] = {}


def command(
    name: str,
    *,
    arguments: Sequence[str] = (),
    examples: Sequence[str] = (),
    extra: Sequence[click.Parameter] = (),
    hide: Sequence[str] = (),
    prepare: Callable[[Values], None] | None = None,
    status: Callable[[Any, Values], int] | None = None,
    on_conflict: Callable[[dict[str, Any]], None] | None = None,
) -> Callable[[Show], Show]:
    """Make the operation `name` a command, which the decorated function shows to a person.

    That function takes the result, and the typed values too if it has a second parameter; its docstring is
    more help. `arguments` are the fields typed by position, and `hide` those with no flag. `extra` flags
    reach `prepare`, which may change the values, and `status`, but not the request. `on_conflict` shows a
    conflict's details to a person.
    """

    def declare(show: Show) -> Show:
        def build() -> click.Command:
            from postil_server.cli.running import as_click_command

            return as_click_command(
                Spec(name, show, arguments, examples, extra, hide, prepare, status, on_conflict)
            )

        operation = operations()[name]
        section = next(feature.section for feature in features().values() if operation in feature.operations)
        REGISTRY[name] = CommandEntry(operation.summary, section, build)
        return show

    return declare


def branch(word: str, summary: str, more: str = "") -> None:
    """Describe a word that only groups commands, such as `review`."""
    BRANCH_HELP[word] = f"{summary}\n\n{more}"


def plain_command(path: str, section: Section) -> Callable[[click.Command], click.Command]:
    """Add a click command that is no operation, such as a server. `click.pass_obj` gives it the Launch."""

    def declare(made: click.Command) -> click.Command:
        made.params += launch_options(shown=False)
        REGISTRY[path] = CommandEntry((made.help or "").partition("\n")[0], section, lambda: made)
        return made

    return declare

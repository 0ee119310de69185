"""Starting the language server. The front doors do not import each other, so it is named as text."""

import pkgutil

import click

from postil_server.cli.spec import plain_command
from postil_server.launch import Launch, loading


@plain_command("lsp", "Code")
@click.command()
@click.option("--stdio", is_flag=True, hidden=True, expose_value=False, help="Some clients always pass this.")
@click.pass_obj
def lsp(launch: Launch) -> None:
    """Serve an editor, over LSP on stdio."""
    with loading():
        serve = pkgutil.resolve_name("postil_server.lsp.serving:serve")
    serve(launch)

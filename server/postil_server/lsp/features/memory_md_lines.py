"""A diagnostic on each bullet of an open MEMORY.md that will not be stored."""

import asyncio

from lsprotocol import types

from postil_core.base.home import GLOBAL
from postil_server.lsp.open_documents import Document
from postil_server.lsp.server import Sidecar

_TYPING_PAUSE_S = 0.3


def register(server: Sidecar) -> None:
    @server.on("opened")
    @server.on("changed")
    async def check(document: Document) -> None:
        if scope := _scope_of(server, document):
            await asyncio.sleep(_TYPING_PAUSE_S)
            if server.documents.get(document.uri) is document:
                server.set_diagnostics(document.uri, "summary", await _diagnostics(server, document, scope))

    @server.on("closed")
    async def clear(document: Document) -> None:
        server.set_diagnostics(document.uri, "summary", [])


def _scope_of(server: Sidecar, document: Document) -> str | None:
    if document.path is None or document.path.name != "MEMORY.md":
        return None
    scopes = (GLOBAL, document.path.parent.name)
    return next(
        (
            scope
            for scope in scopes
            if server.store.home.memory_md_file(scope).resolve() == document.path.resolve()
        ),
        None,
    )


async def _diagnostics(server: Sidecar, document: Document, scope: str) -> list[types.Diagnostic]:
    from postil_core.engine.memory_md.reconcile import refused_lines

    return [
        types.Diagnostic(
            document.range(refused.line - 1),
            refused.message.partition(", or pass --")[0].removesuffix(".") + ".",
            types.DiagnosticSeverity.Warning,
            code=refused.code,
            source="postil",
        )
        for refused in await refused_lines(
            await server.store.reader(), scope, document.text.removeprefix("\ufeff")
        )
    ]

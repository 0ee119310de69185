"""In an open document, a hint on each path or symbol that has moved or gone, and the fix for one that moved."""

import asyncio
from pathlib import Path

from lsprotocol import types

from postil_core.base.workers import Worker
from postil_core.git.snapshot import HEAD, NEVER, Snapshot
from postil_server.lsp.open_documents import Document, relative_path
from postil_server.lsp.server import Sidecar
from postil_server.lsp.tracking import tracker_of

_OWNER = "references"
_TYPING_PAUSE_S = 0.7


def register(server: Sidecar) -> None:
    checker = _Checker(server)
    tracker_of(server).listeners.append(checker.look)
    server.on("saved")(checker.forget)
    server.on("closed")(checker.clear)


def quick_fixes(server: Sidecar, document: Document, span: types.Range) -> list[types.CodeAction]:
    actions = []
    for hint in server.diagnostics(document.uri, _OWNER):
        (start, end), data = (hint.range.start, hint.range.end), hint.data or {}
        is_there = document.line(start.line)[document.column(start) : document.column(end)] == data["text"]
        if data["now"] and is_there and span.start.line <= start.line <= span.end.line:
            edit = types.WorkspaceEdit({document.uri: [types.TextEdit(hint.range, data["now"])]})
            title = f"Change {data['text']} to {data['now']}"
            actions.append(
                types.CodeAction(title, types.CodeActionKind.QuickFix, [hint], is_preferred=True, edit=edit)
            )
    return actions


class _Checker:
    """It reads history, which takes seconds, so it has a process of its own and nobody waits for it."""

    def __init__(self, server: Sidecar) -> None:
        self._server = server
        self._worker = Worker()
        self._checked: dict[str, tuple[Document, int, asyncio.Task[None]]] = {}

    async def look(self) -> None:
        for document in self._server.documents.all_open():
            if not (context := tracker_of(self._server).context(document.uri)).has_project:
                continue
            layer = (await context.in_place()).documents
            path = relative_path(layer.root, document.path)
            role = layer.listing.files.get(path or "")
            before, head = self._checked.get(document.uri), role and Snapshot(layer.project.tree).stamp(HEAD)
            if not (path and role and head):
                await self.clear(document)
            elif role.kind != "mcp_memory" and not (before and before[0] is document and before[1] == head):
                if before:
                    before[2].cancel()
                work = self._check(document, layer.root, path, role.folder, _TYPING_PAUSE_S * bool(before))
                self._checked[document.uri] = document, head, self._server.spawn(work)

    async def forget(self, _: Document) -> None:
        """The saved file may be the code that a document names."""
        self._checked = {uri: (document, NEVER, task) for uri, (document, _, task) in self._checked.items()}

    async def clear(self, document: Document) -> None:
        if checked := self._checked.pop(document.uri, None):
            checked[2].cancel()
            self._server.set_diagnostics(document.uri, _OWNER, [])

    async def _check(self, document: Document, root: Path, path: str, folder: str, pause_s: float) -> None:
        from postil_core.features.anchors.references import stale_names

        await asyncio.sleep(pause_s)
        stale = await self._worker.run(stale_names, root, {path: document.text}, {path: folder})
        hints = [
            types.Diagnostic(
                document.range(named.line - 1, named.column, named.column + len(named.text)),
                f"{named.text} is now {now}." if now else f"{named.text} is gone from the code.",
                types.DiagnosticSeverity.Hint,
                code="moved" if now else "gone",
                source="postil",
                data={"text": named.text, "now": now},
            )
            for named, now in stale.get(path, {}).items()
        ]
        self._server.set_diagnostics(document.uri, _OWNER, hints)

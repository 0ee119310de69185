"""Asking the editor where a word is defined, which its other language servers know better than Postil."""

import asyncio
import contextlib
import time
from pathlib import Path
from typing import Any

from pygls.exceptions import JsonRpcException

from postil_core.code.names.uses import Use
from postil_server.lsp.open_documents import Document, relative_path
from postil_server.lsp.server import Sidecar
from postil_server.uris import path_of

# Too short to notice. A server that is still loading takes longer, and its answer serves the next hover.
_WAIT_S = 0.1
_KEPT_S = 10
_MOST_PLACES = 64


class Definitions:
    def __init__(self, server: Sidecar) -> None:
        self._server = server
        self._late: tuple[object, float, asyncio.Future[Any]] | None = None

    @property
    def are_offered(self) -> bool:
        return self._server.options.get("definitions") is True

    async def of(self, document: Document, use: Use, root: Path) -> list[tuple[str | None, int]]:
        """Paths from the root, None outside it, and lines from 1. Empty if there is no answer in time."""
        key, (late, self._late) = (document.uri, document.version, use.line, use.start), (self._late, None)
        if late and late[0] == key and time.monotonic() - late[1] < _KEPT_S:
            _, asked_at, answer = late
        else:
            at = document.position(use.line - 1, use.start)
            params = {
                "textDocument": {"uri": document.uri},
                "position": {"line": at.line, "character": at.character},
            }
            asked_at, answer = time.monotonic(), asyncio.ensure_future(self._ask(params))
        await asyncio.wait([answer], timeout=_WAIT_S)
        if not answer.done():
            self._late = key, asked_at, answer
            return []
        return [(relative_path(root, path_of(uri)), line + 1) for uri, line in answer.result()]

    async def _ask(self, params: object) -> list[tuple[str, int]]:
        with contextlib.suppress(JsonRpcException, TypeError, KeyError, ValueError):
            places = await self._server.protocol.send_request_async("memory/definitions", params)
            return [(str(place["uri"]), int(place["line"])) for place in places[:_MOST_PLACES]]
        return []

"""Hover. It answers at once, with null when there is nothing, since editors wait for their slowest server."""

import logging

from lsprotocol import types

from postil_core.errors import PostilError
from postil_core.recall.hover import memories_naming
from postil_server.lsp.hover_card import hover_card
from postil_server.lsp.server import Sidecar

log = logging.getLogger(__name__)


def register(server: Sidecar) -> None:
    @server.feature(types.TEXT_DOCUMENT_HOVER)
    async def hover(params: types.HoverParams) -> types.Hover | None:
        document = server.documents.get(params.text_document.uri)
        word = document.word_at(params.position)
        if word is None:
            return None
        try:
            memories = await memories_naming(server.context(document.uri), word.text)
        except (PostilError, OSError) as error:
            log.debug("No hover: %s", error)
            return None
        if not memories:
            return None
        card = types.MarkupContent(types.MarkupKind.Markdown, hover_card(memories))
        return types.Hover(card, document.range(word.line, word.start, word.end))

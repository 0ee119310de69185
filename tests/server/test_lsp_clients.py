"""The sidecar under pytest-lsp, which checks each answer against what a real editor says it supports."""

import pytest_lsp
from lsprotocol import types

from tests.support.cli import POSTIL


@pytest_lsp.fixture(
    params=["visual-studio-code", "neovim"],
    config=pytest_lsp.ClientServerConfig(server_command=[POSTIL, "lsp"]),
)
async def editor(request, user_home, lsp_client: pytest_lsp.LanguageClient, repo):
    folders = [types.WorkspaceFolder(repo.root.as_uri(), "shop")]
    lsp_client.feature("memory/didChange")(lambda params: None)
    await lsp_client.initialize_session(
        types.InitializeParams(pytest_lsp.client_capabilities(request.param), workspace_folders=folders)
    )
    yield
    await lsp_client.shutdown_session()


async def test_add_hover_and_query(editor, repo, user_home):
    uri = (repo.root / "tiles.py").as_uri()
    editor.text_document_did_open(
        types.DidOpenTextDocumentParams(types.TextDocumentItem(uri, "python", 1, "x = fetch_tile()\n"))
    )
    added = await editor.protocol.send_request_async(
        "memory/add", {"text": "`fetch_tile` retries three times"}
    )

    def at(character):
        return types.HoverParams(types.TextDocumentIdentifier(uri), types.Position(0, character))

    assert "retries three times" in (await editor.text_document_hover_async(at(6))).contents.value
    assert await editor.text_document_hover_async(at(0)) is None
    found = await editor.protocol.send_request_async("memory/query", {"text": "fetch tile"})
    assert [card.id for card in found.results] == [added.id]
    assert (user_home / ".postil" / "memory.db").exists()

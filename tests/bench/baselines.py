"""What Postil's speed is held against."""

import json
import subprocess
import sys

from tests.support.tools import ROOT
from tests.support.wire import Wire

PEER = "@modelcontextprotocol/server-memory@2026.8.31"

EMPTY_PYGLS = [
    sys.executable,
    "-c",
    "from pygls.lsp.server import LanguageServer\n"
    "server = LanguageServer('empty', '1')\n"
    "server.feature('textDocument/hover')(lambda params: None)\n"
    "server.start_io()",
]
BARE_IMPORTS = [
    sys.executable,
    "-c",
    "import aiosqlite, pydantic, tantivy\nclass One(pydantic.BaseModel):\n    text: str",
]


def start_peer(folder, texts, env):
    """The npm memory server, holding these notes."""
    prefix = ROOT / ".tools" / "peer"
    program = prefix / "node_modules" / PEER.rpartition("@")[0] / "dist" / "index.js"
    if not program.exists():
        subprocess.run(
            ["npm", "install", "--silent", "--ignore-scripts", "--prefix", prefix, PEER], check=True
        )
    file = folder / "peer.jsonl"
    file.write_text(
        "".join(
            json.dumps({"type": "entity", **entity(f"n{n}", text)}) + "\n" for n, text in enumerate(texts)
        )
    )
    return Wire.mcp(["node", program], folder, env={**env, "MEMORY_FILE_PATH": str(file)})


def entity(name, text):
    return {"name": name, "entityType": "note", "observations": [text]}

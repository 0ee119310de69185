"""What is written about the extension agrees with it. `npm run check` holds its code to the generated types."""

import json
import re

from postil_core.api.table import operations
from scripts.protocol_schema import protocol_schema
from tests.support.tools import ROOT

EXTENSION = ROOT / "vscode-extension"
MANIFEST = (EXTENSION / "package.json").read_text()
CONTRIBUTES = json.loads(MANIFEST)["contributes"]


def test_the_schema_has_every_operation_and_the_keys_that_are_really_sent(postil):
    schema = protocol_schema()
    assert schema["properties"].keys() == operations().keys()

    postil("add", "Prices are whole cents")
    (card,) = postil("query", "cents")["results"]
    described = schema["$defs"]["QueryCard"]
    assert set(described["required"]) < card.keys() < described["properties"].keys()


def test_every_command_that_is_offered_or_linked_to_is_registered():
    table = (EXTENSION / "src" / "commands.ts").read_text()
    registered = set(re.findall(r'(?m)^    "?([\w.]+)"?: ', table)) | {"memories.focus"}
    assert set(re.findall(r'(?:"command": "|[cC]ommand:)postil\.([\w.]+)', MANIFEST)) <= registered


def test_the_guide_names_every_command_and_setting():
    guide = (ROOT / "docs" / "vscode.md").read_text()
    names = [f"**{command['title']}**" for command in CONTRIBUTES["commands"]]
    names += [f"`{setting}`" for setting in CONTRIBUTES["configuration"]["properties"]]
    assert [name for name in names if name not in guide] == []

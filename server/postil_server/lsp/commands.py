"""What a lens or an action does in an editor that has no Postil client, and so can only show a message."""

import shlex
from typing import Any

from lsprotocol import types

from postil_core.api.table import operations
from postil_core.base.errors import ConflictError, PostilError, RefusedError
from postil_core.model.memory import content_digest
from postil_server.lsp.params import read_params
from postil_server.lsp.server import Sidecar

RUN = "postil.run"


def register(server: Sidecar) -> None:
    @server.command(RUN)
    async def run(*arguments: Any) -> None:
        try:
            kind, message = types.MessageType.Info, await _act(server, next(iter(arguments), None))
        except PostilError as error:
            kind, message = types.MessageType.Error, error.message
            if newer := error.details.get("diff"):
                message += f"\n{newer['content']}\n{_patch(newer)}"
        server.window_show_message(types.ShowMessageParams(kind, message))


def _patch(diff: dict[str, Any]) -> str:
    return "\n".join(anchor["diff"] for anchor in diff["anchors"]) or "No difference."


async def _act(server: Sidecar, given: object) -> str:
    params = read_params(server, given)

    async def ask(operation: str, **request: Any) -> dict[str, Any]:
        return (await operations()[operation].run(server.context(params.uri), request)).as_json()

    match params.own:
        case {"action": "add", "at": {"path": path, "firstLine": first, "lastLine": last} as selection}:
            symbol = (await ask("at", place=selection))["symbol"] if first == last else None
            place = f"{path}::{symbol}" if symbol else f"{path}:{first}-{last}"
            return f"LSP cannot ask you for text. In a terminal, run: postil add --at {shlex.quote(place)} 'TEXT'"
        case {"action": "openAny", "ids": list(ids)}:
            found = [await ask("get", name=id_) for id_ in ids]
            return "\n\n".join(memory["content"] for memory in found)
        case {"action": "diff", "id": id_}:
            return _patch(await ask("diff", name=id_))
        case {"action": "confirm", "id": id_}:
            guard = params.own["guard"] if isinstance(params.own.get("guard"), dict) else {}
            confirmed = await ask("confirm", name=id_, digest=guard.get("digest"))
            return f"Confirmed {confirmed['results'][0]['name']}."
        case {"action": "retire", "id": id_}:
            now = await ask("get", name=id_)
            if params.own.get("text") not in (None, content_digest(now["content"])):
                raise ConflictError(
                    "conflict", f"{now['name']} has changed, and was not retired. It says: {now['content']}"
                )
            name = (await ask("retire", name=id_))["name"]
            return f"Retired {name}. `postil restore {name}` brings it back."
    raise RefusedError(
        "invalid_params", f"{RUN} takes the argument of one of Postil's own lenses or actions."
    )

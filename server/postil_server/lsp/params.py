"""The params of a `memory/` request, in the core's terms."""

from dataclasses import dataclass
from typing import Any

from lsprotocol import types

from postil_core.base.errors import RefusedError
from postil_server.lsp.open_documents import Document
from postil_server.lsp.server import Sidecar


@dataclass(frozen=True)
class Params:
    own: dict[str, Any]
    """The operation's."""
    uri: str | None
    progress_token: int | str | None


def read_params(server: Sidecar, given: object) -> Params:
    # Lua sends an empty table as a list.
    if given not in (None, []) and not isinstance(given, dict):
        raise _invalid("The params must be an object.")
    own = dict(given) if isinstance(given, dict) else {}
    uri, token = own.pop("uri", None), own.pop("workDoneToken", None)
    own.pop("userConfirmed", None)
    if not isinstance(uri, str | None) or not isinstance(token, int | str | None):
        raise _invalid("uri must be a string, and workDoneToken a string or a number.")
    if isinstance(place := own.get("at"), dict) and "uri" in place:
        if not isinstance(place["uri"], str):
            raise _invalid("at.uri must be a string.")
        uri = uri or place["uri"]
        own["at"] = _selection(server.documents.get(place["uri"]), place.get("range"))
    return Params(own, uri, token)


def _selection(document: Document, span: Any) -> dict[str, Any] | str:
    """Without a range, the whole file."""
    if document.path is None:
        raise RefusedError("invalid_params", "This buffer is not a file yet. Save it, then add the memory.")
    if span is None:
        return str(document.path)
    try:
        start, end = (
            types.Position(span[side]["line"], span[side]["character"]) for side in ("start", "end")
        )
    except (KeyError, TypeError, ValueError):
        raise _invalid("at.range must be an LSP range.") from None
    start, end = sorted([start, end], key=lambda position: (position.line, position.character))
    last_line, last_column = end.line, document.column(end)
    if last_line > start.line and last_column == 0:
        # A selection of whole lines ends at the start of the next.
        last_line, last_column = last_line - 1, len(document.line(last_line - 1))
    return {
        "path": str(document.path),
        "firstLine": start.line + 1,
        "lastLine": last_line + 1,
        "firstColumn": document.column(start),
        "lastColumn": last_column,
        "text": None if document.version is None else document.text,
    }


def _invalid(message: str) -> RefusedError:
    return RefusedError("invalid_params", message)

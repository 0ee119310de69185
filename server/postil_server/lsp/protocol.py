"""The JSON-RPC layer, changed from pygls's so that every request gets an answer."""

import asyncio
import json
import logging
from typing import Any

from lsprotocol import types
from pygls.protocol import JsonRPCNotification, JsonRPCRequestMessage, LanguageServerProtocol

log = logging.getLogger(__name__)

_Codes = types.ErrorCodes
# pygls would keep a second copy of each document, and leave through `sys.exit` with our threads running.
_TAKEN_OVER = {
    types.TEXT_DOCUMENT_DID_OPEN,
    types.TEXT_DOCUMENT_DID_CHANGE,
    types.TEXT_DOCUMENT_DID_CLOSE,
    types.EXIT,
}


class StrictProtocol(LanguageServerProtocol):
    def receive(self, body: bytes) -> None:
        try:
            message = json.loads(body)
        except (ValueError, RecursionError):
            self._refuse(None, _Codes.ParseError, "The message is not JSON.")
            return
        if not isinstance(message, dict) or not isinstance(message.get("method", ""), str):
            self._refuse(
                message.get("id") if isinstance(message, dict) else None,
                _Codes.InvalidRequest,
                "Not a request.",
            )
            return
        is_request = "id" in message and "method" in message
        try:
            refusal = self._out_of_turn(message.get("method"))
            structured: Any = None if refusal else self._structured(message)
        except Exception:
            refusal = _Codes.InvalidParams, f"The params do not fit {message.get('method')}."
        if not refusal:
            self.handle_message(structured)
        elif is_request:
            self._refuse(message["id"], *refusal)
        else:
            log.info("Ignored a message: %s", refusal[1])

    def unanswered(self) -> list[asyncio.Future[Any]]:
        futures: list[Any] = list(self._request_futures.values())
        return [future for future in futures if isinstance(future, asyncio.Future)]

    @property
    def is_shut_down(self) -> bool:
        return self._shutdown

    def _get_handler(self, feature_name: str) -> Any:
        ours = self.fm.features.get(feature_name) if feature_name in _TAKEN_OVER else None
        return ours or super()._get_handler(feature_name)

    def _out_of_turn(self, method: str | None) -> tuple[int, str] | None:
        if method in (None, types.EXIT):
            return None
        if self._shutdown:
            return _Codes.InvalidRequest, "The server has been shut down."
        if self._workspace is None and method != types.INITIALIZE:
            return _Codes.ServerNotInitialized, "The server has not been initialized."
        if self._workspace is not None and method == types.INITIALIZE:
            return _Codes.InvalidRequest, "The server is initialized already."
        return None

    def _structured(self, message: dict[str, Any]) -> Any:
        """Our own methods keep their params as plain JSON, for pydantic to check."""
        method = message.get("method")
        if method is None or self.get_message_type(method):
            # Lua cannot tell an empty object from an empty list.
            params: dict[str, Any] = {"params": {}} if message.get("params") == [] else {}
            return self.structure_message({**message, **params, "jsonrpc": self.VERSION})
        if "id" in message:
            return JsonRPCRequestMessage(message["id"], method, self.VERSION, message.get("params"))
        return JsonRPCNotification(method, self.VERSION, message.get("params"))

    def _refuse(self, id_: object, code: int, message: str) -> None:
        self._send_data(
            {"jsonrpc": self.VERSION, "id": id_, "error": {"code": int(code), "message": message}}
        )
